// How many records each aggregator would accept (?goal), and those that it refuses for one cause
// (?refused=CAUSE&by=AGGREGATOR).

import { counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, entryList, fixLine, titled } from "./ask.js";
import { act } from "./bar.js";
import { button, tickBox } from "./controls.js";
import { gapControl } from "./defaults.js";
import { askForPage, groupList, pagedEntries } from "./problems.js";

/**
 * As in views/goal.rs.
 * @typedef {{ what: string, said: import("./ask.js").Said,
 *   label: string | null, count: number,
 *   control: import("./defaults.js").Gap | null, first: import("./ask.js").Entry[] }} Cause
 * @typedef {{ accepted: number, total: number, causes: Cause[], tiers: string | null,
 *   unchecked_links: number, advice: import("./problems.js").Group[] }} Outlook
 * @typedef {{ aggregator: string, name: string, outlook: Outlook | null }} Goal
 */

/** @param {Goal[]} goals */
export function aimsControl(goals) {
  const boxes = goals.map(({ aggregator, name, outlook }) =>
    tickBox(`aim-${aggregator}`, [name], Boolean(outlook), (is_on) =>
      act({ do: "aim", aggregator, is_on }),
    ),
  );
  const legend = make("legend", {}, "Who is to harvest your records?");
  return make("fieldset", { class: "box aims" }, legend, ...boxes);
}

/**
 * @param {Cause} cause
 * @param {string} aggregator
 */
function causeBox({ what, said, label, count, control, first }, aggregator) {
  const toColumns = linkTo({ fields: "" }, "Columns");
  const byColumn = label && [`If a column has it, make that “${label}” under `, toColumns, "."];
  const hasColumn = first.some((entry) => entry.remark);
  const all = linkTo({ refused: what, by: aggregator }, `All ${counted(count, "record")}`);
  const rows = [entryList(first), count > first.length && make("p", {}, all)];
  const id = `${aggregator}-${what.replace(/\W+/g, "-")}`;
  // The names of the standards' elements are for those who write the configuration by hand.
  const heading = `${counted(count, "record")}: ${what.replace(/ \([^)]*\)/g, "")}`;
  return make(
    "section",
    { class: "box" },
    make("h4", {}, heading),
    control && gapControl(control, id),
    !control && (!label || hasColumn) && fixLine(said),
    hasColumn && make("p", {}, `${control ? "Or mend" : "Mend"} these cells in your sheet.`),
    !hasColumn && byColumn && make("p", {}, ...byColumn),
    ...(control
      ? [make("details", { id: `${id}-rows` }, make("summary", {}, "Which records"), ...rows)]
      : rows),
  );
}

/** @param {Goal} goal */
function outlookSection({ aggregator, name, outlook }) {
  if (!outlook) return null;
  const { accepted, total, causes, advice, tiers } = outlook;
  const verdict = `${name}: ${accepted} of ${total} accepted`;
  const summary = make("summary", {}, `Advice for ${name} (${advice.length})`);
  return make(
    "section",
    {},
    make("h3", { class: "verdict" }, verdict),
    make("progress", { value: String(accepted), max: String(total || 1), "aria-label": verdict }),
    tiers && make("p", { class: "quiet" }, tiers),
    ...causes.map((cause) => causeBox(cause, aggregator)),
    advice.length > 0 &&
      make("details", { id: `${aggregator}-advice` }, summary, groupList(advice, aggregator)),
  );
}

/** @param {Goal[]} goals */
function linksControl(goals) {
  const unchecked = goals.find(({ outlook }) => outlook)?.outlook?.unchecked_links;
  if (unchecked === undefined) return null;
  const said = unchecked
    ? `Not checked: ${counted(unchecked, "link")} to other sites. These figures take them to work. `
    : "No link to another site is unchecked. ";
  return make("p", {}, said, button("check-links", "Check the links", { do: "check_links" }, true));
}

export async function goalView() {
  /** @type {{ goals: Goal[], is_good: boolean }} */
  const { goals, is_good } = await askPreview("goal");
  const toStart = linkTo({ start: "" }, "Start");
  return titled(
    "Goal",
    aimsControl(goals),
    ...(is_good
      ? [linksControl(goals), ...goals.map(outlookSection)]
      : [make("p", {}, "Records are judged once nothing is open under ", toStart, ".")]),
    make("p", { class: "next" }, "Next: ", linkTo({ publish: "" }, "get ready to publish"), "."),
  );
}

/** @param {URLSearchParams} asked */
export async function refusedView(asked) {
  const list = (await askForPage("refused", asked)) ?? { total: 0, entries: [] };
  const parts = pagedEntries(asked, list, counted(list.total, "record"));
  return titled(`Refused: ${asked.get("refused")}`, ...parts);
}
