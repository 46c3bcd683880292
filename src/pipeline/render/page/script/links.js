// Finds the addresses and the persistent identifiers in a record's text.

import { make } from "./dom.js";
import { site } from "./site.js";

/** Each kind of identifier, and what resolves the part of it that is in brackets. */
const RESOLVERS = [
  [String.raw`(?:doi:? ?|info:doi/)(10\.[\d.]{4,}/.+)`, "https://doi.org/"],
  // Without its label, 10.1987/3 may as well be an inventory number.
  [String.raw`(10\.\d{4,5}/\S*[a-z].*)`, "https://doi.org/"],
  [String.raw`(?:hdl: ?|info:hdl/)(\d[\d.]*/.+)`, "https://hdl.handle.net/"],
  [String.raw`(ark:/?\d{5,}/.+)`, "https://n2t.net/"],
  [String.raw`(urn:(?:nbn:fi[-:]|isbn:(?:978-?)?95[12]).+)`, "https://urn.fi/"],
  [String.raw`(urn:nbn:.+)`, "https://nbn-resolving.org/"],
  [String.raw`urn:isbn:(.+)`, "https://search.worldcat.org/isbn/"],
  [String.raw`urn:issn:(.+)`, "https://portal.issn.org/resource/ISSN/"],
];
const ADDRESS_START = String.raw`https?://|doi:? ?10\.|hdl: ?\d|info:(?:doi|hdl)/|ark:|urn:|10\.\d`;
/** Chinese and Japanese have their own punctuation, and put no space before or after it. */
const ADDRESS_PART = String.raw`[^\s<>"“”«»\u3000-\u303f\uff00-\uffef]`;
const ADDRESS = new RegExp(String.raw`(?<![\w./])(?:${ADDRESS_START})${ADDRESS_PART}+`, "gi");
/** Such writing belongs to an address where a name begins, as after a slash, and not amid one. */
const WORDS_AFTER = /(?<![/=#]\P{ASCII}*)[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}].*/u;
const FILE_ENDING =
  /\.(?:jpe?g|png|gif|tiff?|jp2|webp|pdf|mp[34]|wav|mov|html?|xml|txt|csv|zip|docx?|xlsx?)$/i;
/** @type {Record<string, string>} */
const OPENING_BRACKETS = { ")": "(", "]": "[", "}": "{" };

/**
 * The address without the sentence that goes on after it.
 * @param {string} found
 */
function withoutTrail(found) {
  let address = FILE_ENDING.test(found) ? found : found.replace(WORDS_AFTER, "");
  for (;;) {
    const last = address.slice(-1);
    const opening = OPENING_BRACKETS[last];
    const isStray = opening && address.split(last).length > address.split(opening).length;
    if (!isStray && !/[.,;:!?'’]/.test(last)) return address;
    address = address.slice(0, -1);
  }
}

/**
 * A value that is one address may have spaces in the name of a folder or a file. Words after an
 * address are no part of it.
 * @param {string} text
 */
function isAddressWithSpaces(text) {
  const [first, ...others] = text.split(" ");
  const [rest, last] = [others.join(" "), others.at(-1) ?? ""];
  const couldGoOn = /^https?:\/\/[^/]+\/\S*[^\s/.,;:]$/i.test(first) && !FILE_ENDING.test(first);
  if (!couldGoOn || /:\/\/|[,;:] |\n/.test(rest)) return false;
  const endsShelfMark = /^\w*\d[\w-]*$/.test(rest);
  return FILE_ENDING.test(last) || endsShelfMark || /^[^([].*\/.*\p{L}/u.test(last);
}

/** @param {string} text */
function parsedAddress(text) {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** @param {string} text */
function resolved(text) {
  if (/^https?:\/\/[^/]/i.test(text)) return text;
  for (const [kind, resolver] of RESOLVERS) {
    const name = new RegExp(`^${kind}$`, "i").exec(text)?.[1];
    if (name) return resolver + name.replace(/[#?<>]/g, encodeURIComponent);
  }
  return undefined;
}

/**
 * Whether the address is that of the record on show, here or where the page is published.
 * @param {URL} there
 */
function isOwnPage(there) {
  const here = new URL(location.href);
  const isPage = (/** @type {URL} */ page) =>
    page.host + page.pathname === there.host + there.pathname;
  const isSameRecord = there.searchParams.get("record") === here.searchParams.get("record");
  return isSameRecord && [new URL(site.pageUrl), here].some(isPage);
}

/**
 * @param {string} address
 * @param {import("./dom.js").Child[]} children
 */
export function linkOut(address, ...children) {
  return make("a", { href: address, rel: "nofollow noreferrer" }, ...children);
}

/** @param {string} text */
function asLink(text) {
  const address = resolved(text);
  const url = address && parsedAddress(address);
  if (!address || !url || isOwnPage(url)) return text;
  return Object.assign(linkOut(address, text), { dir: "ltr" });
}

/**
 * The text in parts, of which each address and persistent identifier is a link.
 * @param {string} text
 */
export function linked(text) {
  // What stands by itself is taken whole, with any closing stop, and an old DOI's angle brackets.
  const isBare = /^(?:https?:\/\/[!-~]+|(?:doi:)?10\.\S+[^\s.,])$/i.test(text);
  if (isBare || isAddressWithSpaces(text)) return [asLink(text)];
  const parts = [];
  let done = 0;
  ADDRESS.lastIndex = 0;
  for (let found; (found = ADDRESS.exec(text)); ) {
    const address = withoutTrail(found[0]);
    parts.push(text.slice(done, found.index), asLink(address));
    done = ADDRESS.lastIndex = found.index + address.length;
  }
  return [...parts, text.slice(done)];
}
