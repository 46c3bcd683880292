// The view of a set, of a filter, or of what a search finds: ?q=WORDS&FIELD=VALUE&order=ORDER.

import { cardList } from "./card.js";
import { linkTo, make, prose } from "./dom.js";
import { chosenFilters, filtersView, isWide } from "./filters.js";
import { PAGE_LENGTH, keepWithinPages, pageAsked, pager, withPage } from "./pager.js";
import { filtersAsked } from "./query.js";
import { search } from "./search.js";
import { setNames, site } from "./site.js";
import { openCatalogue } from "./static-catalogue.js";
import { filled, recordsInWords, say } from "./wording.js";

/**
 * Where a search that missed can go on: with fewer words, with no filter, or with all records.
 * @param {URLSearchParams} asked
 * @param {import("./search.js").Found} found
 */
function waysOn(asked, { isNearest, words }) {
  const query = asked.get("q")?.trim();
  const single = words.filter(({ count }) => count > 0 && words.length > 1);
  const ways = single.map(({ typed, count }) => {
    const other = withPage(asked, 1);
    other.set("q", typed);
    return linkTo(other, prose("bdi", typed), ` (${count.toLocaleString(site.language)})`);
  });
  if (query && filtersAsked(asked).length) ways.push(linkTo({ q: query }, say("search_all")));
  ways.push(linkTo({ set: "" }, say("browse_all")));
  const missing = words.filter(({ count }) => !count).map(({ typed }) => typed);
  return make(
    "div",
    { class: "notice" },
    make("p", {}, say(isNearest ? "nearest" : "nothing_found")),
    isNearest &&
      missing.length > 0 &&
      make("p", {}, say("not_found", { words: missing.join(", ") })),
    make("p", { class: "ways" }, say("try_instead"), ...ways),
  );
}

/**
 * @param {URLSearchParams} asked
 * @param {string} set Its name, or that of all records.
 */
function listHeading(asked, set) {
  const query = asked.get("q")?.trim();
  if (!query) {
    const isFiltered = !asked.get("set") && filtersAsked(asked).length > 0;
    return make("h2", {}, isFiltered ? say("selection") : prose("bdi", set));
  }
  const sentence = site.words[asked.get("set") ? "search_for_in" : "search_for"];
  return make(
    "h2",
    {},
    ...filled(sentence, { words: prose("bdi", query), set: prose("bdi", set) }),
  );
}

/**
 * @param {URLSearchParams} asked
 * @returns {Promise<import("./site.js").View>}
 */
export async function listView(asked) {
  const set = setNames().get(asked.get("set") ?? "");
  if (!set) return { title: say("no_set"), content: [make("h2", {}, say("no_set"))] };
  const catalogue = await openCatalogue(Boolean(asked.get("set")));
  const found = await search(catalogue, asked);
  const total = found.positions.length;
  keepWithinPages(asked, total);
  const end = pageAsked(asked) * PAGE_LENGTH;
  const [cards, filters] = await Promise.all([
    Promise.all(found.positions.slice(end - PAGE_LENGTH, end).map((one) => catalogue.cardAt(one))),
    total > 1 && filtersView({ catalogue, asked, positions: new Set(found.positions) }),
  ]);
  const [heading, { position, above, below }] = [listHeading(asked, set), pager(asked, total)];
  const list = cardList(cards, "cards");
  list.dataset.from = `?${asked}`;
  const results = make("div", { class: "found" }, above, list, below);
  const content = [
    heading,
    make("p", { class: "count" }, recordsInWords(total), position),
    chosenFilters(asked),
    (found.isNearest || (!total && catalogue.length > 0)) && waysOn(asked, found),
    // The keyboard meets them in the order in which they are seen.
    make("div", { class: "listing" }, ...(isWide() ? [results, filters] : [filters, results])),
  ];
  return { title: heading.textContent + position, content };
}
