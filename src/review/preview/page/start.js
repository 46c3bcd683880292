// The questions that init asks: ?start.

import { counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, saidList, titled } from "./ask.js";
import { button, settingsForm } from "./controls.js";
import { aimsControl } from "./goal.js";

/**
 * @typedef {{ question: string, answers: { answer: string }[], proposed: number | null }} Asking
 */

/**
 * @param {Asking} asking
 * @param {number} number
 */
function questionBox({ question, answers, proposed }, number) {
  const buttons = answers.map(({ answer }, at) =>
    button(
      `answer-${number}-${at}`,
      at === proposed ? `${answer} (proposed)` : answer,
      { do: "answer", question, answer },
      at !== proposed,
    ),
  );
  return make("fieldset", { class: "box answers" }, make("legend", {}, question), ...buttons);
}

export async function startView() {
  /**
   * @type {[{ settings: Record<string, string>, questions: Asking[], records: number,
   *   errors: import("./ask.js").Said[], notes: import("./ask.js").Said[], is_unsaved: boolean },
   *   { goals: import("./goal.js").Goal[] }]}
   */
  const [{ settings, questions, errors, notes, records, is_unsaved }, { goals }] =
    await Promise.all([askPreview("start"), askPreview("goal")]);
  const found = errors.length ? "" : `Your files give ${counted(records, "record")}. `;
  const saving = is_unsaved
    ? "Try what you like: nothing is written until you choose Save, at the foot of the page."
    : "Each change is saved in oai-static.yaml at once, and can be undone.";
  const hasMistakes = errors.length > 0 && questions.length === 0;
  return titled(
    "Start",
    make("p", {}, `${found}${saving} Your own files are never changed.`),
    questions.length > 0 && make("h3", {}, "Only you can decide this"),
    ...questions.map(questionBox),
    hasMistakes && make("h3", {}, "What stops a build"),
    hasMistakes && saidList(errors),
    make("h3", {}, "Your archive"),
    settingsForm("Use these details", settings, [
      ["name", "Name"],
      [
        "base_url",
        "Address for harvesters",
        "Where you will publish. Its host becomes a part of every record's identifier, for good.",
      ],
      ["admin_email", "E-mail address for their questions", "It will be public."],
      ["description", "A sentence about the collection", "You can leave this empty."],
    ]),
    aimsControl(goals),
    make("h3", {}, "New or renamed files"),
    make("p", {}, "After you add or rename a file or a column, let the preview take it in."),
    button("complete", "Look for new files and columns", { do: "complete" }, true),
    notes.length > 0 && make("h3", {}, "Decided for you"),
    notes.length > 0 && saidList(notes),
    make("p", { class: "next" }, "Next: ", linkTo({ fields: "" }, "check what is public"), "."),
  );
}
