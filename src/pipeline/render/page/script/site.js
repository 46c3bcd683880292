// What the build says of the site, and how its files are fetched.

import { byId } from "./dom.js";

/**
 * @type {{ name: string, baseUrl: string, identifierStart: string, staticRepository: string | null,
 *   files: Record<"catalogue" | "cards" | "words", string> }}
 */
export const site = JSON.parse(byId("site").textContent ?? "");

/** The host has no such thing. Trying again would not help. */
export class Absent extends Error {}

/**
 * @typedef {{ identifier: string, title: string, lang: string, byline: string }} Card
 * @typedef {{ set: string, words: string, start: number, end: number }} Selection
 * @typedef {{ total: number, cards: Card[] }} Listing
 * @typedef {{ title: string, content: import("./dom.js").Child[] }} View
 */

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/**
 * Fetches an address once, and parses its text.
 * @template T
 * @param {string} address
 * @param {(text: string) => T} parse
 * @returns {Promise<T>}
 */
export function load(address, parse) {
  const download = async () => {
    const response = await fetch(address, { cache: "no-cache" });
    if ([403, 404].includes(response.status)) throw new Absent("A file is missing on the server.");
    if (!response.ok) throw new Error(`The server answered with HTTP ${response.status}.`);
    return parse(await response.text());
  };
  const loading = fetched.get(address) ?? download();
  fetched.set(address, loading);
  return loading;
}

/** After a failure or a new build, so that files of two builds are never mixed for long. */
export function forget() {
  fetched.clear();
}

/** The links to the sets, which also tell their names and sizes. */
export function setLinks() {
  return [
    .../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("[data-set]")),
  ];
}

/** @param {string} spec Empty for all records. */
export function setNamed(spec) {
  const link = setLinks().find((link) => link.dataset.set === spec);
  return link && { name: link.textContent ?? spec, count: Number(link.dataset.count) };
}
