// Each column with its control, and each element that is published: ?fields.

import { counted, linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, badge, table, titled, valueLine } from "./ask.js";
import { act } from "./bar.js";
import { chooser, tickBox } from "./controls.js";

/**
 * As in coverage.rs and views/columns.rs.
 * @typedef {{ name: string, filled: number, public: number, partners: string[], distinct: number,
 *   commonest: [string, number][], may_be_list: boolean }} Filling
 * @typedef {{ entry: number | null, files: string, rows: number, served_as: string[] }} Source
 * @typedef {{ text: string, rows: number, is_public: boolean }} Tick
 * @typedef {{ purpose: string, term: string, is_automatic: boolean, separator: string | null,
 *   role: string, ticks: Tick[] | null, is_mark: boolean }} Control
 * @typedef {{ filling: Filling, fixed: string | null, control: Control,
 *   public_in: string[] }} Column
 * @typedef {import("./controls.js").Choice} Option
 */

/** @type {Option[]} */
const PURPOSES = [
  ["id", "The id of each record"],
  ["set", "A set that groups records"],
  ["rows", "Decides which rows are public"],
  ["parent", "Names the record that the row is a page of"],
];
/** @type {Option[]} */
const SEPARATORS = [
  ["", "Not split"],
  [";", "Split at ;"],
  [",", "Split at ,"],
  ["|", "Split at |"],
  ["||", "Split at ||"],
  ["/", "Split at /"],
  ["&", "Split at &"],
  ["and", "Split at the word and"],
  ["\n", "Split at each new line"],
];
const ROLES = (
  "architect artist author cartographer composer editor engraver illustrator interviewee " +
  "interviewer photographer printer recipient translator"
).split(" ");
const SAMPLES = 3;

/** @param {Filling} filling */
function sampleValues({ distinct, commonest }) {
  const lines = commonest
    .slice(0, SAMPLES)
    .map(([value, count]) =>
      make(
        "div",
        {},
        prose("bdi", value.length > 70 ? `${value.slice(0, 70)}…` : value),
        count > 1 && make("span", { class: "quiet" }, ` × ${count}`),
      ),
    );
  return [...lines, distinct > SAMPLES && make("small", {}, `and ${distinct - SAMPLES} more`)];
}

/** @param {Filling} filling */
function publicBadge({ filled, public: published }) {
  if (published === 0) return filled > 0 && badge("not public", "private");
  return badge(published === filled ? "public" : `public in ${published}`, "public");
}

/**
 * @param {string} id
 * @param {string} name
 * @param {Tick[]} ticks
 * @param {(values: string[]) => unknown} onChange
 */
function tickList(id, name, ticks, onChange) {
  const ticked = new Set(ticks.filter((tick) => tick.is_public).map((tick) => tick.text));
  const boxes = ticks.map(({ text, rows, is_public }, at) => {
    const label = [text ? prose("bdi", text) : make("i", {}, "empty"), ` (${rows})`];
    return tickBox(`${id}-tick-${at}`, label, is_public, (isOn) => {
      if (isOn) ticked.add(text);
      else ticked.delete(text);
      onChange([...ticked]);
    });
  });
  const legend = make("legend", {}, "Publish the rows in which ", prose("bdi", name), " is");
  return make("fieldset", {}, legend, ...boxes);
}

/**
 * @param {Column} column
 * @param {number | null} entry
 * @param {string} id
 * @param {[string, string][]} labels
 * @returns {import("./ask.js").Part[]}
 */
