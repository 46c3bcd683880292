// The bar that stays in sight: it follows the sources, sends actions, and says what they did.

import { byId, counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { renew } from "../../../pipeline/render/page/script/main.js";
import { EXTRAS, saidList } from "./ask.js";

/**
 * As in views/mod.rs and actions/effect.rs.
 * @typedef {{ version: string, basis: string, page: string | null, has_good_state: boolean,
 *   is_unsaved: boolean, last_said: string | null, questions: number, count: number,
 *   errors: import("./ask.js").Said[] }} Status
 * @typedef {{ said?: string, effect?: string, lines?: string[],
 *   refused?: import("./ask.js").Said[] }} Outcome
 */

const PAUSE = 400;
const mistakes = make("div", { id: "mistakes", role: "alert" });
const outcomeLine = make("div", { id: "outcome", role: "status" });
const undoButton = make("button", { type: "button", id: "undo", class: "plain" }, "Undo");
const saveButton = make("button", { type: "button", id: "save" }, "Save");
const unsavedNote = make("p", {}, "Not saved yet.");

/** What the view on show was made from. */
const seen = { version: byId("note").textContent, basis: "" };
/** Actions and looks at the status take turns, so that each starts from the last one's result. */
let turns = Promise.resolve();

/**
 * Changes the message only if it differs, so that it is not read out again.
 * @param {import("./ask.js").Part[]} parts
 */
function showMistakes(...parts) {
  const message = make("div", { tabindex: "0" }, ...parts);
  if (message.textContent === mistakes.textContent) return;
  mistakes.replaceChildren(...(message.textContent ? [message] : []));
}

/** @param {Status} status */
function showStatus({ count, errors, questions, has_good_state, is_unsaved, last_said }) {
  const shown = has_good_state ? " What you see is the last good state." : "";
  const toStart = linkTo({ start: "" }, questions ? "Answer under Start" : "More under Start");
  if (questions) {
    showMistakes(make("p", {}, `${counted(questions, "question")} to answer.${shown} `, toStart));
  } else if (count) {
    const heading = make("p", {}, `${counted(count, "mistake")}.${shown} `, toStart);
    showMistakes(heading, saidList(errors));
  } else {
    showMistakes();
  }
  const hadFocus = document.activeElement;
  [undoButton.hidden, undoButton.title] = [!last_said, `Undo: ${last_said}`];
  [saveButton.hidden, unsavedNote.hidden] = [!is_unsaved, !is_unsaved];
  if (hadFocus instanceof HTMLElement && hadFocus.hidden) outcomeLine.focus();
}

async function catchUp() {
  /** @type {Status} */
  const status = await (await fetch(`${EXTRAS}status`)).json();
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
    showMistakes(make("p", {}, "The preview has stopped. Start it again to go on."));
  });
  return turns;
}

/** @param {Outcome} outcome */
function showOutcome({ said, effect, lines, refused }) {
  outcomeLine.classList.toggle("refused", Boolean(refused));
  if (refused) return outcomeLine.replaceChildren("Nothing was changed:", saidList(refused));
  outcomeLine.replaceChildren(make("strong", {}, said), ` ${effect} `);
  if (!lines?.length) return;
  const change = make("pre", { tabindex: "0" }, lines.join("\n"));
  outcomeLine.append(make("details", {}, make("summary", {}, "Lines changed"), change));
}

/**
 * Has the server change the configuration. actions/mod.rs has the kinds.
 * @param {{ do: string } & Record<string, unknown>} action
 */
export function act(action) {
  outcomeLine.replaceChildren("Working…");
  outcomeLine.setAttribute("aria-busy", "true");
  return inTurn(async () => {
    const response = await fetch(`${EXTRAS}act`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      // Under the page's own policy, a browser may leave out the origin that the server asks for.
      referrerPolicy: "same-origin",
      body: JSON.stringify({ basis: seen.basis, ...action }),
    });
    const failure = async () => [{ place: null, cause: await response.text(), fix: "" }];
    const outcome = response.ok ? await response.json() : { refused: await failure() };
    await catchUp();
    showOutcome(outcome);
    outcomeLine.removeAttribute("aria-busy");
  });
}

export async function startBar() {
  const buttons = make("div", { class: "buttons" }, unsavedNote, saveButton, undoButton);
  [undoButton.hidden, saveButton.hidden, unsavedNote.hidden] = [true, true, true];
  outcomeLine.tabIndex = -1;
  const bar = make(
    "aside",
    { id: "bar", lang: "en", "aria-label": "Changes" },
    mistakes,
    outcomeLine,
    buttons,
  );
  document.body.append(bar);
  undoButton.addEventListener("click", () => act({ do: "undo" }));
  saveButton.addEventListener("click", () => act({ do: "save" }));
  for (;;) {
    await inTurn(catchUp);
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
}
