// What holds for all records that do not say it themselves: ?defaults.

import { counted, isWebAddress, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, saidList, titled } from "./ask.js";
import { act } from "./bar.js";
import { button, chooser, savedForm, settingsForm, textBox } from "./controls.js";

/**
 * As in views/defaults.rs.
 * @typedef {{ gap: string, answer: string | null, choices: string[], columns: string[],
 *   links: string[] | null }} Gap
 * @typedef {{ control: Gap, lacking: number | null, own: [number | null, string][] | null }} Filled
 */

/** @type {Record<string, [name: string, help: string]>} */
const GAP_WORDS = {
  rights: ["Rights", "Choose only what is true. If you do not know, say that it is not evaluated."],
  type: ["Kind of thing", ""],
  language: ["Language of the items", ""],
  "text-language": ["Language of your descriptions", "Europeana ranks records higher with it."],
  "item-url": [
    "Link to each item's page",
    "Like https://example.org/items/{id}. Without one, a record links to its own page in the feed.",
  ],
  "file-url": [
    "Link to each item's picture or file",
    "Like https://example.org/scans/{file}, where {file} stands for the column of file names.",
  ],
  access: ["Who may see the items", "OpenAIRE asks for this."],
  "europeana-rights": [
    "Rights for Europeana",
    "Europeana takes only some statements. This one is added where a record has another.",
  ],
};
const LANGUAGE_CODES =
  "ar bg ca cs cy da de el en es et eu fa fi fr ga he hi hr hu id is it ja ko la lt lv mt nl no " +
  "pl pt ro ru sk sl sr sv tr uk vi yi zh";
const TRIAL_PAUSE = 350;

/** @returns {import("./controls.js").Choice[]} */
function languageChoices() {
  const names = new Intl.DisplayNames("en", { type: "language" });
  /** @type {import("./controls.js").Choice[]} */
  const all = LANGUAGE_CODES.split(" ").map((code) => [code, names.of(code) ?? code]);
  return all.sort((one, other) => one[1].localeCompare(other[1]));
}

/**
 * @param {string} heading
 * @param {string[]} links
 */
function linkList(heading, links) {
  const lines = links.map((link) => {
    const anchor = make("a", { href: link, target: "_blank", rel: "noreferrer" }, link);
    return make("li", {}, isWebAddress(link) ? anchor : `${link} (no web address)`);
  });
  return make("div", {}, links.length ? heading : "No record has one.", make("ul", {}, ...lines));
}

/**
 * A template, whose first results are shown while it is typed.
 * @param {Gap} control
 * @param {string} id
 */
function templateForm({ gap, answer, columns, links }, id) {
  const [name, help] = GAP_WORDS[gap];
  const { input, field } = textBox(id, name, answer ?? "", help);
  const results = make("div", { class: "results", "aria-live": "polite" });
  results.append(linkList("The first links:", links ?? []));
  const tryOut = async () => {
    const text = input.value;
    const tried = text.trim() && (await askPreview("try", { gap, text }));
    if (!tried || text !== input.value) return;
    results.replaceChildren(
      tried.refused ? saidList(tried.refused) : linkList("This would give:", tried.links),
    );
  };
  let timer = 0;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(tryOut, TRIAL_PAUSE);
  });
  /** @type {import("./controls.js").Choice[]} */
  const names = ["id", ...columns.filter((own) => own !== "id")].map((own) => [own, own]);
  const inserter = chooser(
    `${id}-insert`,
    `Put a column into: ${name}`,
    [["", "Put in a column…"], ...names],
    "",
    (column) => {
      input.setRangeText(`{${column}}`, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
      for (const list of inserter.querySelectorAll("select")) list.value = "";
      input.focus();
      tryOut();
    },
  );
  return savedForm(`${id}-use`, "Use this address", [field, inserter, results], () =>
    act({ do: "fill", gap, text: input.value }),
  );
}

/**
 * @param {Gap} control
 * @param {string} id
 */
export function gapControl(control, id) {
  const { gap, answer, choices, links } = control;
  if (links) return templateForm(control, id);
  const [name, help] = GAP_WORDS[gap];
  /** @type {import("./controls.js").Choice[]} */
  const all = [["", "Not set"]];
  for (const text of choices) all.push([text, text]);
  if (gap.endsWith("language")) all.push(...languageChoices());
  return make(
    "div",
    { class: "field" },
    make("label", { for: id }, name),
    help && make("small", {}, help),
    chooser(id, name, all, answer ?? "", (text) => act({ do: "fill", gap, text })),
  );
}

/** @param {Filled} filled */
function gapBox({ control, lacking, own }) {
  const id = `default-${control.gap}`;
  const replacers = (control.answer ? (own ?? []) : []).map(([entry, name], at) => {
    const change = { use: { purpose: "none", term: "" } };
    const label = `Use it in place of “${name}”`;
    return button(`${id}-all-${at}`, label, { do: "column", entry, name, change }, true);
  });
  const names = [...new Set(own?.map(([, name]) => `“${name}”`))].join(", ");
  return make(
    "div",
    { class: "box" },
    gapControl(control, id),
    Boolean(lacking) && make("p", {}, `Without one: ${counted(lacking ?? 0, "record")}.`),
    names && make("p", {}, "A record with a value in ", prose("bdi", names), " keeps its own."),
    replacers.length > 0 && make("div", { class: "buttons" }, ...replacers),
  );
}

export async function defaultsView() {
  /** @type {{ gaps: Filled[], settings: Record<string, string> }} */
  const { gaps, settings } = await askPreview("defaults");
  const institution = settingsForm("Use this name", settings, [
    ["institution", "Holding institution", "If this is empty, it is the archive's name."],
  ]);
  return titled(
    "For all records",
    make("p", {}, "What you choose here goes to each record whose own cell is empty or missing."),
    ...gaps.map(gapBox),
    make("div", { class: "box" }, institution),
  );
}
