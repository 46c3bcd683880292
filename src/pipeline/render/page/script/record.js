// The view of one record: ?record=IDENTIFIER, with &format=PREFIX for its XML. That address is
// permanent, since records give it to aggregators as their link.

import { aboutView, mediaView, rightsView, valuesView } from "./description.js";
import { asStep, linkTo, make, prose } from "./dom.js";
import { formatsOf, recordIn, textIn, valuesIn } from "./endpoint.js";
import { PAGE_LENGTH, withPage } from "./pager.js";
import { place } from "./place.js";
import { withoutIdentifierStart } from "./query.js";
import { positionOf, search } from "./search.js";
import { openCatalogue } from "./static-catalogue.js";
import { dateInWords, failureInWords, retryButton, say } from "./wording.js";
import { xmlView } from "./xml.js";

/**
 * The way back to the results that led here, and on to their neighbours.
 * @param {import("./catalogue.js").Catalogue} catalogue
 * @param {number} position
 * @param {string} identifier
 */
async function resultsView(catalogue, position, identifier) {
  if (!place().from) return undefined;
  const asked = new URLSearchParams(place().from);
  const { positions } = await search(catalogue, asked);
  const at = positions.indexOf(position);
  const back = linkTo(withPage(asked, Math.floor(at / PAGE_LENGTH) + 1), say("back_to_results"));
  /** @type {(key: string, other: number | undefined) => Promise<HTMLElement>} */
  const neighbour = async (key, other) => {
    if (at < 0 || other === undefined) return make("span", { class: "quiet" }, say(key));
    return asStep(key, linkTo({ record: (await catalogue.cardAt(other))[0] }, say(key)));
  };
  const steps = [neighbour("previous", positions[at - 1]), neighbour("next", positions[at + 1])];
  return make(
    "nav",
    { class: "pager", "aria-label": say("results") },
    asStep(`record ${identifier}`, back),
    ...(await Promise.all(steps)),
  );
}

/**
 * What the catalogue adds to a record.
 * @param {string} identifier
 */
async function fromCatalogue(identifier) {
  const catalogue = await openCatalogue();
  const position = await positionOf(catalogue, identifier);
  if (position === undefined) return undefined;
  const [card, media, results] = await Promise.all([
    catalogue.cardAt(position),
    catalogue.mediaAt(position),
    resultsView(catalogue, position, identifier).catch(() => undefined),
  ]);
  return { title: card[1], lang: card[2], thumbnail: card[7], media, results };
}

/**
 * @param {string} record
 * @param {string[]} formats
 * @param {string} shown
 */
function formatsView(record, formats, shown) {
  const links = ["", ...formats].map((format) => {
    const link = linkTo({ record, ...(format && { format }) }, format || say("description"));
    if (format === shown) link.setAttribute("aria-current", "page");
    return format ? asStep(`format ${format}`, link) : link;
  });
  return make("nav", { class: "tabs", "aria-label": say("formats") }, ...links);
}

/**
 * @param {string} title
 * @param {string} message
 * @returns {import("./site.js").View}
 */
function notice(title, message) {
  const onward = make("p", {}, linkTo({ set: "" }, say("browse_all")));
  return { title, content: [make("h2", {}, title), make("p", {}, message), onward] };
}

/**
 * Stands for a part that did not come.
 * @param {PromiseSettledResult<unknown>} outcome
 */
function failedPart(outcome) {
  if (outcome.status === "fulfilled") return undefined;
  const retry = retryButton();
  return make("p", { class: "notice", role: "alert" }, failureInWords(outcome.reason), retry);
}

/**
 * @template T
 * @param {PromiseSettledResult<T>} outcome
 */
function partOf(outcome) {
  return outcome.status === "fulfilled" ? outcome.value : undefined;
}

/**
 * Its first part is its heading. Whatever could be loaded is shown.
 * @param {URLSearchParams} asked
 * @returns {Promise<import("./site.js").View>}
 */
export async function recordView(asked) {
  const [identifier, format] = [asked.get("record") ?? "", asked.get("format") ?? ""];
  const [inDublinCore, inFormat, listing, cataloguing] = await Promise.allSettled([
    recordIn(identifier, "oai_dc"),
    format ? recordIn(identifier, format) : undefined,
    formatsOf(identifier),
    fromCatalogue(identifier),
  ]);
  const [record, known] = [partOf(inDublinCore), partOf(cataloguing)];
  if (inDublinCore.status === "rejected" && !known) throw inDublinCore.reason;
  if (inDublinCore.status === "fulfilled" && !record) {
    return notice(say("no_record"), say("no_record_has", { identifier }));
  }
  const values = record ? valuesIn(record) : [];
  if (record && !values.length) {
    const day = dateInWords(textIn(record, "datestamp").slice(0, 10));
    return notice(say("deleted"), say("deleted_on", { identifier, day }));
  }
  const own = values.find((one) => one.localName === "title");
  const title = own?.textContent ?? known?.title ?? withoutIdentifierStart(identifier);
  const heading = prose("h2", title, own?.getAttribute("xml:lang") ?? known?.lang);
  const top = make("div", {}, known?.results, heading);
  const tabs = formatsView(identifier, partOf(listing) ?? [format || "oai_dc"], format);
  // These lead to the same record or to its neighbours, and so stay within the results.
  for (const links of [top, tabs]) links.dataset.from = place().from ?? "";
  if (format) {
    const served = partOf(inFormat);
    const xml = served ? xmlView(served) : make("p", {}, say("not_served_as", { format }));
    return { title: `${title} (${format})`, content: [top, tabs, failedPart(inFormat) ?? xml] };
  }
  const media = known?.media && mediaView(known.media, known.thumbnail, title);
  const content = [
    top,
    failedPart(inDublinCore) ?? failedPart(cataloguing),
    make(
      "div",
      { class: "record" },
      media,
      make("div", {}, rightsView(values), valuesView(values)),
    ),
    make("h3", {}, say("about_record")),
    record && aboutView(record),
    tabs,
    inDublinCore.status === "fulfilled" && failedPart(listing),
  ];
  return { title, content };
}
