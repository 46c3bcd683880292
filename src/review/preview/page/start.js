// The questions that init asks: ?start.

import { counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, saidList, titled } from "./ask.js";
import { act } from "./bar.js";
import { button, form, settingsForm, tickBox } from "./controls.js";
import { aimsControl } from "./goal.js";

/**
 * @typedef {{ id: string, question: string, ticks: boolean, stops_build: boolean,
 *   answers: { id: string, answer: string }[], proposed: number | null }} Asking
 */

/**
 * The ticks that are set and not yet sent. A view is renewed whenever a file is saved.
 * @type {Map<string, Set<string>>}
 */
const waiting = new Map();

/** @param {Asking} asking */
function ticksForm({ id: question, answers }) {
  const ticked = waiting.get(question) ?? new Set();
  waiting.set(question, ticked);
  const boxes = answers.map(({ id, answer }) =>
    tickBox(`tick-${question}-${id}`, [answer], ticked.has(id), (isOn) =>
      isOn ? ticked.add(id) : ticked.delete(id),
    ),
  );
  const tickAll = () => {
    for (const { id } of answers) ticked.add(id);
    for (const box of boxes) box.getElementsByTagName("input")[0].checked = true;
  };
  const all = button(`all-${question}`, "Tick all", tickAll, true);
  return form(`answer-${question}`, "Publish what is ticked", [...boxes, all], () => {
    const chosen = answers.map(({ id }) => id).filter((id) => ticked.has(id));
    waiting.delete(question);
    act({ do: "answer", question, answer: chosen.join(",") || "none" });
  });
}

/** @param {Asking} asking */
function answerButtons({ id: question, answers, proposed }) {
  return answers.map(({ id, answer }, at) =>
    button(
      `answer-${question}-${id}`,
      at === proposed ? `${answer} (proposed)` : answer,
      { do: "answer", question, answer: id },
      at !== proposed,
    ),
  );
}

/** @param {Asking} asking */
export function questionBox(asking) {
  const controls = asking.ticks ? [ticksForm(asking)] : answerButtons(asking);
  const legend = make("legend", {}, asking.question);
  return make("fieldset", { class: "box answers" }, legend, ...controls);
}

export async function startView() {
  /**
   * @type {[{ settings: Record<string, string>, questions: Asking[], records: number,
   *   errors: import("./ask.js").Said[], notes: import("./ask.js").Said[], is_unsaved: boolean,
   *   empty_folder: string | null },
   *   { goals: import("./goal.js").Goal[] }]}
   */
  const [{ settings, questions, errors, notes, records, is_unsaved, empty_folder }, { goals }] =
    await Promise.all([askPreview("start"), askPreview("goal")]);
  if (empty_folder) {
    const what =
      "Put your catalogue there, as an Excel or CSV file, with your folder of scans beside it. " +
      "This page follows by itself.";
    const where = make("p", {}, "There are no records in ", make("code", {}, empty_folder), ".");
    return titled("Start", where, make("p", {}, what), notes.length > 0 && saidList(notes));
  }
  const found = errors.length ? "" : `Your files give ${counted(records, "record")}. `;
  const saving = is_unsaved
    ? "Try what you like: nothing is written until you choose Save, at the foot of the page."
    : "Each change is saved in oai-static.yaml at once, and can be undone.";
  const hasMistakes = errors.length > 0 && !questions.some(({ stops_build }) => stops_build);
  return titled(
    "Start",
    make("p", {}, `${found}${saving} Your own files are never changed.`),
    questions.length > 0 && make("h3", {}, "Only you can decide this"),
    ...questions.map(questionBox),
    hasMistakes && make("h3", {}, "What stops a publish"),
    hasMistakes && saidList(errors),
    make("h3", {}, "Your archive"),
    settingsForm("Use these details", settings, [
      ["name", "Name"],
      [
        "base_url",
        "Address for harvesters",
        "Where you will publish. Its host becomes a part of every record's identifier, for good.",
      ],
      [
        "identifier",
        "Name in identifiers",
        "Leave this empty, unless you have moved: then give the host of your first address.",
      ],
      ["admin_email", "E-mail address for their questions", "It will be public."],
      ["description", "A sentence about the collection", "You can leave this empty."],
      ["website", "Your own website", "The catalogue links to it. You can leave this empty."],
      ["logo", "Logo", "The name of a PNG or JPEG file beside your sheet, if you have one."],
      ["colour", "Colour", "Such as #8a1c1c, if you have one."],
    ]),
    aimsControl(goals),
    notes.length > 0 && make("h3", {}, "Decided for you"),
    notes.length > 0 && saidList(notes),
    make("p", { class: "next" }, "Next: ", linkTo({ fields: "" }, "check what is public"), "."),
  );
}
