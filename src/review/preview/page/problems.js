// Problems by kind (?problems), the records of one kind (?problem=KIND), and the rows that give no
// record (?left-out).

import { counted, linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { PAGE_LENGTH, pageAsked, pager } from "../../../pipeline/render/page/script/list.js";
import { askPreview } from "./ask.js";

/**
 * As in findings.rs.
 * @typedef {{ severity: string, kind: string, count: number }} Group
 * @typedef {{ cause: string | null, fix: string | null, place: string | null, title: string | null,
 *   record: string | null, row: [string, number] | null }} Entry
 */

export async function problemsView() {
  /** @type {{ title: string, verdict: string[], groups: Group[] }[]} */
  const sections = await askPreview("problems");
  /** @param {Group} group */
  const line = ({ severity, kind, count }) =>
    make("li", {}, `${severity}: `, linkTo({ problem: kind }, kind), ` (${count})`);
  const parts = sections.flatMap(({ title, verdict, groups }) => [
    make("h3", {}, title),
    ...verdict.map((sentence) => make("p", {}, sentence)),
    groups.length
      ? make("ul", { class: "cards" }, ...groups.map(line))
      : make("p", {}, "Nothing to mend."),
  ]);
  return { title: "Problems", content: [make("h2", {}, "Problems"), ...parts] };
}

/**
 * @param {Entry} entry
 * @param {number} at
 * @param {Entry[]} all
 */
function entryLine({ cause, fix, place, title, record, row }, at, all) {
  const target = record ? { record } : row && { file: row[0], row: String(row[1]) };
  return make(
    "li",
    {},
    fix !== all[at - 1]?.fix && fix && make("p", { class: "fix" }, fix),
    target && linkTo(/** @type {any} */ (target), prose("bdi", title ?? "A row with no id")),
    make("small", {}, [place, cause].filter(Boolean).join(": ")),
  );
}

/** @param {URLSearchParams} asked */
export async function entriesView(asked) {
  const [kind, end] = [asked.get("problem"), pageAsked(asked) * PAGE_LENGTH];
  const part = { kind: kind ?? "", start: String(end - PAGE_LENGTH), end: String(end) };
  /** @type {{ total: number, entries: Entry[] }} */
  const { total, entries } = await askPreview(kind === null ? "left-out" : "problem", part);
  const [title, { position, above, below }] = [
    kind ?? "Rows that are not published",
    pager(asked, total),
  ];
  const count = make(
    "p",
    { class: "count" },
    counted(total, kind === null ? "row" : "place"),
    position,
  );
  return {
    title,
    content: [
      make("h2", {}, title),
      count,
      above,
      make("ul", { class: "cards" }, ...entries.map(entryLine)),
      below,
    ],
  };
}
