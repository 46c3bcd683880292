// Keeps the reader's place in the browser's history, so that Back and a reload return to it.

import { byId } from "./dom.js";

/** Browsers refuse a page that writes to its history too often. */
const WRITING_PAUSE = 400;

/**
 * @typedef {object} Place
 * @property {number} [top] How far the view is scrolled.
 * @property {string} [focus] What has the focus, by its `keyOf`.
 * @property {Record<string, number>} [folds] How many values each filter shows.
 */

/** @returns {Place} */
export function place() {
  return history.state ?? {};
}

/** @param {Place} part */
export function remember(part) {
  history.replaceState({ ...place(), ...part }, "");
}

/** @param {Element | null} element */
export function keyOf(element) {
  if (!(element instanceof HTMLElement)) return "";
  return element.dataset.step ?? (element.id || element.getAttribute("href") || "");
}

/** @param {Element | null} [used] Some browsers give no focus to a link that is clicked. */
export function rememberPlace(used = document.activeElement) {
  // While a view loads, what is on show belongs to another address.
  if (!byId("status").textContent) remember({ top: scrollY, focus: keyOf(used) });
}

/**
 * Gives the focus to the control with this key, or else to the view's heading.
 * @param {string | undefined} key
 */
export function focusOn(key) {
  const controls = document.querySelectorAll("a[href], button, input, summary");
  const same = [...controls].find(
    (one) => key && keyOf(one) === key && one.getClientRects().length,
  );
  const target = same ?? byId("view").querySelector("h2") ?? byId("search-words");
  if (target instanceof HTMLHeadingElement) target.tabIndex = -1;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  return target;
}

export function followPlace() {
  history.scrollRestoration = "manual";
  let waiting = 0;
  for (const event of ["scroll", "focusin"]) {
    addEventListener(event, () => {
      clearTimeout(waiting);
      waiting = window.setTimeout(() => rememberPlace(), WRITING_PAUSE);
    });
  }
  addEventListener("beforeunload", () => rememberPlace());
}
