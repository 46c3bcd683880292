// Asks the preview's server, and makes what its views share.

import { byId, linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { load } from "../../../pipeline/render/page/script/site.js";
import { extra } from "./secret.js";

/** The preview speaks English, whatever the page's own language is. */
export const ENGLISH = JSON.parse(byId("english").textContent ?? "");
const LONGEST_SHOWN = 400;
/** @type {Record<string, string>} */
export const SCREENS = {
  start: "Start",
  files: "Files",
  fields: "Columns",
  defaults: "For all records",
  goal: "Goal",
  set: "Records",
  "left-out": "Left out",
  problems: "Problems",
  publish: "Publish",
};

/**
 * @param {string} question
 * @param {Record<string, string>} [asked]
 * @returns {Promise<any>}
 */
export function askPreview(question, asked) {
  return load(extra(question, asked), JSON.parse);
}

/**
 * As in views/mod.rs.
 * @typedef {{ place: string | null, cause: string, fix: string, screen?: string | null,
 *   buttons?: [string, string][], server_key?: string | null }} Said
 * @typedef {{ title: string | null, id: string | null, place: string | null, remark: string,
 *   fix?: string, record: string | null, row: [string, number] | null }} Entry
 * @typedef {import("../../../pipeline/render/page/script/dom.js").Child} Part
 */

/**
 * Messages put settings and commands between backticks.
 * @param {string} text
 * @returns {Part[]}
 */
export function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));
}

/**
 * What to do, and the way to where it is done.
 * @param {Said} said
 * @param {[entry: number | null, column: string] | null} [cell]
 */
export function fixLine({ fix, screen }, cell) {
  const other = screen === "values" ? "fields" : screen;
  const way =
    cell && (screen ?? "values") === "values"
      ? linkTo({ values: cell[1], entry: String(cell[0]) }, `Values of ${cell[1]}`)
      : other && linkTo({ [other]: "" }, `Go to ${SCREENS[other]}`);
  return fix !== "Nothing to do." && make("small", {}, ...withCode(fix), " ", way);
}

/** @param {Said[]} all */
export function saidList(all) {
  const lines = all.map((said) =>
    make("li", {}, ...withCode([said.place, said.cause].filter(Boolean).join(": ")), fixLine(said)),
  );
  return make("ul", { class: "said" }, ...lines);
}

/**
 * Lines that lead to their rows. A fix is shown where it differs from the one above.
 * @param {Entry[]} entries
 */
export function entryList(entries) {
  const lines = entries.map(({ title, id, place, remark, fix, record, row }, at) => {
    /** @type {Record<string, string> | null} */
    const target = record ? { record } : row && { file: row[0], row: String(row[1]) };
    return make(
      "li",
      {},
      fix !== entries[at - 1]?.fix && fix && make("p", { class: "fix" }, ...withCode(fix)),
      target && linkTo(target, prose("bdi", title ?? "A row with no title")),
      id && id !== title && make("span", { class: "quiet" }, ` (${id})`),
      make("small", {}, [place, remark].filter(Boolean).join(": ")),
    );
  });
  return make("ul", { class: "cards" }, ...lines);
}

/**
 * @param {string} title
 * @param {Part[]} parts
 */
export function titled(title, ...parts) {
  return { title, content: [make("h2", {}, title), ...parts] };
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
 * @param {Part[][][]} rows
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
