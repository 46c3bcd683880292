// Lists and searches through the endpoint, where the host does not serve the catalogue.

import { harvest, recordIn, textIn, valuesIn } from "./endpoint.js";
import { setNamed, site } from "./site.js";
import { finder, wordsIn } from "./words.js";

/** A search for words has to fetch every record. */
const MOST_SEARCHED = 2000;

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
export async function listFromEndpoint({ set, words, start, end }) {
  const total = setNamed(set)?.count ?? 0;
  if (!words) return { total, cards: (await harvest(set, end)).slice(start, end).map(cardOf) };
  if (total > MOST_SEARCHED) {
    const named = await Promise.all(
      [site.identifierStart + words, words].map((name) => recordIn(name, "oai_dc")),
    );
    const cards = named.flatMap((record) =>
      record && valuesIn(record).length ? [cardOf(record)] : [],
    );
    const remark = "Only a whole identifier can be found, until this server's rules are updated.";
    return { total: cards.length, cards, remark };
  }
  const found = (await harvest(set, Infinity)).filter((record) => holds(record, words));
  return { total: found.length, cards: found.slice(start, end).map(cardOf) };
}
