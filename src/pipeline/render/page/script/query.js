// What an address asks of the catalogue, and which words of the index answer a word of a search.

import { site } from "./site.js";
import { isBeginning, wordsIn } from "./words.js";

/** Those that list their values. */
export const FIELDS = ["type", "subject", "place", "decade", "name", "rights", "set"];
export const FILTERS = [...FIELDS, "from", "to"];
/** A longer span would load too much of the index, and counts as two years. */
const LONGEST_SPAN = 200;
const SPAN = /(?<![\p{L}\d.-])(\d{4}) ?(?:[-–—/]|\.\.) ?(\d{4}|\d\d)(?![\p{L}\d]|[-/.]\d)/gu;
const QUOTED = /["“„«]([^"“”„«»]+)["”“»]/g;
/** A plural or a longer word counts for less than the word itself, but more than a lower field. */
const NEARLY = 0.7;
const AS_A_PART = 0.55;

/**
 * @typedef {object} Wanted
 * @property {string} typed
 * @property {string[]} keys Whatever answers it lies beside one of these.
 * @property {(word: string) => number} closeness From 0 for no answer, to 1.
 * @property {boolean} isNeeded
 */

/**
 * Each filter of the address, as its field and its value.
 * @param {URLSearchParams} asked
 */
export function filtersAsked(asked) {
  return [...asked].filter(([field, value]) => FILTERS.includes(field) && value);
}

/**
 * As catalogue/indexer.rs files it.
 * @param {string} field
 * @param {string} value
 */
export function filterKey(field, value) {
  if (field === "decade") return `decade:${Math.floor(parseInt(value) / 10) * 10}`;
  if (field === "set") return `set:${value}`;
  const words = value
    .replace(/[.,;:。 ]+$/, "")
    .trim()
    .split(/\s+/);
  return `${field}:${words.join(" ").toLowerCase().normalize("NFC")}`;
}

/**
 * An identifier is filed by its own part, as that was typed.
 * @param {string} text
 */
export function withoutIdentifierStart(text) {
  if (!text.startsWith(site.identifierStart)) return text;
  const local = text.slice(site.identifierStart.length).replaceAll("+", "%2B");
  return new URLSearchParams(`id=${local.replaceAll("&", "%26")}`).get("id") ?? "";
}

/**
 * Its plurals and singulars.
 * @param {string} word
 */
function otherNumbers(word) {
  if (!/^\p{L}{3,}$/u.test(word)) return [];
  const pairs = site.search.plurals.flatMap((pair) => [pair, [pair[1], pair[0]]]);
  return pairs
    .filter(([ending]) => word.endsWith(ending))
    .map(([ending, other]) => word.slice(0, word.length - ending.length) + other)
    .filter((other) => other.length >= 3);
}

/**
 * As in catalogue/words.rs: the ends of the compounds that a word may end, and the keys of those
 * that it may begin.
 * @param {string[]} words
 */
function asParts(words) {
  const parts = site.search.joinsWords ? words.filter((word) => /^[a-z]{3,}$/.test(word)) : [];
  return {
    ends: parts.map((word) => `<${[...word].reverse().join("")}`),
    starts: parts.filter((word) => word.length === 3).map((word) => `>${word}`),
  };
}

/**
 * @param {string} typed
 * @param {string[]} forms
 * @returns {Wanted}
 */
function wanted(typed, forms) {
  const others = forms.flatMap(otherNumbers);
  // A date that fills a whole decade is not filed under each of its years.
  if (/^\d{3,4}$/.test(forms[0])) others.push(`${forms[0].slice(0, -1)}0:`);
  // "Photos" is to find photographs, as "photo" does.
  const stems = others.filter((other) => forms.includes(`${other}s`));
  const beginnings = [...forms, ...stems].filter(isBeginning);
  const isNeeded = !site.search.smallWords.includes(forms[0]);
  const singulars = others.filter((other) => other.length > 3);
  const { ends, starts } = asParts(isNeeded ? [...forms, ...singulars] : []);
  const closeness = (/** @type {string} */ word) => {
    if (forms.includes(word)) return 1;
    if (others.includes(word) || beginnings.some((start) => word.startsWith(start))) return NEARLY;
    const isEnd = ends.some((end) => word.startsWith(end) && word.length >= end.length + 3);
    return isEnd || starts.includes(word) ? AS_A_PART : 0;
  };
  return { typed, keys: [...forms, ...others, ...ends, ...starts], closeness, isNeeded };
}

/**
 * Every date that touches the years from the first to the last.
 * @param {number} first
 * @param {number} last
 * @returns {Wanted}
 */
function wantedSpan(first, last) {
  const keys = new Set([String(first), String(last)]);
  for (let year = first; year <= last; year++) {
    const decade = year - (year % 10);
    if (first <= decade && decade + 9 <= last) keys.add(`${decade}s`);
    else keys.add(String(year)).add(`${decade}:`);
  }
  const closeness = (/** @type {string} */ word) => Number(keys.has(word));
  return { typed: `${first}-${last}`, keys: [...keys], closeness, isNeeded: true };
}

/** @param {string} text */
export function phrasesIn(text) {
  return [...text.matchAll(QUOTED)].map((found) => found[1]);
}

/**
 * The words of a search. A decade in any language is one word, which the index has as "1910s".
 * @param {string} text
 * @returns {Wanted[]}
 */
export function wantedIn(text) {
  const { beforeDecade, afterDecade } = site.search;
  const year = String.raw`(\d{3}0)`;
  const decade = new RegExp(`^(?:${beforeDecade} ${year}|${year} ?${afterDecade})(?= |$)`);
  const all = new Map();
  const withoutSpans = text.replace(SPAN, (typed, start, end) => {
    const [first, last] = [start, start.slice(0, 4 - end.length) + end].map(Number);
    // 1905-06 may as well be a month.
    const isMonth = end.length === 2 && Number(end) <= 12;
    if (last <= first || last - first > LONGEST_SPAN || isMonth) return typed;
    all.set(typed, wantedSpan(first, last));
    return " ";
  });
  const words = wordsIn(withoutSpans);
  while (words.length) {
    const found = decade.exec(words.map(({ forms }) => forms[0]).join(" "));
    const taken = words.splice(0, found?.[0].split(" ").length ?? 1);
    const [{ typed, forms, isImplied }] = taken;
    const key = found && `${found[1] ?? found[2]}s`;
    // A title may spell the decade just as the search does.
    const spelt = taken.flatMap((word) => word.forms).filter((form) => /^\d/.test(form));
    if (key) all.set(key, wanted(key, [key, ...spelt]));
    else if (!isImplied) all.set(forms[0], wanted(typed, forms));
  }
  const hasOnlySmallWords = [...all.values()].every(({ isNeeded }) => !isNeeded);
  return [...all.values()].map((one) => ({ ...one, isNeeded: one.isNeeded || hasOnlySmallWords }));
}
