// The pages of a list: &page=NUMBER.

import { asStep, linkTo, make } from "./dom.js";
import { site } from "./site.js";
import { filled } from "./wording.js";

export const PAGE_LENGTH = 25;

/** @param {URLSearchParams} asked */
export function pageAsked(asked) {
  return Math.max(parseInt(asked.get("page") ?? "") || 1, 1);
}

/** @param {number} total */
function lastPage(total) {
  return Math.max(Math.ceil(total / PAGE_LENGTH), 1);
}

/**
 * @param {URLSearchParams} asked
 * @param {number} page
 */
export function withPage(asked, page) {
  const other = new URLSearchParams(asked);
  other.delete("page");
  if (page > 1) other.set("page", String(page));
  return other;
}

/**
 * A page past the end becomes the last, in the address too. Says whether it did.
 * @param {URLSearchParams} asked
 * @param {number} total
 */
export function keepWithinPages(asked, total) {
  if (pageAsked(asked) <= lastPage(total)) return false;
  const isOnShow = String(asked) === String(new URLSearchParams(location.search));
  asked.set("page", String(lastPage(total)));
  if (isOnShow) history.replaceState(history.state, "", `?${asked}`);
  return true;
}

/**
 * @param {URLSearchParams} asked
 * @param {number} total
 * @param {Record<string, string>} [words]
 */
export function pager(asked, total, words = site.words) {
  const [page, pages] = [pageAsked(asked), lastPage(total)];
  /** @type {(key: string, number: number) => HTMLElement} */
  const step = (key, number) =>
    number < 1 || number > pages || number === page
      ? make("span", { class: "quiet" }, words[key])
      : asStep(key, linkTo(withPage(asked, number), words[key]));
  /** @param {string} label */
  const controls = (label) =>
    pages > 1 &&
    make(
      "nav",
      { class: "pager", "aria-label": label },
      step("first", 1),
      step("previous", page - 1),
      step("next", page + 1),
      step("last", pages),
    );
  return {
    position: pages > 1 ? filled(words.page_of, { page, pages }).join("") : "",
    above: controls(words.pages),
    below: controls(words.pages_below),
  };
}
