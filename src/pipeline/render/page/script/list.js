// The view of a set, of a filter, or of what a search finds: ?q=WORDS&FIELD=VALUE&order=ORDER.

import { cardList } from "./card.js";
import { openCatalogue } from "./catalogue.js";
import { asStep, linkTo, make, prose } from "./dom.js";
import { chosenFilters, filtersView } from "./filters.js";
import { PAGE_LENGTH, keepWithinPages, pageAsked, pager, withPage } from "./pager.js";
import { filtersAsked } from "./query.js";
import { positionOf, search } from "./search.js";
import { endpoint, setNames, site } from "./site.js";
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
 * @param {boolean} isGallery
 */
function otherView(asked, isGallery) {
  const [other, name] = [new URLSearchParams(asked), isGallery ? "list" : "gallery"];
  other.set("view", name);
  return asStep("view", linkTo(other, say(name)));
}

/**
 * Tells record.js what a record's page is to lead on to. Past either end lies the next list.
 * @param {URLSearchParams} asked
 * @param {string[][]} cards
 * @param {number} total
 */
function leaveResults(asked, cards, total) {
  const page = pageAsked(asked);
  const before = page > 1 ? [`?${withPage(asked, page - 1)}`] : [];
  const after = page * PAGE_LENGTH < total ? [`?${withPage(asked, page + 1)}`] : [];
  const addresses = [...before, ...cards.map((card) => card[8]), ...after];
  const steps = addresses.map((address) => new URL(address, location.href).href);
  sessionStorage.setItem(
    "results",
    JSON.stringify({ list: location.href, steps, labels: site.words }),
  );
}

/**
 * ?record=IDENTIFIER was a record's address in the first releases, and leads to its page for good.
 * @param {URLSearchParams} asked
 * @returns {Promise<import("./site.js").View>}
 */
export async function leadToRecord(asked) {
  const [identifier, metadataPrefix] = [asked.get("record") ?? "", asked.get("format")];
  const catalogue = await openCatalogue();
  const position = await positionOf(catalogue, identifier);
  if (position === undefined) {
    const onward = make("p", {}, linkTo({ set: "" }, say("browse_all")));
    const said = make("p", {}, say("no_record_has", { identifier }));
    return { title: say("no_record"), content: [make("h2", {}, say("no_record")), said, onward] };
  }
  const xml =
    metadataPrefix && new URLSearchParams({ verb: "GetRecord", metadataPrefix, identifier });
  location.replace(xml ? `${endpoint}?${xml}` : (await catalogue.cardAt(position))[8]);
  return new Promise(() => {});
}

/**
 * @param {URLSearchParams} asked
 * @returns {Promise<import("./site.js").View>}
 */
export async function listView(asked) {
  const sets = asked.getAll("set").map((spec) => setNames().get(spec));
  const set = sets.length ? sets.filter(Boolean).join(", ") : setNames().get("");
  if (!set) return { title: say("no_set"), content: [make("h2", {}, say("no_set"))] };
  const catalogue = await openCatalogue();
  const found = await search(catalogue, asked);
  const total = found.positions.length;
  keepWithinPages(asked, total);
  const end = pageAsked(asked) * PAGE_LENGTH;
  const [cards, filters] = await Promise.all([
    Promise.all(found.positions.slice(end - PAGE_LENGTH, end).map((one) => catalogue.cardAt(one))),
    (total > 1 || filtersAsked(asked).length > 0) &&
      filtersView({ catalogue, asked, positions: new Set(found.positions) }),
  ]);
  const [heading, { position, above, below }] = [listHeading(asked, set), pager(asked, total)];
  const isGallery = (asked.get("view") ?? (site.hasPictures ? "gallery" : "")) === "gallery";
  const list = cardList(cards, isGallery);
  list.addEventListener("click", () => leaveResults(asked, cards, total));
  const results = make("div", { class: "found" }, above, list, below);
  const content = [
    heading,
    make(
      "div",
      { class: "tools" },
      make("p", { class: "count" }, recordsInWords(total), position),
      filters && make("a", { href: "#filters" }, say("filters")),
      (isGallery || cards.some((card) => card[7])) && otherView(asked, isGallery),
    ),
    chosenFilters(asked),
    (found.isNearest || (!total && catalogue.length > 0)) && waysOn(asked, found),
    make("div", { class: "listing" }, results, filters),
  ];
  return { title: heading.textContent + position, content };
}
