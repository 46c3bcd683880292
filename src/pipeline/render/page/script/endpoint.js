// Gets records as a harvester would, or from the static repository where there is no endpoint.

import { Absent, load, site } from "./site.js";
import { say } from "./wording.js";

const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const OAI = "http://www.openarchives.org/OAI/2.0/";
// A preview runs at another address than the base URL, so the endpoint is found from this page's.
const pageFolder = location.pathname.replace(/\/[^/]*$/, "");
export const endpoint = site.baseUrl.endsWith("/") ? `${pageFolder}/` : pageFolder || "/";

/**
 * @param {Element | Document} parent
 * @param {string} name
 */
export function allIn(parent, name) {
  return [...parent.getElementsByTagNameNS(OAI, name)];
}

/**
 * @param {Element | Document} parent
 * @param {string} name
 */
export function textIn(parent, name) {
  return allIn(parent, name)[0]?.textContent ?? "";
}

/** @param {Element} element */
export function addressIn(element) {
  return element.getAttributeNS(RDF, "resource") ?? element.textContent?.trim() ?? "";
}

/** @param {string} text */
export function parseXml(text) {
  if (text && !text.startsWith("<?xml")) throw new Absent(say("missing"));
  const xml = new DOMParser().parseFromString(text, "text/xml");
  // Chrome keeps what it could read of a document that is cut short.
  if (xml.querySelector("parsererror")) throw new SyntaxError();
  return xml;
}

/** @param {Record<string, string>} request */
export function requestAddress(request) {
  return `${endpoint}?${new URLSearchParams(request)}`;
}

/** @param {Record<string, string>} request */
async function ask(request) {
  const xml = await load(requestAddress(request), parseXml);
  const error = allIn(xml, "error")[0];
  if (error?.getAttribute("code") === "siteIncomplete") {
    throw new Error(error.textContent ?? "");
  }
  return xml;
}

/** Each record of the static repository, with its format. */
export async function staticRecords() {
  const records = allIn(await load(site.staticRepository ?? "", parseXml), "record");
  return records.map((record) => ({
    prefix: record.parentElement?.getAttribute("metadataPrefix") ?? "",
    record,
  }));
}

/**
 * @template T
 * @param {() => Promise<T>} fromEndpoint
 * @param {(records: { prefix: string, record: Element }[]) => T} fromFile
 */
async function eitherWay(fromEndpoint, fromFile) {
  try {
    return await fromEndpoint();
  } catch (error) {
    if (!(error instanceof Absent && site.staticRepository)) throw error;
    return fromFile(await staticRecords());
  }
}

/** @param {string} identifier */
export function formatsOf(identifier) {
  return eitherWay(
    async () => {
      const xml = await ask({ verb: "ListMetadataFormats", identifier });
      return allIn(xml, "metadataPrefix").map((prefix) => prefix.textContent ?? "");
    },
    (all) =>
      all
        .filter(({ record }) => textIn(record, "identifier") === identifier)
        .map(({ prefix }) => prefix),
  );
}

/**
 * @param {string} identifier
 * @param {string} metadataPrefix
 * @returns {Promise<Element | undefined>}
 */
export function recordIn(identifier, metadataPrefix) {
  return eitherWay(
    async () => allIn(await ask({ verb: "GetRecord", metadataPrefix, identifier }), "record").at(0),
    (all) =>
      all.find(
        ({ prefix, record }) =>
          prefix === metadataPrefix && textIn(record, "identifier") === identifier,
      )?.record,
  );
}

/**
 * The elements of a record in Dublin Core; none if it is deleted.
 * @param {Element} record
 */
export function valuesIn(record) {
  return [...(allIn(record, "metadata")[0]?.firstElementChild?.children ?? [])];
}
