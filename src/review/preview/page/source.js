// A record beside its source, and the view of a row that gives none: ?file=PATH&row=NUMBER.

import { linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { recordView } from "../../../pipeline/render/page/script/record.js";
import { askPreview, badge, table, valueLine } from "./ask.js";

/**
 * As in account.rs.
 * @typedef {{ term: string, text: string, lang: string | null, cleaned_from: string | null }} Made
 * @typedef {{ name: string, values: string[], held_back: string[], became: Made[], public: boolean,
 *   remark: string }} Field
 * @typedef {{ place: string, served_as: string | null, fields: Field[] }} Row
 * @typedef {{ severity: string, kind: string, cause: string, fix: string }} Problem
 * @typedef {{ identifier: string | null, rows: Row[], added: Made[], problems: Problem[] }} Account
 */

/** @param {Made} made */
function madeLine({ term, text, lang, cleaned_from }) {
  const cleaned = cleaned_from !== null && badge("cleaned", "changed");
  return make(
    "div",
    { class: "made" },
    badge(lang ? `${term}, ${lang}` : term, "public"),
    cleaned,
    valueLine(text, lang),
  );
}

/**
 * @param {Field} field
 * @returns {import("../../../pipeline/render/page/script/dom.js").Child[][]}
 */
function fieldCells({ name, values, held_back, became, public: isPublic, remark }) {
  return [
    [prose("bdi", name)],
    [
      ...values.map((value) => valueLine(value)),
      ...held_back.map((value) => make("s", {}, valueLine(value))),
    ],
    [
      ...became.map(madeLine),
      remark && badge(remark, isPublic ? "public" : "private"),
      held_back.length > 0 && badge("held back", "private"),
    ],
  ];
}

/**
 * @param {Row} row
 * @param {Made[]} added
 */
function rowSection({ place, served_as, fields }, added) {
  const rows = fields.map(fieldCells);
  if (added.length) rows.push([["No field"], [], added.map(madeLine)]);
  return make(
    "section",
    {},
    make("h3", {}, "Source: ", prose("bdi", place)),
    served_as &&
      make(
        "p",
        {},
        `This XML is public as ${served_as}, but for parts that are marked private. `,
        "These fields are derived from it.",
      ),
    rows.length > 0 && table(["Field", "In the source", "Published"], rows),
  );
}

/** @param {Problem[]} problems */
function problemsSection(problems) {
  const lines = problems.map(({ severity, kind, cause, fix }) =>
    make(
      "li",
      {},
      `${severity}: `,
      linkTo({ problem: kind }, kind),
      make("div", {}, cause),
      make("small", {}, fix),
    ),
  );
  return (
    problems.length > 0 &&
    make(
      "section",
      {},
      make("h3", {}, "Problems and remarks"),
      make("ul", { class: "cards" }, ...lines),
    )
  );
}

/** @param {Account} account */
function sourceSections({ rows, added }) {
  return rows.map((row, at) => rowSection(row, at === 0 ? added : []));
}

/** @param {URLSearchParams} asked */
export async function reviewedRecordView(asked) {
  const record = asked.get("record") ?? "";
  const [view, account] = await Promise.all([recordView(asked), askPreview("item", { record })]);
  if (!account || asked.get("format")) return view;
  // The record's title and its formats stay on top.
  const [top, rest] = [view.content.slice(0, 2), view.content.slice(2)];
  const asPublic = rest.length > 0 && make("h3", {}, "As the public sees it");
  return {
    ...view,
    content: [
      ...top,
      ...sourceSections(account),
      asPublic,
      ...rest,
      problemsSection(account.problems),
    ],
  };
}

/** @param {URLSearchParams} asked */
export async function rowView(asked) {
  /** @type {Account | null} */
  const account = await askPreview("item", Object.fromEntries(asked));
  const title = account
    ? `Not published: ${account.identifier ?? "a row with no id"}`
    : "No such row";
  const parts = account ? [problemsSection(account.problems), ...sourceSections(account)] : [];
  return { title, content: [make("h2", {}, title), ...parts] };
}
