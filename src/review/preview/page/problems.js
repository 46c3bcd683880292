// Problems by cause (?problems), the places of one (?problem=KIND), and the rows that give no
// record (?left-out).

import { counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import {
  PAGE_LENGTH,
  keepWithinPages,
  pageAsked,
  pager,
} from "../../../pipeline/render/page/script/pager.js";
import { ENGLISH, askPreview, badge, entryList, fixLine, titled, withCode } from "./ask.js";
import { button, findForm } from "./controls.js";

/**
 * As in views/problems.rs.
 * @typedef {{ cause: string, severity: string, kind: string, said: import("./ask.js").Said,
 *   column: string | null, cell: [number | null, string] | null, count: number }} Group
 */

/** @type {Record<string, string>} */
const SEVERITIES = { error: "stops", warning: "look", note: "note" };

/**
 * @param {Group[]} groups
 * @param {string} id
 */
export function groupList(groups, id) {
  const lines = groups.map(({ cause, severity, kind, said, column, cell, count }, at) => {
    const where = [!column && said.place, cell && `column “${cell[1]}”`].filter(Boolean).join(", ");
    const first = [count > 1 && !column && "First", where, said.cause].filter(Boolean).join(": ");
    const buttons = (said.buttons ?? []).map(([by, label]) =>
      button(`${id}-${at}-${by}`, label, { do: "mend", cause, by }, true),
    );
    return make(
      "li",
      {},
      badge(SEVERITIES[severity], severity === "note" ? "private" : "changed"),
      linkTo({ problem: kind, cause }, column ? `${kind}: ${column}` : kind),
      ` (${count.toLocaleString("en")})`,
      make("div", {}, ...withCode(first)),
      fixLine(said, cell),
      buttons.length > 0 && make("div", { class: "buttons" }, ...buttons),
    );
  });
  return make("ul", { class: "cards" }, ...lines);
}

export async function problemsView() {
  /** @type {{ title: string, groups: Group[] }[]} */
  const sections = await askPreview("problems");
  const parts = sections.flatMap(({ title, groups }, at) => [
    make("h3", {}, title),
    groupList(groups, `remedy-${at}`),
  ]);
  return titled("Problems", !parts.length && make("p", {}, "Nothing to mend."), ...parts);
}

/**
 * Asks for the page of a list that the address names.
 * @param {string} question
 * @param {URLSearchParams} asked
 * @returns {Promise<any>}
 */
export async function askForPage(question, asked) {
  const end = pageAsked(asked) * PAGE_LENGTH;
  const part = { start: String(end - PAGE_LENGTH), end: String(end) };
  const answer = await askPreview(question, { ...Object.fromEntries(asked), ...part });
  const total = (answer?.list ?? answer)?.total ?? Infinity;
  return keepWithinPages(asked, total) ? askForPage(question, asked) : answer;
}

/**
 * @param {URLSearchParams} asked
 * @param {{ total: number, entries: import("./ask.js").Entry[] }} list
 * @param {string} count
 */
export function pagedEntries(asked, { total, entries }, count) {
  const { position, above, below } = pager(asked, total, ENGLISH);
  return [make("p", { class: "count" }, count, position), above, entryList(entries), below];
}

/** @param {URLSearchParams} asked */
export async function placesView(asked) {
  const list = await askForPage("problem", asked);
  const parts = pagedEntries(asked, list, counted(list.total, "place"));
  return titled(asked.get("problem") ?? "", ...parts);
}

/** @param {URLSearchParams} asked */
export async function leftOutView(asked) {
  const list = await askForPage("left-out", asked);
  const [rows, records] = [
    counted(list.left_out + list.records, "row"),
    counted(list.records, "record"),
  ];
  const count = `${rows}: ${records}, and ${list.left_out.toLocaleString("en")} left out`;
  return titled(
    "Left out",
    findForm(asked, "Find by any cell"),
    ...pagedEntries(asked, list, count),
  );
}
