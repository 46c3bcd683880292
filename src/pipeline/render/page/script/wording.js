// The page's own words.

import { make } from "./dom.js";
import { Refused, site } from "./site.js";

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

/** @param {number} year Astronomical: 1 BCE is 0. */
function yearInWords(year) {
  return year > 0 ? String(year) : say("before_common_era", { year: String(1 - year) });
}

/** @param {number} first Its first year. */
export function decadeInWords(first) {
  if (first > 0) return say("decade_of", { year: String(first) });
  return `${yearInWords(first)} – ${yearInWords(first + 9)}`;
}
