// Asks the preview's server, and makes what its views share.

import { make, prose } from "../../../pipeline/render/page/script/dom.js";
import { load } from "../../../pipeline/render/page/script/site.js";

export const EXTRAS = "/oai-static-preview/";
const LONGEST_SHOWN = 400;

/**
 * @param {string} question
 * @param {Record<string, string>} [asked]
 * @returns {Promise<any>}
 */
export function askPreview(question, asked) {
  return load(`${EXTRAS}${question}?${new URLSearchParams(asked)}`, JSON.parse);
}

/**
 * A value on its own line, folded if it is long.
 * @param {string} text
 * @param {string | null} [lang]
 */
export function valueLine(text, lang) {
  if (text.length <= LONGEST_SHOWN) return prose("div", text, lang);
  return make(
    "details",
    {},
    prose("summary", `${text.slice(0, LONGEST_SHOWN / 2)}…`, lang),
    prose("div", text, lang),
  );
}

/**
 * @param {string} text
 * @param {"public" | "private" | "changed"} kind
 */
export function badge(text, kind) {
  return make("span", { class: `badge ${kind}` }, text);
}

/**
 * On a phone each row becomes a block, in which the cells carry their columns' names.
 * @param {string[]} columns
 * @param {import("../../../pipeline/render/page/script/dom.js").Child[][][]} rows
 */
export function table(columns, rows) {
  const head = make("tr", {}, ...columns.map((name) => make("th", { scope: "col" }, name)));
  const body = rows.map(([first, ...rest]) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, ...first),
      ...rest.map((cell, at) => make("td", { "data-column": columns[at + 1] }, ...cell)),
    ),
  );
  return make(
    "table",
    { class: `review of-${columns.length}` },
    make("thead", {}, head),
    make("tbody", {}, ...body),
  );
}
