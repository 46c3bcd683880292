// Buttons, lists and forms. Each has an id, by which it keeps the focus when its view is renewed.

import { make } from "../../../pipeline/render/page/script/dom.js";
import { go } from "../../../pipeline/render/page/script/main.js";
import { act, savedWithAll } from "./bar.js";

/**
 * @param {string} id
 * @param {string} label
 * @param {Parameters<typeof act>[0] | (() => unknown)} action
 * @param {boolean} [isPlain]
 */
export function button(id, label, action, isPlain) {
  const element = make("button", { type: "button", id, class: isPlain ? "plain" : false }, label);
  element.addEventListener("click", () => (typeof action === "function" ? action() : act(action)));
  return element;
}

/**
 * @param {string} id
 * @param {import("./ask.js").Part[]} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} onChange
 */
export function tickBox(id, label, isOn, onChange) {
  const box = make("input", { type: "checkbox", id, checked: isOn && "" });
  box.addEventListener("change", () => onChange(box.checked));
  return make("label", { class: "tick" }, box, make("span", {}, ...label));
}

/** @typedef {[value: string, label: string]} Choice */

/**
 * A list that acts on a choice. Arrow keys pass through every option, so they wait for Enter.
 * @param {string} id
 * @param {string} name For those who cannot see where it stands.
 * @param {Choice[]} choices
 * @param {string} current
 * @param {(value: string) => unknown} onChoice
 */
export function chooser(id, name, choices, current, onChoice) {
  const list = make("select", { id, "aria-label": name });
  const isListed = choices.some(([value]) => value === current);
  for (const [value, label] of isListed ? choices : [[current, current], ...choices]) {
    list.append(make("option", { value, selected: value === current && "" }, label));
  }
  const hint = make("small", { hidden: "" }, "Press Enter to choose this.");
  let isStepping = false;
  const choose = () => {
    hint.hidden = true;
    onChoice(list.value);
  };
  list.addEventListener("keydown", (event) => {
    isStepping = !["Enter", " ", "Tab"].includes(event.key) && !event.altKey;
    if (event.key !== "Enter" || hint.hidden) return;
    event.preventDefault();
    choose();
  });
  list.addEventListener("keyup", () => (isStepping = false));
  list.addEventListener("change", () => {
    if (isStepping) hint.hidden = list.value === current;
    else choose();
  });
  list.addEventListener("blur", () => {
    if (!hint.hidden) [list.value, hint.hidden] = [current, true];
  });
  return make("div", { class: "chooser" }, list, hint);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string} value
 * @param {string} [help]
 */
export function textBox(id, label, value, help) {
  const about = help ? `${id}-help` : false;
  const input = make("input", { id, value, dir: "auto", "aria-describedby": about });
  const hint = about && make("small", { id: about }, help);
  const field = make("div", { class: "field" }, make("label", { for: id }, label), hint, input);
  return { input, field };
}

/**
 * @param {string} id
 * @param {string} label Of its button.
 * @param {import("./ask.js").Part[]} parts
 * @param {() => unknown} onSubmit
 */
export function form(id, label, parts, onSubmit) {
  const element = make("form", {}, ...parts, make("button", { id }, label));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

/**
 * A form whose text also counts when Save is pressed.
 * @param {string} id
 * @param {string} label
 * @param {import("./ask.js").Part[]} parts
 * @param {() => ReturnType<typeof act>} send
 */
export function savedForm(id, label, parts, send) {
  const element = form(id, label, parts, send);
  savedWithAll.set(element, send);
  return element;
}

/**
 * Narrows the list on show.
 * @param {URLSearchParams} asked
 * @param {string} label
 */
export function findForm(asked, label) {
  const { input, field } = textBox("find", label, asked.get("find") ?? "");
  const element = form("find-it", "Find", [field], () => {
    const kept = [...asked].filter(([name]) => !["find", "page"].includes(name));
    go(`?${new URLSearchParams([...kept, ["find", input.value]])}`);
  });
  element.className = "in-line";
  return element;
}

/**
 * A form for settings that are one line of text each. It sends only those that were changed.
 * @param {string} label
 * @param {Record<string, string>} settings
 * @param {[key: string, label: string, help?: string][]} wanted
 */
export function settingsForm(label, settings, wanted) {
  const boxes = wanted.map(([key, name, help]) => ({
    key,
    ...textBox(`setting-${key}`, name, settings[key], help),
  }));
  const fields = boxes.map(({ field }) => field);
  return savedForm(`set-${wanted[0][0]}`, label, fields, () => {
    const changed = boxes.filter(({ key, input }) => input.value !== settings[key]);
    const texts = Object.fromEntries(changed.map(({ key, input }) => [key, input.value]));
    return act({ do: "set", texts });
  });
}
