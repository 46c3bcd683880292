// Finds, ranks and orders the records that an address asks for.

import { holdersOf } from "./catalogue.js";
import { PAGE_LENGTH } from "./pager.js";
import { FIELDS, filterKey, phrasesIn, wantedIn, withoutIdentifierStart } from "./query.js";
import { inPlainWords, phraseKey } from "./words.js";

/** Each order that is not the usual one: the field that it goes by, and its direction. */
export const ORDERS = new Map([
  ["oldest", { field: "date", sign: 1 }],
  ["newest", { field: "date", sign: -1 }],
  ["changed", { field: "changed", sign: -1 }],
]);
/** The weight that a whole id has, as in catalogue/indexer.rs. */
const OWN_ID = 4;
/** Both are more than the words of a search can score together. */
const WHOLE_MATCH = 1e6;
const PHRASE_MATCH = 1e3;
/** To find a phrase in quotes, the pages of so many of the best records are read. */
const MOST_PAGES_READ = 300;

/**
 * @typedef {import("./catalogue.js").Catalogue} Catalogue
 * @typedef {object} Found
 * @property {number[]} positions In the order that was asked for.
 * @property {boolean} isNearest No record has all words, and these have the most.
 * @property {{ typed: string, count: number }[]} words How many records have each by itself.
 */

/**
 * What the word scores in each record. A title counts twice as much as a subject, and so on down;
 * and the fewer records have the word, the more it counts.
 * @param {Catalogue} catalogue
 * @param {import("./query.js").Wanted} word
 */
async function scoresOf(catalogue, { keys, closeness }) {
  const scores = new Float64Array(catalogue.length);
  for (const [word, holders] of (
    await Promise.all(keys.map((key) => catalogue.beside(key)))
  ).flat()) {
    const close = closeness(word);
    for (const [position, weight] of close ? holders() : []) {
      scores[position] = Math.max(scores[position], close * 2 ** weight);
    }
  }
  const rarity = Math.log(1 + catalogue.length / (scores.filter(Boolean).length || 1));
  return scores.map((score) => score * rarity);
}

/**
 * The index does not know in which order words stand, but cards do. So within the first page, a
 * title that has the words as they were asked for moves ahead of the others.
 * @param {Catalogue} catalogue
 * @param {string} text
 * @param {number[]} positions
 * @param {Float64Array} totals
 */
async function favourPhrase(catalogue, text, positions, totals) {
  const [phrase, best] = [inPlainWords(text), positions.slice(0, PAGE_LENGTH)];
  const cards = await Promise.all(best.map((position) => catalogue.cardAt(position)));
  for (const [at, [, title]] of cards.entries()) {
    if (inPlainWords(title).includes(phrase)) totals[best[at]] += PHRASE_MATCH;
  }
  positions.splice(0, best.length, ...best.sort((a, b) => totals[b] - totals[a]));
}

/**
 * Moves the records that have each phrase, in any of their values, ahead of the others.
 * @param {Catalogue} catalogue
 * @param {string[]} phrases
 * @param {number[]} positions
 */
async function favourQuoted(catalogue, phrases, positions) {
  const best = positions.slice(0, MOST_PAGES_READ);
  const texts = await Promise.all(best.map((position) => catalogue.textAt(position)));
  const hasAll = texts.map((values) => {
    const plain = values.map(inPlainWords);
    return phrases.every((phrase) => plain.some((value) => value.includes(inPlainWords(phrase))));
  });
  const [having, others] = [true, false].map((has) => best.filter((_, at) => hasAll[at] === has));
  positions.splice(0, best.length, ...having, ...others);
}

/**
 * The records with a date that touches the years that are asked for; nothing if none are.
 * @param {Catalogue} catalogue
 * @param {URLSearchParams} asked
 */
async function withinYears(catalogue, asked) {
  const [from, to] = ["from", "to"].map((end) => parseInt(asked.get(end) ?? ""));
  if (isNaN(from) && isNaN(to)) return undefined;
  const touching = (await catalogue.valuesOf("years")).filter(([span]) => {
    const [first, last] = span.split("/").map(Number);
    return !(last < from || first > to);
  });
  return touching.flatMap(([, holders]) => holders());
}

