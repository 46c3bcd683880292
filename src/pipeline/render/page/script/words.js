// Splits text as catalogue/words.rs does when it writes the index.

import { site } from "./site.js";

const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff`;
const UNSPACED_RUN = new RegExp(String.raw`([${UNSPACED}\u{20000}-\u{3ffff}]+)`, "u");
const APOSTROPHE = /['’‘ʼʻ]/g;
const STEM = 4;
const LONGEST_WORD = 40;

/**
 * @param {string} text
 * @param {Record<string, string>} table
 */
function replaced(text, table) {
  return [...text].map((letter) => table[letter] ?? letter).join("");
}

/** @param {string} text */
function withoutAccents(text) {
  return replaced(text.normalize("NFKD").replace(/\p{M}/gu, ""), site.search.plainLetters);
}

/** @param {string} typed */
function formsOf(typed) {
  const joined = typed.replace(APOSTROPHE, "");
  const parts = typed.split(APOSTROPHE).filter((part) => [...part].length > 2);
  const forms = [joined, replaced(joined, site.search.spellings), ...parts].map(withoutAccents);
  return [...new Set(forms.map((form) => [...form].slice(0, LONGEST_WORD).join("")))];
}

/**
 * Each word as it was typed, and its forms in the index. The last letter of unspaced text is filed
 * by itself, but says nothing that the pair before it has not.
 * @param {string} text
 * @returns {{ typed: string, forms: string[], isImplied?: boolean }[]}
 */
export function wordsIn(text) {
  const lower = text.normalize("NFKC").toLowerCase();
  const stretches = lower.split(/[^\p{Alphabetic}\p{N}\p{M}'’‘]+/u);
  const runs = stretches.flatMap((stretch) => stretch.split(UNSPACED_RUN));
  const words = runs.flatMap((run) => {
    if (!UNSPACED_RUN.test(run)) return [{ typed: run, forms: formsOf(run) }];
    return [...withoutAccents(run)].map((_, at, letters) => {
      const pair = letters.slice(at, at + 2).join("");
      return { typed: pair, forms: [pair], isImplied: at > 0 && at === letters.length - 1 };
    });
  });
  return words.filter(({ forms }) => forms[0]);
}

/** @param {number[]} numbers */
function hashOf(numbers) {
  return numbers.reduce((hash, number) => Math.imul(hash ^ number, 0x01000193), 0x811c9dc5) >>> 0;
}

/** @param {string} word */
function codePoints(word) {
  return [...word].map((letter) => letter.codePointAt(0) ?? 0);
}

/**
 * The key under which a whole title or identifier is filed.
 * @param {string} text
 */
export function phraseKey(text) {
  return `:${hashOf(wordsIn(text).map(({ forms }) => hashOf(codePoints(forms[0])))).toString(16)}`;
}

/**
 * Its words in their first forms, with a space before and after each.
 * @param {string} text
 */
export function inPlainWords(text) {
  const words = wordsIn(text).filter(({ isImplied }) => !isImplied);
  return ["", ...words.map(({ forms }) => forms[0]), ""].join(" ");
}

/** @param {string} word */
function stemLength(word) {
  if (/:|^\d*$/.test(word)) return Infinity;
  return UNSPACED_RUN.test(word) ? 1 : STEM;
}

/**
 * Whether all words that begin with this one lie in its file.
 * @param {string} word
 */
export function isBeginning(word) {
  return [...word].length >= stemLength(word);
}

/**
 * @param {string} word
 * @param {number} shards
 */
export function shardOf(word, shards) {
  return (hashOf(codePoints(word).slice(0, stemLength(word))) >>> 8) % shards;
}