function controlsOf({ filling, fixed, control }, entry, id, labels) {
  const { name } = filling;
  if (fixed) return [make("small", {}, fixed)];
  const { purpose, term, is_automatic, separator, role, ticks, is_mark } = control;
  /** @param {Record<string, unknown>} change */
  const send = (change) => act({ do: "column", entry, name, change });
  const offered = labels.filter(([own]) => !is_automatic || own === term);
  /** @type {(start: string) => Option[]} */
  const terms = (start) => offered.map(([own, label]) => [own, `${start}: ${label}`]);
  const stays = purpose === "rows" ? "Private, and keeps no row out" : "Private";
  /** @type {Option[]} */
  const uses = purpose === "id" ? [PURPOSES[0]] : [["", stays], ...PURPOSES, ...terms("Public")];
  const parts = [
    chooser(id, `Use of ${name}`, uses, purpose === "none" ? term : purpose, (value) => {
      const isPurpose = PURPOSES.some(([own]) => own === value);
      // A column that decides is rarely meant to be read, but an id or a set's name often is.
      const kept = value === "rows" || value === "parent" ? "" : term;
      send({ use: isPurpose ? { purpose: value, term: kept } : { purpose: "none", term: value } });
    }),
    purpose === "id" && make("small", {}, "To change the id, choose it for another column."),
    ticks && tickList(id, name, ticks, (values) => send({ public: values })),
    is_mark && make("small", {}, "By its name, this column holds rows back in any case."),
  ];
  if (purpose !== "none") {
    /** @type {Option[]} */
    const also = [["", "Not shown in the description"], ...terms("Also shown")];
    const choose = (/** @type {string} */ own) => send({ use: { purpose, term: own } });
    parts.push(chooser(`${id}-also`, `${name} is also shown as`, also, term, choose));
  }
  if (term && !is_automatic && filling.may_be_list) {
    const split = (/** @type {string} */ mark) => send({ separator: mark });
    parts.push(chooser(`${id}-split`, `Splitting of ${name}`, SEPARATORS, separator ?? "", split));
  }
  if (["creator", "contributor"].includes(term) && !is_automatic) {
    /** @type {Option[]} */
    const roles = [
      ["", "No role"],
      ...ROLES.map((own) => /** @type {Option} */ ([own, `Role: ${own}`])),
    ];
    parts.push(chooser(`${id}-role`, `Role of ${name}`, roles, role, (own) => send({ role: own })));
  }
  return parts;
}

export async function columnsView() {
  /**
   * @type {{ sources: { name: string, source: Source, columns: Column[],
   *   whole: Record<string, [number, string[]]> | null }[], records: number,
   *   elements: Filling[], labels: [string, string][] }}
   */
  const { sources, records, elements, labels } = await askPreview("fields");
  const ofSources = sources.flatMap(({ name, source, columns, whole }, at) => {
    const { entry, rows, served_as } = source;
    const ofColumn = (/** @type {Column} */ column, /** @type {number} */ position) => {
      const { filling, public_in } = column;
      const toValues = linkTo({ values: filling.name, entry: String(entry) }, "All values");
      toValues.ariaLabel = `All values of ${filling.name}`;
      const elsewhere = `A column of this name is public in ${public_in.join(" and in ")}.`;
      return [
        [prose("bdi", filling.name)],
        [make("div", {}, `${filling.filled} of ${rows}`), publicBadge(filling)],
        [...sampleValues(filling), filling.filled > 0 && !whole && make("small", {}, toValues)],
        [
          ...controlsOf(column, entry, `column-${at}-${position}`, labels),
          public_in.length > 0 && make("small", { class: "fix" }, elsewhere),
        ],
      ];
    };
    const ofPart = (/** @type {[string, [number, string[]]]} */ [path, [count, samples]]) => [
      [path],
      [String(count)],
      samples.map((text) => valueLine(text)),
    ];
    return [
      make("h3", {}, prose("bdi", name), `: ${counted(rows, "row")}`),
      whole && make("p", {}, `The XML is public as ${served_as.join(", ")}, with all these parts:`),
      whole && table(["Part", "Times", "Sample values"], Object.entries(whole).map(ofPart)),
      whole && make("p", {}, "These fields are derived from it:"),
      table(["Column", "Filled", "Sample values", "Use"], columns.map(ofColumn)),
    ];
  });
  const ofElements = elements.map((one) => [
    [labels.find(([term]) => term === one.name)?.[1] ?? one.name, make("small", {}, one.name)],
    [`${one.filled} of ${records}`],
    sampleValues(one),
    [one.partners.join(", ")],
  ]);
  return titled(
    "Columns",
    make("p", {}, "Check each column. A private one never leaves your computer."),
    ...ofSources,
    make(
      "details",
      { id: "elements" },
      make("summary", {}, `What harvesters get, in ${counted(records, "record")}`),
      table(["Element", "Filled", "Sample values", "From the columns"], ofElements),
    ),
    make("p", { class: "next" }, "Next: ", linkTo({ goal: "" }, "see what is missing"), "."),
  );
}
