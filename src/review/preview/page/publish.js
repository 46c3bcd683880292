// What a publish would change (?publish), and one record before and after (?change=IDENTIFIER).

import { counted, linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { pager } from "../../../pipeline/render/page/script/pager.js";
import { ENGLISH, askPreview, badge, saidList, table, titled, valueLine } from "./ask.js";
import { settingsForm } from "./controls.js";
import { askForPage } from "./problems.js";
import { addressIn, allIn, parseXml, recordIn } from "./records.js";

/**
 * As in views/publish.rs.
 * @typedef {{ against: string | null, added: number, changed: number, deleted: number,
 *   folder: string, command: string, accept: string | null }} Prospect
 * @typedef {{ change: string, identifier: string, title: string | null, formats: string[] }} Change
 */

/**
 * @param {Change} change
 * @param {string} against
 */
function changeLine({ change, identifier, title, formats }, against) {
  /** @type {Record<string, string>} */
  const target =
    change === "added" ? { record: identifier } : { change: identifier, in: formats[0], against };
  return make(
    "li",
    {},
    badge(change, change === "added" ? "public" : "changed"),
    linkTo(target, prose("bdi", title ?? identifier)),
    make("small", {}, `${identifier}, in ${formats.join(", ")}`),
  );
}

/**
 * @param {Prospect} prospect
 * @param {boolean} isStopped
 */
function commandParts({ folder, command, accept }, isStopped) {
  if (isStopped && !accept) return [];
  const when = accept ? "If you mean that loss, open" : "Open";
  return [
    make("h3", {}, "The command to run"),
    make("p", {}, `${when} a terminal in `, make("code", {}, folder), " and run:"),
    make("pre", { id: "command" }, accept ? `${command} --accept ${accept}` : command),
  ];
}

/** @param {URLSearchParams} asked */
export async function publishView(asked) {
  /**
   * @type {{ settings: Record<string, string>, is_unsaved: boolean, outcome?: Prospect,
   *   stops: import("./ask.js").Said[], list?: { total: number, entries: Change[] } }}
   */
  const { settings, is_unsaved, stops, outcome, list } = await askForPage("publish", asked);
  const help = "A folder, sftp://user@server/path or s3://bucket/prefix. Type no password here.";
  const examples = /archive\.example\.org|^oai@example\.org$/;
  const toStart = linkTo({ start: "" }, "Start");
  /** @type {import("./ask.js").Part[]} */
  const parts = [
    settingsForm("Use this target", settings, [["publish_to", "Where to publish", help]]),
    is_unsaved && make("p", { class: "fix" }, "Choose Save before you publish."),
    [settings.base_url, settings.admin_email].some((text) => examples.test(text)) &&
      make("p", { class: "fix" }, "Set your own addresses under ", toStart, " first."),
    stops.length > 0 && make("h3", {}, "What would stop it"),
    stops.length > 0 && saidList(stops),
  ];
  if (!outcome || !list) return titled("Publish", ...parts);
  const { against, added, changed, deleted } = outcome;
  const { position, above, below } = pager(asked, list.total, ENGLISH);
  const counts = `${counted(added, "record")} added, ${changed} changed, ${deleted} deleted`;
  return titled(
    "Publish",
    ...parts,
    make("h3", {}, "What would change"),
    make("p", {}, against ? `Compared with ${against}.` : "Nothing has been published yet."),
    make("p", { class: "count" }, counts),
    ...commandParts(outcome, stops.length > 0),
    list.total > 0 && make("h3", {}, `The records${position}`),
    above,
    make("ul", { class: "cards" }, ...list.entries.map((one) => changeLine(one, against ?? ""))),
    below,
  );
}

/**
 * Each element's values, and the record's sets.
 * @param {Element | undefined} record
 */
function valuesByName(record) {
  /** @type {Map<string, string[]>} */
  const values = new Map();
  for (const leaf of record?.querySelectorAll("metadata *, about *, setSpec") ?? []) {
    const text = leaf.children.length ? "" : addressIn(leaf);
    if (text) values.set(leaf.localName, [...(values.get(leaf.localName) ?? []), text]);
  }
  return values;
}

/** @param {URLSearchParams} asked */
export async function changeView(asked) {
  const [identifier, format, against] = ["change", "in", "against"].map(
    (name) => asked.get(name) ?? "",
  );
  const [live, coming] = await Promise.all([
    askPreview("before", { identifier, format, against }),
    recordIn(identifier, format),
  ]);
  const old = typeof live === "string" ? allIn(parseXml(live), "record")[0] : undefined;
  const [before, after] = [valuesByName(old), valuesByName(coming)];
  /** @type {(own: string[], other: string[], tag: "del" | "ins") => HTMLElement[]} */
  const cell = (own, other, tag) =>
    own.map((text) => (other.includes(text) ? valueLine(text) : make(tag, {}, valueLine(text))));
  const rows = [...new Set([...before.keys(), ...after.keys()])].map((name) => {
    const [then, now] = [before.get(name) ?? [], after.get(name) ?? []];
    return [[name], cell(then, now, "del"), cell(now, then, "ins")];
  });
  return titled(
    `Before and after: ${identifier}`,
    make("p", {}, `In ${format}. `, linkTo({ publish: "" }, "All changes")),
    typeof live !== "string" && make("p", {}, `The record could not be read from ${against}.`),
    table(["Element", "Live now", "After publishing"], rows),
  );
}
