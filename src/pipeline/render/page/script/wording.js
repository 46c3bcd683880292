// The page's own words, and a record's codes in words.

import { make } from "./dom.js";
import { Refused, site } from "./site.js";

const EDTF_POINT = /^(\d{4}|-0\d{3}|\d{3}X|\d\dXX)(?:-(\d\d)(?:-(\d\d)(?:T(\S+))?)?)?([~?%]?)$/;
const SEASONS = ["spring", "summer", "autumn", "winter"];

/**
 * A sentence in parts, each blank filled in. A blank may take an element.
 * @template {Node | string | number} Value
 * @param {string} sentence
 * @param {Record<string, Value>} values
 */
export function filled(sentence, values) {
  return sentence.split(/\{(\w+)\}/).map((part, at) => {
    const value = at % 2 ? values[part] : part;
    return typeof value === "number" ? value.toLocaleString(site.language) : value;
  });
}

/**
 * @param {string} key As under `[page]` in the vocabulary.
 * @param {Record<string, string | number>} [values]
 */
export function say(key, values = {}) {
  return filled(site.words[key], values).join("");
}

/** @param {number} count */
export function recordsInWords(count) {
  return say(count === 1 ? "one_record" : "records", { count });
}

/** @param {unknown} error */
export function failureInWords(error) {
  let reason = error instanceof Error ? error.message : "";
  if (error instanceof TypeError) reason = say("unreachable");
  if (error instanceof SyntaxError) reason = say("cut_short");
  if (error instanceof Refused) reason = say("refused", { status: error.message });
  return `${say("failed")} ${reason} `;
}

/** A click on it makes the view again, which main.js sees to. */
export function retryButton() {
  return make("button", { type: "button", "data-retries": "" }, say("try_again"));
}

/**
 * A record may well say "constructor", which every object seems to know.
 * @template Meaning
 * @param {Record<string, Meaning>} table
 * @param {string} text
 */
export function lookUp(table, text) {
  return Object.hasOwn(table, text) ? table[text] : undefined;
}

/** @param {string} text */
export function typeInWords(text) {
  return lookUp(site.glossary.types, text) ?? text;
}

/** @param {string} text */
export function languageInWords(text) {
  const names = new Intl.DisplayNames(site.language, { type: "language", fallback: "none" });
  const languages = lookUp(site.glossary.languages, text);
  return languages?.map(([tag, english]) => names.of(tag) ?? english ?? tag).join(", ") ?? text;
}

/** @param {number} year Astronomical: 1 BCE is 0. */
function yearInWords(year) {
  return year > 0 ? String(year) : say("before_common_era", { year: String(1 - year) });
}

/** @param {number} first Its first year. */
export function decadeInWords(first) {
  if (first > 0) return say("decade_of", { year: String(first) });
  return `${yearInWords(first)} – ${yearInWords(first + 9)}`;
}

/**
 * @param {number} year
 * @param {number} month
 * @param {number | undefined} day
 */
function dayInWords(year, month, day) {
  if (!day && SEASONS[month - 21]) return say(SEASONS[month - 21], { year: yearInWords(year) });
  const date = new Date(Date.UTC(year, month - 1, day ?? 1));
  if (year < 100 || date.getUTCMonth() !== month - 1) return undefined;
  return date.toLocaleDateString(site.language, {
    year: "numeric",
    month: "long",
    day: day ? "numeric" : undefined,
    timeZone: "UTC",
  });
}

/**
 * @param {string} text
 * @returns {string | undefined}
 */
function pointInWords(text) {
  const [, digits, month, day, time, mark] = EDTF_POINT.exec(text) ?? [];
  if (!digits) return undefined;
  const year = Number(digits.replaceAll("X", "0"));
  // 1905-06 and 1921-22 may as well be spans of years.
  if (month && !day && Number(month) > year % 100) return undefined;
  let words = month ? dayInWords(year, Number(month), day ? Number(day) : undefined) : undefined;
  if (!month && digits !== "0000") words = yearInWords(year);
  if (digits.endsWith("X")) words = decadeInWords(year);
  if (digits.endsWith("XX")) words = `${year}–${year + 99}`;
  if (!words) return undefined;
  if (time) words += `, ${time.replace("Z", " UTC")}`;
  if (mark === "~" || mark === "%") words = say("about", { date: words });
  if (mark === "?" || mark === "%") words = say("probably", { date: words });
  return words;
}

/**
 * A date in EDTF is put into words. Any other is in somebody's words already.
 * @param {string} text
 */
export function dateInWords(text) {
  const sides = text.split("/");
  const [start, end] = sides.map(pointInWords);
  if (sides.length === 1 && start) return start;
  if (sides.length !== 2) return text;
  if (start && end) return [start, end].join((start + end).includes(" ") ? " – " : "–");
  if (start && sides[1] === "..") return say("from", { date: start });
  if (end && sides[0] === "..") return say("until", { date: end });
  return text;
}
