// The bar that stays in sight: it follows the sources, sends actions, and says what they did.

import { byId, counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { renew } from "../../../pipeline/render/page/script/main.js";
import { saidList } from "./ask.js";
import { extra } from "./secret.js";

/**
 * As in views/mod.rs, job.rs and actions/effect.rs.
 * @typedef {{ name: string, done: number, total: number, announced: string[] }} Stage
 * @typedef {{ version: string, basis: string, page: string | null, has_good_state: boolean,
 *   is_unsaved: boolean, steps: [number, string][], questions: number, count: number,
 *   errors: import("./ask.js").Said[], stage: Stage | null }} Status
 * @typedef {{ said?: string, effect?: string, lines?: string[], step?: number | null,
 *   refused?: import("./ask.js").Said[] }} Outcome
 */

const PAUSE = 400;
const mistakes = make("div", { id: "mistakes", role: "alert" });
const outcomeLine = make("div", { id: "outcome", role: "status" });
const stageLine = make("div", { id: "stage" });
const undoButton = make("button", { type: "button", id: "undo", class: "plain" }, "Undo");
const undoNote = make("small", { id: "undo-note" });
const saveButton = make("button", { type: "button", id: "save" }, "Save");
const unsavedNote = make("p", {}, "Not saved yet.");

/** What the view on show was made from. */
const seen = { version: byId("note").textContent, basis: "" };
/** This tab's own changes, the one that its outcome tells of, and the one that Undo stands for. */
const undoing = { own: new Set(), told: 0, step: 0 };
/** Actions and looks at the status take turns, so that each starts from the last one's result. */
let turns = Promise.resolve();

/**
 * For each form whose text Save must not leave behind, what sends it.
 * @type {WeakMap<HTMLFormElement, () => Promise<Outcome>>}
 */
export const savedWithAll = new WeakMap();

/**
 * Changes the message only if it differs, so that it is not read out again.
 * @param {import("./ask.js").Part[]} parts
 */
function showMistakes(...parts) {
  const message = make("div", { tabindex: "0" }, ...parts);
  if (message.textContent === mistakes.textContent) return;
  mistakes.replaceChildren(...(message.textContent ? [message] : []));
}

/** @param {Stage | null} stage */
function showStage(stage) {
  if (!stage) return stageLine.replaceChildren();
  const { name, done, total, announced } = stage;
  const value = total > 0 && String(done / total);
  const bar = make("progress", { value, "aria-label": "Publishing" });
  stageLine.replaceChildren(make("strong", {}, `${name}…`), ` ${announced.join(" ")}`, bar);
}

/** @param {Status} status */
function showStatus({ count, errors, questions, has_good_state, is_unsaved, steps, stage }) {
  const shown = has_good_state ? " What you see is the last good state." : "";
  if (questions) {
    const toStart = linkTo({ start: "" }, "Answer under Start");
    showMistakes(make("p", {}, `${counted(questions, "question")} to answer.${shown} `, toStart));
  } else if (count) {
    const more = linkTo({ problems: "" }, "More under Problems");
    showMistakes(make("p", {}, `${counted(count, "mistake")}.${shown} `, more), saidList(errors));
  } else {
    showMistakes();
  }
  showStage(stage);
  const hadFocus = document.activeElement;
  const [step, said] = steps.findLast(([one]) => undoing.own.has(one)) ?? steps.at(-1) ?? [0, ""];
  [undoing.step, undoButton.hidden] = [step, !step];
  undoNote.textContent = step && step !== undoing.told ? `Undo takes back: ${said}` : "";
  [saveButton.hidden, unsavedNote.hidden] = [!is_unsaved, !is_unsaved];
  if (hadFocus instanceof HTMLElement && hadFocus.hidden) outcomeLine.focus();
}

async function catchUp() {
  const response = await fetch(extra("status"));
  byId("locked").hidden = response.ok;
  document.body.classList.toggle("locked", !response.ok);
  if (!response.ok) return;
  /** @type {Status} */
  const status = await response.json();
  if (status.page && status.page !== location.pathname) {
    return location.replace(status.page + location.search);
  }
  if (status.version !== seen.version) await renew();
  Object.assign(seen, { version: status.version, basis: status.basis });
  showStatus(status);
}

/** @param {() => Promise<void>} work */
function inTurn(work) {
  turns = turns.then(work).catch(() => {
    const lost = saveButton.hidden || undoButton.hidden ? "" : " Your choices were not saved.";
    showMistakes(make("p", {}, `The preview has stopped.${lost} Start it again to go on.`));
  });
  return turns;
}

/** @param {Outcome} outcome */
function showOutcome({ said, effect, lines, refused }) {
  outcomeLine.classList.toggle("refused", Boolean(refused));
  if (refused) return outcomeLine.replaceChildren("Nothing was changed:", saidList(refused));
  if (!said) return outcomeLine.replaceChildren();
  outcomeLine.replaceChildren(make("strong", {}, said), ` ${effect} `);
  if (!lines?.length) return;
  const change = make("pre", { tabindex: "0" }, lines.join("\n"));
  outcomeLine.append(make("details", {}, make("summary", {}, "Lines changed"), change));
}

/**
 * Has the server change the configuration, or publish. actions/action.rs has the kinds.
 * @param {{ do: string } & Record<string, unknown>} action
 * @returns {Promise<Outcome>}
 */
export async function act(action) {
  outcomeLine.replaceChildren("Working…");
  outcomeLine.setAttribute("aria-busy", "true");
  /** @type {Outcome} */
  let outcome = { refused: [] };
  await inTurn(async () => {
    const response = await fetch(extra("act"), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      // Under the page's own policy, a browser may leave out the origin that the server asks for.
      referrerPolicy: "same-origin",
      body: JSON.stringify({ basis: seen.basis, ...action }),
    });
    const failure = async () => [{ place: null, cause: await response.text(), fix: "" }];
    outcome = response.ok ? await response.json() : { refused: await failure() };
    undoing.own.add((undoing.told = outcome.step ?? 0));
    if (action.do === "undo" && outcome.refused) undoing.own.clear();
    await catchUp();
    showOutcome(outcome);
    outcomeLine.removeAttribute("aria-busy");
  });
  return outcome;
}

async function saveAll() {
  const isTypedIn = (/** @type {HTMLFormElement} */ form) =>
    [...form.querySelectorAll("input")].some((one) => one.value !== one.defaultValue);
  for (const send of [...document.forms].filter(isTypedIn).map((form) => savedWithAll.get(form))) {
    if ((await send?.())?.refused) return;
  }
  await act({ do: "save" });
}

export async function startBar() {
  const buttons = make("div", { class: "buttons" }, unsavedNote, saveButton, undoNote, undoButton);
  [undoButton.hidden, saveButton.hidden, unsavedNote.hidden] = [true, true, true];
  outcomeLine.tabIndex = -1;
  const parts = [mistakes, stageLine, outcomeLine, buttons];
  document.body.append(make("aside", { id: "bar", lang: "en", "aria-label": "Changes" }, ...parts));
  undoButton.addEventListener("click", () => act({ do: "undo", step: undoing.step }));
  saveButton.addEventListener("click", saveAll);
  for (;;) {
    await inTurn(catchUp);
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
}
