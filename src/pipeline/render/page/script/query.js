// What an address asks of the catalogue, and which words of the index answer a word of a search.

import { site } from "./site.js";
import { isBeginning, wordsIn } from "./words.js";

export const FILTERS = ["decade", "type", "subject", "place", "name", "set"];
/** A plural or a longer word counts for less than the word itself, but more than a lower field. */
const NEARLY = 0.7;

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
  return `${field}:${field === "set" ? value : value.toLowerCase()}`;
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
  const closeness = (/** @type {string} */ word) => {
    if (forms.includes(word)) return 1;
    const isNear = others.includes(word) || beginnings.some((start) => word.startsWith(start));
    return isNear ? NEARLY : 0;
  };
  const isNeeded = !site.search.smallWords.includes(forms[0]);
  return { typed, keys: [...forms, ...others], closeness, isNeeded };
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
  const [words, all] = [wordsIn(text), new Map()];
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
