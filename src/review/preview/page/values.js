// One column's distinct values, each with its standard form: ?values=COLUMN&entry=NUMBER.

import { counted, linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { pager } from "../../../pipeline/render/page/script/pager.js";
import { ENGLISH, askPreview, table, titled, valueLine } from "./ask.js";
import { act } from "./bar.js";
import { button, chooser, findForm, form } from "./controls.js";
import { askForPage } from "./problems.js";

/**
 * As in views/values.rs and init/holdings.rs.
 * @typedef {{ typed: string, count: number, form: string | null, published: string[],
 *   statement: string | null }} Distinct
 * @typedef {{ name: string, file: string, sheet: string | null, columns: string[] }} Listing
 * @typedef {(change: Record<string, unknown>) => unknown} Send
 */

/**
 * @param {Distinct} value
 * @param {string} id
 * @param {string[]} choices
 * @param {Send} send
 * @returns {import("./ask.js").Part[]}
 */
function formControls({ typed, form: standard, statement }, id, choices, send) {
  if (statement !== null && standard === null) {
    /** @type {import("./controls.js").Choice[]} */
    const all = [["", "No statement"]];
    for (const text of choices) all.push([text, text]);
    const choose = (/** @type {string} */ own) =>
      act({ do: "wording", text: typed, statement: own });
    return [chooser(id, `Statement for ${typed}`, all, statement, choose)];
  }
  const use = (/** @type {string | null} */ own) => send({ standard: { typed, form: own } });
  const name = `Standard form of ${typed}`;
  const input = make("input", { id, value: standard ?? "", list: "choices", "aria-label": name });
  const other =
    standard === null
      ? button(`${id}-other`, "Leave out", () => use(""), true)
      : button(`${id}-other`, "As typed", () => use(null), true);
  const element = form(`${id}-use`, "Use", [input], () => use(input.value.trim() || null));
  element.className = "in-line";
  element.append(other);
  return [element];
}

/**
 * @param {Listing[]} tables
 * @param {Send} send
 */
function lookUpForm(tables, send) {
  /** @type {(id: string, label: string, list: HTMLElement) => HTMLElement} */
  const labelled = (id, label, list) =>
    make("div", { class: "field" }, make("label", { for: id }, label), Object.assign(list, { id }));
  const options = (/** @type {string[]} */ names) => names.map((name) => new Option(name, name));
  const [which, key, value] = [0, 1, 2].map(() => make("select", {}));
  const showColumns = () => {
    for (const list of [key, value]) {
      list.replaceChildren(...options(tables[which.selectedIndex]?.columns ?? []));
    }
  };
  which.append(...options(tables.map(({ name }) => name)));
  which.addEventListener("change", showColumns);
  showColumns();
  const parts = [
    labelled("look-in", "Table", which),
    labelled("look-for", "Its column with these codes", key),
    labelled("look-up", "Its column to publish", value),
  ];
  return form("look-up-use", "Look them up", parts, () => {
    const { file, sheet } = tables[which.selectedIndex];
    send({ look_up: { file, sheet, key: key.value, value: value.value } });
  });
}

/**
 * @param {string[] | null} lookUp Its file, its key and its value.
 * @param {Send} send
 */
function lookUpControl(lookUp, send) {
  if (lookUp) {
    const [file, key, value] = lookUp;
    const said = `Each is looked up under “${key}” in ${file}, and “${value}” is published. `;
    return make(
      "p",
      {},
      said,
      button("look-up-end", "Stop", () => send({ look_up: null }), true),
    );
  }
  const summary = make("summary", {}, "These are codes, which another table explains");
  const fold = make("details", {}, summary);
  // Finding the tables reads every one of them.
  const fill = async () => fold.append(lookUpForm(await askPreview("tables"), send));
  fold.addEventListener("toggle", fill, { once: true });
  return fold;
}

/** @param {URLSearchParams} asked */
export async function valuesView(asked) {
  /**
   * @type {{ total: number, entries: Distinct[], label: string | null, choices: string[],
   *   look_up: string[] | null } | null}
   */
  const list = await askForPage("values", asked);
  if (!list) return titled("No such column");
  const [name, number] = [asked.get("values") ?? "", parseInt(asked.get("entry") ?? "")];
  /** @type {Send} */
  const send = (change) =>
    act({ do: "column", entry: isNaN(number) ? null : number, name, change });
  const { total, entries, label, choices, look_up } = list;
  const rows = entries.map((value, at) => [
    [prose("bdi", value.typed), make("small", {}, counted(value.count, "row"))],
    value.published.map((text) => valueLine(text)),
    label ? formControls(value, `value-${at}`, choices, send) : [],
  ]);
  const { position, above, below } = pager(asked, total, ENGLISH);
  const use = label
    ? `It is public as “${label}”. A standard form is published in the place of what is typed. `
    : "This column is not public. ";
  return titled(
    `Values of ${name}`,
    make("p", {}, use, linkTo({ fields: "" }, "All columns")),
    label && lookUpControl(look_up, send),
    findForm(asked, "Find a value"),
    make("p", { class: "count" }, counted(total, "value"), position),
    above,
    table(["As typed", "Published as", "Standard form"], rows),
    below,
    make("datalist", { id: "choices" }, ...choices.map((value) => make("option", { value }))),
  );
}
