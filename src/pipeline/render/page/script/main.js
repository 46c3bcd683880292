// Shows the view that the address names. A view is made from the address alone, and takes the place
// of the last only when it is whole, so nothing on show is ever stale.

import { byId, make } from "./dom.js";
import { prepareHome } from "./home.js";
import { listView } from "./list.js";
import { recordView } from "./record.js";
import { forget, setNamed, site } from "./site.js";

/**
 * Each view, by the argument that asks for it.
 * @type {Record<string, (asked: URLSearchParams) => Promise<import("./site.js").View>>}
 */
export const views = { record: recordView, q: listView, set: listView };

const searchBox = /** @type {HTMLInputElement} */ (byId("search-words"));
let latest = 0;

/** @param {unknown} error */
function reportFailure(error) {
  forget();
  let reason = error instanceof Error ? error.message : "";
  if (error instanceof TypeError) reason = "The server could not be reached.";
  if (error instanceof SyntaxError) reason = "The server's answer was cut short.";
  const retry = make("button", { type: "button" }, "Try again");
  retry.addEventListener("click", () => show(true));
  byId("failure").replaceChildren(make("p", {}, `This could not be loaded. ${reason} `, retry));
  retry.focus();
}

/**
 * To the control that was just used, if the new view has it too; else to the heading.
 * @param {string} [step]
 */
function moveFocus(step) {
  const same = [...byId("view").querySelectorAll("a")].find(
    (one) => step && one.dataset.step === step,
  );
  const target = same ?? byId("view").querySelector("h2") ?? searchBox;
  if (target instanceof HTMLHeadingElement) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  scrollTo(0, 0);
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

/** Shows the same view of a new build, without moving the reader. */
export async function renew() {
  forget();
  const html = await (await fetch(location.pathname, { cache: "no-cache" })).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  Object.assign(site, JSON.parse(page.getElementById("site")?.textContent ?? ""));
  byId("home").replaceChildren(...(page.getElementById("home")?.children ?? []));
  byId("name").textContent = site.name;
  prepareHome();
  await show(false, undefined, true);
}

/**
 * @param {boolean} movesFocus
 * @param {string} [step]
 * @param {boolean} [isSameView]
 */
async function show(movesFocus, step, isSameView) {
  const [turn, asked] = [++latest, new URLSearchParams(location.search)];
  const kind = Object.keys(views).find((name) => asked.has(name));
  byId("failure").replaceChildren();
  if (!isSameView) {
    byId("status").textContent = "Loading…";
    byId("view").inert = true;
  }
  const [outcome] = await Promise.allSettled([kind ? views[kind](asked) : undefined]);
  if (turn !== latest) return;
  byId("status").textContent = "";
  byId("view").inert = false;
  if (outcome.status === "rejected") return reportFailure(outcome.reason);

  const view = outcome.value;
  const set = asked.get("set") && setNamed(asked.get("set") ?? "");
  document.title = view ? `${view.title} – ${site.name}` : site.name;
  byId("home").hidden = Boolean(view);
  const content = make("div", {}, ...(view?.content ?? []));
  if (isSameView) return replaceInPlace(content);
  byId("view").replaceChildren(content);
  byId("search-label").textContent = set ? "Search this set" : "Search all records";
  if (movesFocus || asked.has("q")) searchBox.value = asked.get("q") ?? "";
  if (movesFocus) moveFocus(step);
}

/**
 * @param {string} address
 * @param {string} [step]
 */
export function go(address, step) {
  history.pushState(null, "", address);
  show(true, step);
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (!link.getAttribute("href")?.startsWith("?")) return;
  event.preventDefault();
  go(link.search || location.pathname, link.dataset.step);
});
byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  const set = new URLSearchParams(location.search).get("set");
  go(`?${new URLSearchParams({ ...(set && { set }), q: searchBox.value })}`);
});
addEventListener("popstate", () => show(false));
byId("search").hidden = false;
prepareHome();
// Later, so that a script that follows this one can add views first.
queueMicrotask(() => show(false));
