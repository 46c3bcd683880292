// Gets a record as a harvester would, and its page as a visitor would.

import { openCatalogue } from "../../../pipeline/render/page/script/catalogue.js";
import { make } from "../../../pipeline/render/page/script/dom.js";
import { positionOf } from "../../../pipeline/render/page/script/search.js";
import { endpoint, load } from "../../../pipeline/render/page/script/site.js";

const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const OAI = "http://www.openarchives.org/OAI/2.0/";

/**
 * @param {Element | Document} parent
 * @param {string} name
 */
export function allIn(parent, name) {
  return [...parent.getElementsByTagNameNS(OAI, name)];
}

/** @param {Element} element */
export function addressIn(element) {
  return element.getAttributeNS(RDF, "resource") ?? element.textContent?.trim() ?? "";
}

/** @param {string} text */
export function parseXml(text) {
  return new DOMParser().parseFromString(text, "text/xml");
}

/**
 * @param {string} identifier
 * @param {string} metadataPrefix
 */
export async function recordIn(identifier, metadataPrefix) {
  const asked = new URLSearchParams({ verb: "GetRecord", metadataPrefix, identifier });
  return allIn(await load(`${endpoint}?${asked}`, parseXml), "record").at(0);
}

/**
 * The heading and the content of the record's own page, to stand within the preview's.
 * @param {string} identifier
 */
export async function pageOf(identifier) {
  const catalogue = await openCatalogue();
  const position = await positionOf(catalogue, identifier);
  if (position === undefined) return undefined;
  const address = new URL((await catalogue.cardAt(position))[8], location.href).href;
  const page = await load(address, (html) => new DOMParser().parseFromString(html, "text/html"));
  for (const name of ["href", "src"]) {
    for (const element of page.querySelectorAll(`article [${name}^="../"]`)) {
      const there = new URL(element.getAttribute(name) ?? "", address);
      element.setAttribute(name, there.pathname === location.pathname ? there.search : there.href);
    }
  }
  for (const heading of page.querySelectorAll("h2"))
    heading.replaceWith(make("h4", {}, heading.textContent));
  const [title, ...content] = page.querySelector("article")?.children ?? [];
  return { address, title: title.textContent ?? "", lang: title.getAttribute("lang"), content };
}