/**
 * The positions that have one of the values of each filter.
 * @param {Catalogue} catalogue
 * @param {URLSearchParams} asked
 */
async function filtered(catalogue, asked) {
  const ofField = async (/** @type {string} */ field) => {
    const values = asked.getAll(field).filter(Boolean);
    const each = values.map((value) => holdersOf(catalogue, filterKey(field, value)));
    return values.length ? (await Promise.all(each)).flat() : undefined;
  };
  let positions = Array.from({ length: catalogue.length }, (_, position) => position);
  for (const holders of await Promise.all([
    ...FIELDS.map(ofField),
    withinYears(catalogue, asked),
  ])) {
    if (!holders) continue;
    const passing = new Set(holders.map(([position]) => position));
    positions = positions.filter((position) => passing.has(position));
  }
  return positions;
}

/**
 * @param {Catalogue} catalogue
 * @param {string} text
 * @param {Promise<number[]>} filtering
 * @param {boolean} keepsOrder No other order will take the place of this one.
 * @returns {Promise<Found>}
 */
async function ranked(catalogue, text, filtering, keepsOrder) {
  const wanted = wantedIn(text);
  const [candidates, wholes, scores] = await Promise.all([
    filtering,
    holdersOf(catalogue, phraseKey(text)),
    Promise.all(wanted.map((word) => scoresOf(catalogue, word))),
  ]);
  const [totals, matches] = [new Float64Array(catalogue.length), new Uint32Array(catalogue.length)];
  // The search may be a record's whole id, identifier or title, which weigh in that order.
  for (const [position, weight] of wholes) totals[position] = weight * WHOLE_MATCH;
  const words = [];
  for (const [at, { typed, isNeeded }] of wanted.entries()) {
    const holders = candidates.filter((position) => scores[at][position]);
    for (const position of holders) {
      totals[position] += scores[at][position];
      if (isNeeded) matches[position]++;
    }
    if (isNeeded) words.push({ typed, count: holders.length });
  }
  const most = matches.reduce((a, b) => Math.max(a, b), 1);
  const positions = candidates.filter((position) => matches[position] === most);
  positions.sort((a, b) => totals[b] - totals[a]);
  if (keepsOrder && wanted.length > 1) await favourPhrase(catalogue, text, positions, totals);
  const phrases = phrasesIn(text);
  if (keepsOrder && phrases.length) await favourQuoted(catalogue, phrases, positions);
  return { positions, isNearest: most < words.length && positions.length > 0, words };
}

/**
 * @param {Catalogue} catalogue
 * @param {URLSearchParams} asked
 * @returns {Promise<Found>}
 */
export async function search(catalogue, asked) {
  const text = withoutIdentifierStart((asked.get("q") ?? "").trim());
  const [order, filtering] = [ORDERS.get(asked.get("order") ?? ""), filtered(catalogue, asked)];
  const [found, values] = await Promise.all([
    text
      ? ranked(catalogue, text, filtering, !order)
      : filtering.then((positions) => ({ positions, isNearest: false, words: [] })),
    order ? catalogue.valuesOf(order.field) : [],
  ]);
  if (order) {
    // A record with no date comes last either way.
    const keys = new Float64Array(catalogue.length).fill(Number.MAX_VALUE);
    for (const [value, holders] of values) {
      for (const [position] of holders()) keys[position] = order.sign * Number(value);
    }
    found.positions.sort((a, b) => keys[a] - keys[b]);
  }
  return found;
}

/**
 * @param {Catalogue} catalogue
 * @param {string} identifier
 */
export async function positionOf(catalogue, identifier) {
  const key = phraseKey(withoutIdentifierStart(identifier));
  const holders = await holdersOf(catalogue, key);
  // Ids that differ only in their marks share a key.
  for (const [position] of holders.filter(([, weight]) => weight === OWN_ID)) {
    if ((await catalogue.cardAt(position))[0] === identifier) return position;
  }
  return undefined;
}
