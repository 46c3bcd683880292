// Shows the view that the address names. A view is made from the address alone, and takes the place
// of the last only when it is whole, so nothing on show is ever stale.

import { servedBuild } from "./catalogue.js";
import { byId, make } from "./dom.js";
import { isWide } from "./filters.js";
import { prepareHome } from "./home.js";
import { leadToRecord, listView } from "./list.js";
import { focusOn, followPlace, place, rememberPlace } from "./place.js";
import { FILTERS, filtersAsked } from "./query.js";
import { abandonRequests, forget, site } from "./site.js";
import { failureInWords, retryButton, say } from "./wording.js";

/**
 * Each view, by the argument that asks for it.
 * @type {Record<string, (asked: URLSearchParams) => Promise<import("./site.js").View>>}
 */
export const views = {
  record: leadToRecord,
  ...Object.fromEntries(["q", "order", "view", ...FILTERS].map((name) => [name, listView])),
};

/** After so many milliseconds, a request may have stalled. */
const PATIENCE = 6000;

const searchBox = /** @type {HTMLInputElement} */ (byId("search-words"));
let latest = 0;
/** The build that the front page and `site` are of. */
let shownBuild = "";

/** @param {string} said */
function offerRetry(said) {
  const retry = retryButton();
  byId("failure").replaceChildren(make("p", {}, said, retry));
  retry.focus();
}

/**
 * Puts the view in, and keeps what the reader was at: the focus, open folds and half-typed text.
 * @param {HTMLElement} fresh
 */
function replaceInPlace(fresh) {
  const [old, focused] = [[...byId("view").querySelectorAll("[id]")], document.activeElement];
  const [left, top] = [scrollX, scrollY];
  byId("view").replaceChildren(fresh);
  for (const before of old) {
    const after = document.getElementById(before.id);
    if (before instanceof HTMLDetailsElement && after instanceof HTMLDetailsElement) {
      after.open = before.open;
    }
    if (before instanceof HTMLInputElement && after instanceof HTMLInputElement) {
      if (before.defaultValue === after.defaultValue) after.value = before.value;
    }
  }
  if (focused && !focused.isConnected) {
    const address = focused.getAttribute("href");
    const same = address && fresh.querySelector(`a[href="${CSS.escape(address)}"]`);
    const heading = fresh.querySelector("h2");
    if (heading) heading.tabIndex = -1;
    const target = document.getElementById(focused.id) ?? (same || heading);
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }
  scrollTo(left, top);
}

/** Takes over what a new build says of the site. Another release needs its own script too. */
async function renewPage() {
  const html = await (await fetch(location.pathname, { cache: "no-cache" })).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  const { release } = site;
  Object.assign(site, JSON.parse(page.getElementById("site")?.textContent ?? ""));
  if (site.release !== release) location.reload();
  byId("home").replaceChildren(...(page.getElementById("home")?.children ?? []));
  byId("name").textContent = site.name;
  prepareHome();
}

/** Says whether there was a new build. Where that cannot be told, the view reports its own lack. */
async function followBuild() {
  try {
    const build = await servedBuild();
    const isNew = Boolean(shownBuild) && build !== shownBuild;
    if (isNew) await renewPage();
    shownBuild = build;
    return isNew;
  } catch {
    return false;
  }
}

/** @param {URLSearchParams} asked */
async function viewOf(asked) {
  forget();
  const kind = Object.keys(views).find((name) => asked.has(name));
  const following = followBuild();
  // A page that has only just come need not wait to hear that it is the newest.
  if (shownBuild) await following;
  if (!kind) return undefined;
  try {
    return await views[kind](asked);
  } catch (error) {
    // A publish may have removed a file while the view was being made.
    forget();
    if (await followBuild()) return views[kind](asked);
    throw error;
  }
}

/** A link to the view on show would lead nowhere. */
function disarmOwnLinks() {
  for (const link of byId("view").querySelectorAll("a")) {
    if (link.href === location.href || link.ariaCurrent) link.removeAttribute("href");
  }
  if (byId("home").hidden) byId("name").setAttribute("href", "?");
  else byId("name").removeAttribute("href");
}

/**
 * @param {"start" | "return" | "stay"} arrival At the top, at the remembered place, or unmoved.
 * @param {string} [step]
 */
async function show(arrival, step) {
  const [turn, asked] = [++latest, new URLSearchParams(location.search)];
  byId("failure").replaceChildren();
  if (arrival !== "stay") {
    byId("status").textContent = say("loading");
    byId("view").inert = true;
  }
  const isWaitedFor = () => turn === latest && arrival !== "stay";
  const doubt = setTimeout(() => isWaitedFor() && offerRetry(`${say("slow")} `), PATIENCE);
  const [outcome] = await Promise.allSettled([viewOf(asked)]);
  clearTimeout(doubt);
  if (turn !== latest) return;
  byId("failure").replaceChildren();
  byId("status").textContent = "";
  byId("view").inert = false;
  if (outcome.status === "rejected") return offerRetry(failureInWords(outcome.reason));

  const view = outcome.value;
  document.title = view ? `${view.title} – ${site.name}` : site.name;
  document.documentElement.classList.remove("asked");
  byId("home").hidden = Boolean(view);
  const content = make("div", {}, ...(view?.content ?? []));
  if (arrival === "stay") replaceInPlace(content);
  else byId("view").replaceChildren(content);
  disarmOwnLinks();
  if (arrival === "stay") return;
  const isNarrowed = filtersAsked(asked).length > 0;
  byId("search-label").textContent = say(isNarrowed ? "search_these" : "search_all");
  if (turn > 1 || asked.has("q")) searchBox.value = asked.get("q") ?? "";
  const { top, focus } = place();
  const seen = [...content.querySelectorAll("a")].find(({ href }) => href === sessionStorage.seen);
  sessionStorage.removeItem("seen");
  if (seen && top === undefined) {
    seen.focus();
  } else if (arrival === "return") {
    if (focus || turn > 1) focusOn(focus);
    if (top !== undefined) scrollTo(0, top);
  } else {
    scrollTo(0, 0);
    focusOn(step);
  }
}

/** Shows the same view of a new build, without moving the reader. */
export async function renew() {
  shownBuild = "";
  await renewPage();
  await show("stay");
}

/**
 * @param {string} address
 * @param {HTMLElement} [used] The link that leads there.
 */
export function go(address, used) {
  rememberPlace(used);
  history.pushState({ folds: isWide() ? place().folds : undefined }, "", address);
  show("start", used?.dataset.step);
}

async function retry() {
  latest++;
  byId("status").textContent = say("loading");
  await abandonRequests();
  await show("start");
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  if (event.target.matches("[data-retries]")) return void retry();
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.hash === "#filters") {
    event.preventDefault();
    return byId("filters").focus();
  }
  if (!link.getAttribute("href")?.startsWith("?")) return rememberPlace(link);
  event.preventDefault();
  go(link.search || location.pathname, link);
});
byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  const before = new URLSearchParams(location.search);
  const lasting = [...FILTERS, "order", "view"];
  const kept = [...before].filter(([name, value]) => value && lasting.includes(name));
  go(`?${new URLSearchParams([...kept, ["q", searchBox.value]])}`);
});
byId("view").addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement && event.target.matches(".years"))) return;
  event.preventDefault();
  const fields = [...new FormData(event.target)].map(([name, value]) => [name, String(value)]);
  go(`?${new URLSearchParams(fields)}`);
});
addEventListener("popstate", () => show("return"));
byId("search").hidden = false;
followPlace();
prepareHome();
// Later, so that a script that follows this one can add views first.
queueMicrotask(() => show("return"));
