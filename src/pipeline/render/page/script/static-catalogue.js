// Lists and searches a static repository that was copied without the catalogue.

import { staticRecords, textIn, valuesIn } from "./endpoint.js";
import { Absent, site } from "./site.js";
import { finder, wordsIn } from "./words.js";

/**
 * @param {Element} record
 * @returns {import("./site.js").Card}
 */
export function cardOf(record) {
  const [title, creator, date] = ["title", "creator", "date"].map((name) =>
    valuesIn(record).find((value) => value.localName === name),
  );
  const identifier = textIn(record, "identifier");
  return {
    identifier,
    title: title?.textContent ?? identifier,
    lang: title?.getAttribute("xml:lang") ?? "",
    byline: [creator?.textContent, date?.textContent].filter(Boolean).join(" · "),
  };
}

/**
 * @param {Element} record
 * @param {string} words
 */
function holds(record, words) {
  const texts = [textIn(record, "identifier"), ...valuesIn(record).map((one) => one.textContent)];
  const found = wordsIn(texts.join(" ").replace(site.identifierStart, ""));
  return wordsIn(words).every((word) => found.some(finder(word)));
}

/**
 * @param {import("./site.js").Selection} selection
 * @returns {Promise<import("./site.js").Listing>}
 */
export async function listFromStaticRepository({ set, words, start, end }) {
  if (set) throw new Absent("The sets are not on this server. Choose all records.");
  const found = (await staticRecords())
    .filter(({ prefix, record }) => prefix === "oai_dc" && holds(record, words))
    .map(({ record }) => record);
  return { total: found.length, cards: found.slice(start, end).map(cardOf) };
}
