// The view of one record: ?record=IDENTIFIER, with &format=PREFIX for its XML. That address is
// permanent, since records give it to aggregators as their link.

import { direction, isWebAddress, linkTo, linked, make, prose } from "./dom.js";
import { allIn, formatsOf, recordIn, textIn, valuesIn } from "./endpoint.js";
import { cardOf } from "./static-catalogue.js";
import { setNamed } from "./site.js";

const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const PICTURE_ENDING = /\.(?:jpe?g|png|gif|webp|avif)(?:[?#]|$)/i;
/** The formats that can name a picture, and the elements that do, the best first. */
const PICTURES = {
  edm: ["object", "preview"],
  oai_qdc: ["object", "preview"],
  mods: ["url[access=preview]"],
};

/** @param {Element} element */
export function addressIn(element) {
  return element.getAttributeNS(RDF, "resource") ?? element.textContent?.trim() ?? "";
}

/**
 * @param {string} identifier
 * @param {string[]} formats
 * @param {Element} dublinCore
 */
async function pictureOf(identifier, formats, dublinCore) {
  const [prefix, selectors] = Object.entries(PICTURES).find(([one]) => formats.includes(one)) ?? [];
  const richer = prefix ? await recordIn(identifier, prefix) : undefined;
  const named = (selectors ?? []).flatMap((one) => [...(richer?.querySelectorAll(one) ?? [])]);
  const files = [
    ...(richer?.querySelectorAll("isShownBy, url[access='raw object']") ?? []),
    ...valuesIn(dublinCore).filter((value) => value.localName === "identifier"),
  ];
  const pictures = files.map(addressIn).filter((address) => PICTURE_ENDING.test(address));
  return [...named.map(addressIn), ...pictures].find(isWebAddress);
}

/**
 * @param {string} address
 * @param {string} title
 */
function pictureView(address, title) {
  const picture = make("img", { src: address, alt: `Picture of ${title}`, class: "picture" });
  picture.addEventListener("error", () => picture.remove());
  return picture;
}

/** @param {(Element | Attr)[]} values */
function valuesView(values) {
  const rows = values.flatMap((value, at) => {
    const [name, text] = [value.localName, value.textContent ?? ""];
    const lang = value instanceof Element && value.getAttribute("xml:lang");
    return [
      values[at - 1]?.localName !== name && make("dt", {}, name),
      make("dd", { dir: direction(text), lang: lang || false }, ...linked(text)),
    ];
  });
  return make("dl", {}, ...rows);
}

/** @param {Element} record */
function headerView(record) {
  const sets = allIn(allIn(record, "header")[0], "setSpec").map(({ textContent }) => {
    const set = textContent ?? "";
    return make("dd", {}, linkTo({ set }, prose("bdi", setNamed(set)?.name ?? set)));
  });
  return make(
    "dl",
    {},
    make("dt", {}, "OAI identifier"),
    make("dd", {}, textIn(record, "identifier")),
    make("dt", {}, "last changed"),
    make("dd", {}, textIn(record, "datestamp")),
    sets.length > 0 && make("dt", {}, "sets"),
    ...sets,
  );
}

/** @param {Element} about */
function aboutView(about) {
  const leaves = [...about.querySelectorAll("*")].flatMap((one) => [
    ...[...one.attributes].filter((attribute) => !attribute.namespaceURI),
    ...(!one.children.length && one.textContent?.trim() ? [one] : []),
  ]);
  return make(
    "section",
    {},
    make("h3", {}, `About this record: ${about.firstElementChild?.localName}`),
    valuesView(leaves),
  );
}

/**
 * A line for each element, unless it stands amid text.
 * @param {Element} element
 * @param {string} indent
 * @returns {string}
 */
function indented(element, indent) {
  const attributes = [...element.attributes].map(({ name, value }) => ` ${name}="${value}"`);
  const holdsText = [...element.childNodes].some(
    (node) => node instanceof Text && node.data.trim(),
  );
  const lines = () => [...element.children].map((child) => indented(child, `${indent}  `));
  const inner =
    holdsText || !element.children.length ? element.innerHTML : ["", ...lines(), indent].join("\n");
  return `${indent}<${element.tagName}${attributes.join("")}>${inner}</${element.tagName}>`;
}

/**
 * @param {string} record
 * @param {string[]} formats
 * @param {string} shown
 */
function formatsView(record, formats, shown) {
  const links = ["", ...formats].map((format) => {
    const link = linkTo({ record, ...(format && { format }) }, format || "Description");
    link.dataset.step = `format ${format}`;
    if (format === shown) link.setAttribute("aria-current", "page");
    return link;
  });
  return make("nav", { class: "tabs", "aria-label": "Formats" }, ...links);
}

/**
 * @param {string} title
 * @param {string} message
 * @returns {import("./site.js").View}
 */
function notice(title, message) {
  return { title, content: [make("h2", {}, title), make("p", {}, message)] };
}

/**
 * @param {URLSearchParams} asked
 * @returns {Promise<import("./site.js").View>}
 */
export async function recordView(asked) {
  const [identifier, format] = [asked.get("record") ?? "", asked.get("format") ?? ""];
  const [record, formats] = await Promise.all([
    recordIn(identifier, "oai_dc"),
    formatsOf(identifier),
  ]);
  if (!record) return notice("No such record", `No record here has the identifier ${identifier}.`);
  if (!valuesIn(record).length) {
    const day = textIn(record, "datestamp").slice(0, 10);
    return notice("Deleted record", `${identifier} was deleted on ${day}.`);
  }
  const { title, lang } = cardOf(record);
  const top = [prose("h2", title, lang), formatsView(identifier, formats, format)];
  if (format) {
    const served = await recordIn(identifier, format);
    const xml = served ? indented(served, "") : `The record is not served as ${format}.`;
    return { title: `${title} (${format})`, content: [...top, make("pre", {}, xml)] };
  }
  const picture = await pictureOf(identifier, formats, record);
  const parts = [
    valuesView(valuesIn(record)),
    ...allIn(record, "about").map(aboutView),
    headerView(record),
  ];
  return { title, content: [...top, picture && pictureView(picture, title), ...parts] };
}
