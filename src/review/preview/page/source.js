// A record beside its source, and the view of a row that gives none: ?file=PATH&row=NUMBER.

import { linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, badge, fixLine, table, titled, valueLine } from "./ask.js";
import { button } from "./controls.js";
import { pageOf } from "./records.js";

/**
 * As in account.rs.
 * @typedef {{ term: string, text: string, lang: string | null, cleaned_from: string | null }} Made
 * @typedef {{ name: string, values: string[], held_back: string[], became: Made[], public: boolean,
 *   remark: string }} Field
 * @typedef {{ place: string, served_as: string | null, fields: Field[] }} Row
 * @typedef {[kind: string, said: import("./ask.js").Said]} Remark
 * @typedef {{ identifier: string | null, rows: Row[], added: Made[],
 *   records: Record<string, string> }} Account
 * @typedef {{ account: Account, title: string | null, why: string | null, is_withdrawn: boolean,
 *   is_served: boolean, remarks: Remark[] }} Reviewed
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
 * @returns {import("./ask.js").Part[][]}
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
 * @param {Account["records"]} records
 */
function rowSection({ place, served_as, fields }, added, records) {
  const rows = fields.map(fieldCells);
  if (added.length) rows.push([["No field"], [], added.map(madeLine)]);
  return make(
    "section",
    {},
    make("h3", {}, "Source: ", prose("bdi", place)),
    served_as && make("p", {}, `All of this XML is public, as ${served_as}:`),
    served_as && make("pre", { class: "whole", tabindex: "0" }, records[served_as]),
    rows.length > 0 && table(["Field", "In the source", "Published"], rows),
  );
}

/** @param {Remark[]} problems */
function problemsSection(problems) {
  const lines = problems.map(([kind, said]) =>
    make("li", {}, linkTo({ problem: kind }, kind), make("div", {}, said.cause), fixLine(said)),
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
function sourceSections({ rows, added, records }) {
  return rows.map((row, at) => rowSection(row, at === 0 ? added : [], records));
}

/** @param {Reviewed} reviewed */
function withdrawal({ account: { identifier }, is_withdrawn, is_served }) {
  if (!is_withdrawn && !is_served) return null;
  const control = is_withdrawn
    ? button("withdraw", "Put this record back", { do: "restore", identifier }, true)
    : button("withdraw", "Withdraw this record", { do: "withdraw", identifier }, true);
  const help = "Harvesters are told to delete a withdrawn record when you next publish.";
  return make("div", { class: "buttons" }, control, make("small", {}, help));
}

/**
 * A row may come to give a record while it is open, or cease to, so one view serves both.
 * @param {URLSearchParams} asked
 */
export async function rowView(asked) {
  /** @type {Reviewed | null} */
  const reviewed = await askPreview("item", Object.fromEntries(asked));
  if (!reviewed) return titled(asked.has("record") ? "No such record" : "No such row");
  const { account, title, why, is_served } = reviewed;
  const problems = problemsSection(reviewed.remarks);
  const isShown = is_served && (!why || asked.has("record"));
  const page = isShown && (await pageOf(account.identifier ?? ""));
  if (!page) {
    return titled(
      `${why ? "Left out" : "Not published yet"}: ${title ?? account.identifier ?? "a row"}`,
      why && make("p", { class: "fix" }, why),
      withdrawal(reviewed),
      problems,
      ...sourceSections(account),
    );
  }
  const own = [withdrawal(reviewed), ...sourceSections(account)];
  const toPage = make("a", { href: page.address, target: "_blank" }, "Open its page");
  const asPublic = [
    make("h3", {}, "As the public sees it"),
    make("p", {}, toPage),
    ...page.content,
  ];
  const heading = prose("h2", page.title, page.lang);
  return { title: page.title, content: [heading, ...own, ...asPublic, problems] };
}
