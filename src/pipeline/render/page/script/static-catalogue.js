// Stands in for the catalogue beside a static repository that was copied without it.

import { filedCatalogue } from "./catalogue.js";
import { isWebAddress } from "./dom.js";
import { addressIn, staticRecords, textIn, valuesIn } from "./endpoint.js";
import { filterKey, withoutIdentifierStart } from "./query.js";
import { OWN_ID } from "./search.js";
import { Absent, site } from "./site.js";
import { lookUp, typeInWords } from "./wording.js";
import { phraseKey, wordsIn } from "./words.js";

/**
 * Each element's weight and filter, as in catalogue/indexer.rs.
 * @type {Record<string, [number, string?]>}
 */
const ELEMENTS = {
  title: [4],
  subject: [3, "subject"],
  creator: [2, "name"],
  contributor: [2, "name"],
  coverage: [2, "place"],
  type: [1, "type"],
};
const PICTURE_ENDING = /\.(?:jpe?g|png|gif|webp)(?:[?#]|$)/i;

/** @typedef {Map<string, import("./catalogue.js").Holder[]>} Filing */

/** @param {Filing | undefined} filing */
function allFiled(filing) {
  return [...(filing ?? [])].map(
    ([key, holders]) => /** @type {import("./catalogue.js").Filed} */ ([key, () => holders]),
  );
}

/**
 * All that a record is filed under: the field, or none for a word; the key; and its weight. Only
 * the build can read dates, so here a date spans the years that stand in it.
 * @param {Element} record
 * @returns {Generator<[string, string, number]>}
 */
function* keysOf(record) {
  const id = withoutIdentifierStart(textIn(record, "identifier"));
  yield ["", phraseKey(id), OWN_ID];
  yield ["changed", textIn(record, "datestamp").replace(/\D/g, ""), 1];
  for (const { localName, textContent } of [{ textContent: id }, ...valuesIn(record)]) {
    const [[weight, field], text] = [ELEMENTS[localName ?? ""] ?? [1], textContent ?? ""];
    for (const word of wordsIn(text).flatMap(({ forms }) => forms)) yield ["", word, weight];
    if (field) yield [field, field === "type" ? typeInWords(text) : text, 1];
    const years = localName === "date" ? (text.match(/\b[12]\d{3}\b/g) ?? []).map(Number) : [];
    if (years.length) yield ["date", String(years[0]), 1];
    for (let year = Math.min(...years); year <= Math.max(...years); year++) {
      yield ["", String(year), 2];
      yield ["", `${year - (year % 10)}s`, 2];
      yield ["decade", String(year - (year % 10)), 1];
    }
  }
}

/** @param {Element[]} formats An item's records. */
function mediaIn(formats) {
  const named = (/** @type {string} */ selector) =>
    formats
      .flatMap((one) => [...one.querySelectorAll(selector)].map(addressIn))
      .filter(isWebAddress);
  const files = new Set(named("isShownBy, hasView, url[access='raw object']"));
  const full = [...files, ...named("metadata identifier")].find((one) => PICTURE_ENDING.test(one));
  return {
    picture: named("object, preview, url[access=preview]")[0] ?? full ?? null,
    files: [...files].map((file) => /** @type {[string, null]} */ ([file, null])),
  };
}

/** @returns {Promise<import("./catalogue.js").Catalogue>} */
async function staticCatalogue() {
  const all = await staticRecords();
  const records = all.filter(({ prefix }) => prefix === "oai_dc").map(({ record }) => record);
  /** @type {Map<string, Filing>} */
  const fields = new Map();
  /** @type {(field: string, key: string, holder: import("./catalogue.js").Holder) => void} */
  const file = (field, key, holder) => {
    const filing = fields.get(field) ?? new Map();
    fields.set(field, filing.set(key, filing.get(key) ?? []));
    filing.get(key).push(holder);
  };
  for (const [position, record] of records.entries()) {
    for (const [field, key, weight] of keysOf(record)) {
      file(field, key, [position, weight]);
      if (field) file("", filterKey(field, key), [position, 1]);
    }
  }
  const mediaAt = async (/** @type {number} */ position) => {
    const identifier = textIn(records[position], "identifier");
    const formats = all.map(({ record }) => record);
    return mediaIn(formats.filter((one) => textIn(one, "identifier") === identifier));
  };
  const cardAt = async (/** @type {number} */ position) => {
    const [values, identifier] = [
      valuesIn(records[position]),
      textIn(records[position], "identifier"),
    ];
    const first = (/** @type {string} */ name) => values.find((one) => one.localName === name);
    const text = (/** @type {string} */ name) => first(name)?.textContent ?? "";
    return [
      identifier,
      text("title") || withoutIdentifierStart(identifier),
      first("title")?.getAttribute("xml:lang") ?? "",
      text("creator"),
      text("date"),
      typeInWords(text("type")),
      lookUp(site.glossary.rights, text("rights"))?.label ?? text("rights"),
      (await mediaAt(position)).picture ?? "",
    ];
  };
  const beside = async () => allFiled(fields.get(""));
  const valuesOf = async (/** @type {string} */ field) => allFiled(fields.get(field));
  return { length: records.length, beside, valuesOf, cardAt, mediaAt };
}

/**
 * The catalogue, from whichever of the two this host has.
 * @param {boolean} [needsSets] A static repository has none.
 */
export async function openCatalogue(needsSets) {
  try {
    return await filedCatalogue();
  } catch (error) {
    if (!(error instanceof Absent && site.staticRepository) || needsSets) throw error;
    return staticCatalogue();
  }
}
