// What a record says, in words: its pictures and files, its rights, its values and its origin.

import { framed } from "./card.js";
import { direction, isWebAddress, linkTo, make, prose } from "./dom.js";
import { allIn, textIn } from "./endpoint.js";
import { linkOut, linked } from "./links.js";
import { setNames, site } from "./site.js";
import { dateInWords, languageInWords, lookUp, say, typeInWords } from "./wording.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * The filter through which an element's value leads to its other records.
 * @type {Record<string, string>}
 */
const FILTER_OF = {
  subject: "subject",
  creator: "name",
  contributor: "name",
  coverage: "place",
  type: "type",
};
/** @type {Record<string, (text: string) => string>} */
const IN_WORDS = {
  date: dateInWords,
  coverage: dateInWords,
  type: typeInWords,
  language: languageInWords,
};

/**
 * A list of labels and values. Two codes may have one meaning, which is then said once.
 * @param {[string, HTMLElement][]} rows
 * @param {string} [kind] Its class.
 */
function definitions(rows, kind) {
  /** @type {Map<string, Map<string | null, HTMLElement>>} */
  const labels = new Map();
  for (const [label, value] of rows) {
    labels.set(label, (labels.get(label) ?? new Map()).set(value.textContent, value));
  }
  const parts = [...labels].flatMap(([label, all]) => [make("dt", {}, label), ...all.values()]);
  return parts.length > 0 && make("dl", { class: kind ?? false }, ...parts);
}

/**
 * @param {string} text
 * @param {string | null} [lang]
 */
function textValue(text, lang) {
  return make("dd", { dir: direction(text), lang: lang || false }, ...linked(text));
}

/** @param {Element} element */
function valueOf(element) {
  const [name, text] = [element.localName, element.textContent ?? ""];
  const [words, field] = [IN_WORDS[name]?.(text) ?? text, FILTER_OF[name]];
  const value = textValue(words, words === text ? element.getAttribute("xml:lang") : null);
  const filter = name === "type" ? words : text;
  if (field && !value.children.length && [...filter].length <= site.longestFilter) {
    value.replaceChildren(linkTo({ [field]: filter }, words));
  }
  return value;
}

/**
 * @param {string} text
 * @param {string | null} [lang]
 */
function rightsValue(text, lang) {
  const terms = lookUp(site.glossary.rights, text);
  if (!terms) return textValue(text, lang);
  const { label, conditions, address } = terms;
  const name = make("strong", {}, address ? linkOut(address, label) : label);
  return make("dd", {}, name, conditions && ` (${conditions})`);
}

/**
 * The statements that are understood come first.
 * @param {Element[]} values
 */
export function rightsView(values) {
  const all = values
    .filter((one) => one.localName === "rights")
    .map((one) => rightsValue(one.textContent ?? "", one.getAttribute("xml:lang")));
  all.sort((a, b) => Number(!a.querySelector("strong")) - Number(!b.querySelector("strong")));
  return definitions(
    all.map((value) => [say("rights"), value]),
    "rights",
  );
}

/** @param {Element[]} values */
export function valuesView(values) {
  const heading = values.find((one) => one.localName === "title");
  const rest = values.filter((one) => one !== heading && one.localName !== "rights");
  return definitions(rest.map((one) => [site.words[one.localName] ?? one.localName, valueOf(one)]));
}

/**
 * @param {import("./catalogue.js").Media} media
 * @param {string} thumbnail
 * @param {string} title
 */
export function mediaView({ picture, files }, thumbnail, title) {
  const links = files.map(([address, medium], at) => {
    const isRecording = medium === "SOUND" || medium === "VIDEO";
    let label = say(isRecording ? "recording" : "full_file");
    if (at > 0) label = say(isRecording ? "further_recording" : "further_view", { number: at + 1 });
    // The site's own scans go by their paths.
    return (
      (isWebAddress(address) || address.startsWith(site.scans)) &&
      make("li", {}, linkOut(address, label))
    );
  });
  return make(
    "div",
    { class: "media" },
    picture && framed([picture, thumbnail], say("picture_of", { title })),
    links.length > 0 && make("ul", { class: "files" }, ...links),
  );
}

/**
 * A container of rights speaks of the description, and not of the item.
 * @param {Element} about
 * @returns {[string, HTMLElement][]}
 */
function aboutRows(about) {
  const leaves = [...about.querySelectorAll("*")].flatMap((one) => [
    ...[...one.attributes].filter((attribute) => !attribute.namespaceURI),
    ...(!one.children.length && one.textContent?.trim() ? [one] : []),
  ]);
  const kind = about.firstElementChild?.localName;
  return leaves.map(({ localName, textContent }) => {
    const text = textContent?.trim() ?? "";
    if (kind === "rights") return [say("metadata_licence"), rightsValue(text)];
    const name = localName.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
    return [kind === "provenance" ? say("origin", { name }) : name, textValue(text)];
  });
}

/** @param {Element} record */
export function aboutView(record) {
  const names = setNames();
  const sets = allIn(allIn(record, "header")[0], "setSpec").map((one) => one.textContent ?? "");
  /** @type {(set: string) => [string, HTMLElement]} */
  const setRow = (set) => [
    say("set"),
    make("dd", {}, linkTo({ set }, prose("bdi", names.get(set) ?? set))),
  ];
  return definitions([
    ...sets.map(setRow),
    ...allIn(record, "about").flatMap(aboutRows),
    [say("last_changed"), make("dd", {}, dateInWords(textIn(record, "datestamp")))],
    [say("oai_identifier"), make("dd", {}, textIn(record, "identifier"))],
  ]);
}
