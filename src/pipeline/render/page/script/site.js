// What the build says of the site, and how its files are fetched.

import { byId } from "./dom.js";

/**
 * As in mod.rs and language.rs.
 * @typedef {object} Site
 * @property {string} release
 * @property {string} name
 * @property {string} baseUrl
 * @property {boolean} isBesideEndpoint
 * @property {string} identifierStart
 * @property {Record<"catalogue" | "blocks" | "cards" | "words" | "values", string>} files
 * @property {string} language
 * @property {Record<string, string>} words
 * @property {{ plainLetters: Record<string, string>, spellings: Record<string, string>,
 *   smallWords: string[], plurals: [string, string][], joinsWords: boolean,
 *   beforeDecade: string, afterDecade: string }} search
 * @property {string[]} fields
 * @property {boolean} hasPictures Most records have one.
 */

/** @typedef {{ title: string, content: import("./dom.js").Child[] }} View */

/** @type {Site} */
export const site = JSON.parse(byId("site").textContent ?? "");

// A preview runs at another address than the base URL, so the endpoint is found from this page's.
const pageFolder = location.pathname.replace(/\/[^/]*$/, "");
const nearEndpoint = site.baseUrl.endsWith("/") ? `${pageFolder}/` : pageFolder || "/";
export const endpoint = site.isBesideEndpoint ? nearEndpoint : site.baseUrl;

/** The host has no such thing. Trying again would not help. */
export class Absent extends Error {}

/** The host answered with a status of failure, which is the message. */
export class Refused extends Error {}

/** @typedef {Map<string, Promise<any>>} Memory */

/** @type {Memory} */
const fetched = new Map();
let requests = new AbortController();

/**
 * Fetches an address once, and parses its text. It is asked for again after a failure.
 * @template T
 * @param {string} address
 * @param {(text: string) => T} parse
 * @param {Memory} [memory] By default, that of the view on show.
 * @returns {Promise<T>}
 */
export function load(address, parse, memory = fetched) {
  const download = async () => {
    const response = await fetch(address, { cache: "no-cache", signal: requests.signal });
    if ([403, 404].includes(response.status)) throw new Absent(site.words.missing);
    if (!response.ok) throw new Refused(String(response.status));
    return parse(await response.text());
  };
  const loading = memory.get(address) ?? download();
  memory.set(address, loading);
  loading.catch(() => memory.delete(address));
  return loading;
}

/** Ends what is under way, since a browser lets a new request wait for one that has stalled. */
export async function abandonRequests() {
  requests.abort();
  requests = new AbortController();
  // By then, each memory has dropped them.
  await new Promise((resolve) => setTimeout(resolve));
}

/** Before each view, since there may have been a publish after the last. */
export function forget() {
  fetched.clear();
}

/** The links to the sets, which also tell their names. */
export function setLinks() {
  return [
    .../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("[data-set]")),
  ];
}

/** Each set's name under its code. The empty code stands for all records. */
export function setNames() {
  return new Map(setLinks().map((link) => [link.dataset.set ?? "", link.textContent ?? ""]));
}
