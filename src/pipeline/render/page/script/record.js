// What a script adds to a record's page, which is whole without it.

/**
 * What list.js leaves for the pages of its records.
 * @typedef {{ list: string, steps: string[], labels: Record<string, string> }} Results
 */

function offerToCopy() {
  const [button, citation] = ["copy", "citation"].map((id) => document.getElementById(id));
  if (!button || !citation) return;
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(citation);
    // A page without HTTPS has no clipboard, and leaves the citation selected.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(citation.textContent ?? "");
    button.textContent = button.dataset.done ?? "";
  });
}

/** A picture that fails gives way to its thumbnail, and that to nothing. */
function watchPicture() {
  const picture = document.querySelector(".picture img");
  if (!(picture instanceof HTMLImageElement)) return;
  const giveWay = () => {
    const { spare } = picture.dataset;
    delete picture.dataset.spare;
    if (spare) picture.src = spare;
    else picture.parentElement?.remove();
  };
  picture.addEventListener("error", giveWay);
  if (picture.complete && !picture.naturalWidth) giveWay();
}

/** The way back to the results that led here, and on to their neighbours. */
function offerResults() {
  /** @type {Results | null} */
  const results = JSON.parse(sessionStorage.getItem("results") ?? "null");
  const at = results?.steps.indexOf(location.href) ?? -1;
  if (!results || at < 0) return;
  const links = {
    back_to_results: results.list,
    previous: results.steps[at - 1],
    next: results.steps[at + 1],
  };
  const nav = Object.assign(document.createElement("nav"), { className: "pager" });
  nav.ariaLabel = results.labels.results;
  for (const [key, href] of Object.entries(links)) {
    const step = document.createElement(href ? "a" : "span");
    step.textContent = results.labels[key];
    step.setAttribute(href ? "href" : "class", href || "quiet");
    nav.append(step);
  }
  sessionStorage.setItem("seen", location.href);
  document.querySelector("article")?.before(nav);
}

offerToCopy();
watchPicture();
offerResults();

export {};
