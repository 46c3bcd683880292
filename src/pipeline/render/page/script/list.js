// The view of a set, or of what a search finds: ?set=SPEC&q=WORDS&page=NUMBER.

import { hasCatalogue, listFromCatalogue } from "./catalogue.js";
import { counted, direction, linkTo, make, prose } from "./dom.js";
import { listFromStaticRepository } from "./static-catalogue.js";
import { setNamed, site } from "./site.js";
import { wordsIn } from "./words.js";

export const PAGE_LENGTH = 25;

/** @param {URLSearchParams} asked */
export function pageAsked(asked) {
  return Math.max(parseInt(asked.get("page") ?? "") || 1, 1);
}

/**
 * @param {URLSearchParams} asked
 * @param {number} total
 */
export function pager(asked, total) {
  const [page, pages] = [pageAsked(asked), Math.max(Math.ceil(total / PAGE_LENGTH), 1)];
  /**
   * @param {string} label
   * @param {number} number
   */
  const step = (label, number) => {
    if (number < 1 || number > pages || number === page)
      return make("span", { class: "quiet" }, label);
    const link = linkTo({ ...Object.fromEntries(asked), page: String(number) }, label);
    link.dataset.step = label;
    return link;
  };
  /** @param {string} label */
  const controls = (label) =>
    (pages > 1 || page > 1) &&
    make(
      "nav",
      { class: "pager", "aria-label": label },
      step("First", 1),
      step("Previous", page - 1),
      step("Next", page + 1),
      step("Last", pages),
    );
  return {
    position: pages > 1 || page > 1 ? `, page ${page} of ${pages}` : "",
    above: controls("Pages"),
    below: controls("Pages, below the list"),
  };
}

/** @param {import("./site.js").Card} card */
function cardView({ identifier, title, lang, byline }) {
  const link = linkTo({ record: identifier }, title);
  if (lang) link.lang = lang;
  return make(
    "li",
    { dir: direction(title) },
    link,
    byline && make("small", {}, prose("bdi", byline)),
  );
}

/**
 * The words of an identifier are those of its last part, as it was typed.
 * @param {string} query
 */
function withoutIdentifierStart(query) {
  if (!query.startsWith(site.identifierStart)) return query;
  const local = query.slice(site.identifierStart.length).replaceAll("+", "%2B");
  return new URLSearchParams(`id=${local.replaceAll("&", "%26")}`).get("id") ?? "";
}

/**
 * @param {URLSearchParams} asked
 * @returns {Promise<import("./site.js").View>}
 */
export async function listView(asked) {
  const [set, query] = [asked.get("set") ?? "", (asked.get("q") ?? "").trim()];
  const name = setNamed(set)?.name;
  if (!name) return { title: "No such set", content: [make("h2", {}, "No such set")] };
  const [words, end] = [withoutIdentifierStart(query), pageAsked(asked) * PAGE_LENGTH];
  const list =
    site.staticRepository && !(await hasCatalogue()) ? listFromStaticRepository : listFromCatalogue;
  /** @type {import("./site.js").Listing} */
  const { total, cards } =
    query && !wordsIn(words).length
      ? { total: 0, cards: [] }
      : await list({ set, words, start: end - PAGE_LENGTH, end });
  const heading = query
    ? ["Search for ", prose("bdi", query), ...(set ? [" in ", prose("bdi", name)] : [])]
    : [prose("bdi", name)];
  const [title, { position, above, below }] = [make("h2", {}, ...heading), pager(asked, total)];
  const content = [
    title,
    make("p", { class: "count" }, counted(total, "record"), position),

    Boolean(query && set) && make("p", {}, linkTo({ q: query }, "Search all records")),
    above,
    make("ul", { class: "cards" }, ...cards.map(cardView)),
    below,
  ];
  return { title: title.textContent + position, content };
}
