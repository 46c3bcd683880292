// Problems by cause (?problems), the places of one (?problem=KIND), and the rows that give no
// record (?left-out).

import { counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import {
  PAGE_LENGTH,
  keepWithinPages,
  pageAsked,
  pager,
} from "../../../pipeline/render/page/script/pager.js";
import { ENGLISH, askPreview, badge, entryList, titled, withCode } from "./ask.js";
import { button } from "./controls.js";

/**
 * As in views/problems.rs.
 * @typedef {{ severity: string, kind: string, cause: string, fix: string }} Problem
 * @typedef {{ cause: string, first: Problem, column: string | null, count: number }} Group
 */

/**
 * A way to mend it on these screens, where there is one.
 * @param {Group} group
 * @param {string} id
 */
function remedy({ first: { fix }, column }, id) {
  if (fix.startsWith("Set `normalise: true`")) {
    return button(id, "Publish values in their standard forms", { do: "normalise" }, true);
  }
  if (column) return make("small", {}, "Decide it under ", linkTo({ fields: "" }, "Columns"), ".");
  const isDefault = /`(?:defaults|text_language)/.test(fix);
  const elsewhere = [" See ", linkTo({ defaults: "" }, "For all records"), "."];
  if (!isDefault) return make("small", {}, ...withCode(fix));
  return make("small", {}, ...withCode(fix.replace(/, as in `[^`]*`/, "")), ...elsewhere);
}

/**
 * @param {Group[]} groups
 * @param {string} id
 */
export function groupList(groups, id) {
  const lines = groups.map((group, at) => {
    const { first, cause, column, count } = group;
    const name = column ? `${first.kind}: ${column}` : first.kind;
    return make(
      "li",
      {},
      badge(first.severity, first.severity === "note" ? "private" : "changed"),
      linkTo({ problem: first.kind, cause }, name),
      ` (${count.toLocaleString("en")})`,
      make("div", {}, ...withCode(count > 1 && !column ? `First: ${first.cause}` : first.cause)),
      remedy(group, `${id}-${at}`),
    );
  });
  return make("ul", { class: "cards" }, ...lines);
}

export async function problemsView() {
  /** @type {{ title: string, groups: Group[] }[]} */
  const sections = await askPreview("problems");
  const parts = sections.flatMap(({ title, groups }, at) => [
    make("h3", {}, title),
    groups.length ? groupList(groups, `remedy-${at}`) : make("p", {}, "Nothing to mend."),
  ]);
  return titled("Problems", ...parts);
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
    counted(list.total + list.records, "row"),
    counted(list.records, "record"),
  ];
  const count = `${rows}: ${records}, and ${list.total.toLocaleString("en")} left out`;
  return titled("Left out", ...pagedEntries(asked, list, count));
}
