// Makes elements. A record's text only ever becomes a text node.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | false>} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * By most of its letters, since an Arabic title may well begin with a Latin word.
 * @param {string} text
 */
export function direction(text) {
  const letters = text.replace(/\P{L}/gu, "");
  return 2 * (letters.match(RIGHT_TO_LEFT) ?? []).length > letters.length ? "rtl" : "ltr";
}

/**
 * An element for somebody's words, in their language and direction.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 * @param {string | null} [lang]
 */
export function prose(tag, text, lang) {
  return make(tag, { dir: direction(text), lang: lang || false }, text);
}

/** @param {string} text */
export function isWebAddress(text) {
  return /^https?:\/\/[^\s/]\S*$/i.test(text);
}

/**
 * A link to another view.
 * @param {Record<string, string> | URLSearchParams} asked
 * @param {Child[]} children
 */
export function linkTo(asked, ...children) {
  return make("a", { href: `?${new URLSearchParams(asked)}` }, ...children);
}

/**
 * Whatever has the same step in the next view gets the focus there.
 * @template {HTMLElement} Control
 * @param {string} step
 * @param {Control} control
 */
export function asStep(step, control) {
  control.dataset.step = step;
  return control;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
