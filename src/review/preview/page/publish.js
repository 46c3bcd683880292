// What a publish would change, with the button for it (?publish), and one record before and after
// (?change=IDENTIFIER).

import { framed } from "../../../pipeline/render/page/script/card.js";
import { counted, linkTo, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { pager } from "../../../pipeline/render/page/script/pager.js";
import { ENGLISH, askPreview, badge, fixLine, saidList, table, titled, valueLine } from "./ask.js";
import { act } from "./bar.js";
import { button, tickBox } from "./controls.js";
import { askForPage } from "./problems.js";
import { addressIn, allIn, parseXml, recordIn } from "./records.js";
import { targetForm } from "./target.js";

/**
 * As in views/publish.rs.
 * @typedef {import("./ask.js").Said[]} Reasons
 * @typedef {{ identifier: string, id: string, title: string | null, picture: string | null,
 *   change?: string, format?: string }} Change
 * @typedef {{ said: import("./ask.js").Said, records: Change[] }} Loss
 * @typedef {{ against: string | null, is_unfinished: boolean, added: number, changed: number,
 *   deleted: number, losses: Loss[], plan: string, accept: string | null,
 *   moves: boolean }} Prospect
 * @typedef {{ is_ready: boolean, report: string, remarks: Reasons, base_url: string, page: string,
 *   records: number, formats: [string, string, number][] }} Published
 * @typedef {{ form: import("./target.js").Target, has_target: boolean, has_examples: boolean,
 *   is_running: boolean, stops: Reasons, published?: Published, failure?: Reasons,
 *   unreached?: Reasons, needs_password?: boolean, outcome?: Prospect,
 *   list?: { total: number, entries: Change[] } }} Outlook
 */

/** @param {Change} change */
function changeLine({ change, identifier, id, title, picture, format = "oai_dc" }) {
  /** @type {Record<string, string>} */
  const target = change === "added" ? { record: identifier } : { change: identifier, in: format };
  const kind = change && badge(change, change === "added" ? "public" : "changed");
  const text = make(
    "div",
    {},
    kind,
    linkTo(target, prose("bdi", title ?? id)),
    make("small", {}, id),
  );
  return make("li", {}, picture && framed(picture), text);
}

/**
 * The losses, each with its own tick, and the button that waits for those.
 * @param {Prospect} prospect
 * @param {boolean} canPublish
 */
function decision({ losses, plan, accept, moves, against }, canPublish) {
  const label = against ? "Publish" : "Publish for the first time";
  const begin = () => act({ do: "publish", plan, accept, moves }).then(() => scrollTo(0, 0));
  const publish = button("publish", label, begin);
  const unticked = new Set(losses);
  const boxes = losses.map((loss, at) => {
    const tick = tickBox(`loss-${plan}-${at}`, ["I mean this"], false, (isOn) => {
      if (isOn) unticked.delete(loss);
      else unticked.add(loss);
      publish.disabled = unticked.size > 0;
    });
    const { place, cause } = loss.said;
    // The list below names the records better than their identifiers do.
    const reason = [place, cause.replace(/ \("[^]*\)$/, "")].filter(Boolean).join(": ");
    const records = make("ul", { class: "cards changes" }, ...loss.records.map(changeLine));
    const heading = make("h3", {}, `Is this meant? ${reason}`);
    return make("section", { class: "box loss" }, heading, fixLine(loss.said), records, tick);
  });
  publish.disabled = unticked.size > 0;
  const forCi = accept && make("small", {}, `In a terminal or in CI, the code is ${accept}.`);
  return { boxes, control: make("p", {}, canPublish && publish, forCi) };
}

/** @param {Published} published */
function publishedSection({ is_ready, report, remarks, base_url, page, records, formats }) {
  const heading = is_ready ? "Published, and ready for harvesters" : "Sent, but not ready yet";
  const facts = [
    ["The address to harvest is ", make("code", {}, base_url), "."],
    [`It has ${counted(records, "record")}.`],
    ...formats.map(([name, prefix, accepted]) => [
      `${name} should take the format ${prefix}, and would accept ${accepted}.`,
    ]),
    ["People find it at ", make("a", { href: page, target: "_blank" }, page), "."],
  ];
  const details = [make("summary", {}, "The whole report"), make("pre", { tabindex: "0" }, report)];
  return make(
    "section",
    { class: "box" },
    make("h3", {}, heading),
    make(
      "p",
      {},
      `The feed has ${is_ready ? "passed" : "failed"} the test that a harvester makes.`,
    ),
    remarks.length > 0 && saidList(remarks),
    is_ready && make("h4", {}, "What to tell your aggregator"),
    is_ready && make("ul", {}, ...facts.map((parts) => make("li", {}, ...parts))),
    make("details", { id: "report" }, ...details),
  );
}

/**
 * @param {Prospect} prospect
 * @param {boolean} hasTarget
 */
function comparison({ against, is_unfinished }, hasTarget) {
  if (against) {
    const remark = is_unfinished ? " The last publish there did not end." : "";
    return `Compared with ${against}.${remark}`;
  }
  return hasTarget
    ? "This target has no feed yet. If you have published before, it is the wrong one."
    : "Without a target, the preview cannot tell what is published already.";
}

/**
 * @param {string} heading
 * @param {Reasons | undefined} all
 */
function reasons(heading, all) {
  return all?.length
    ? make("section", { class: "box" }, make("h3", {}, heading), saidList(all))
    : null;
}

/** @param {URLSearchParams} asked */
export async function publishView(asked) {
  /** @type {Outlook} */
  const view = await askForPage("publish", asked);
  const { has_target, has_examples, stops, published, unreached, outcome, list } = view;
  if (view.is_running) {
    return titled("Publish", make("p", {}, "It is under way. Leave the program's window open."));
  }
  const isOpen = !has_target || Boolean(unreached);
  const summary = make("summary", {}, "Where to publish");
  const target = make("details", { open: isOpen && "" }, summary, targetForm(view.form));
  const toStart = linkTo({ start: "" }, "Start");
  /** @type {import("./ask.js").Part[]} */
  const above = [
    published && publishedSection(published),
    reasons("The publish has stopped", view.failure),
    reasons("What would stop it", stops),
    has_examples &&
      make("p", { class: "fix" }, "Set your own addresses under ", toStart, " first."),
    view.needs_password
      ? make("p", { class: "fix" }, "Type the target's password, and try it.")
      : reasons("The target cannot be read", unreached),
  ];
  if (!outcome || !list) return titled("Publish", ...above, target);
  const { added, changed, deleted } = outcome;
  const { boxes, control } = decision(outcome, has_target && !has_examples && !stops.length);
  const pages = pager(asked, list.total, ENGLISH);
  const counts = `${counted(added, "record")} added, ${changed} changed, ${deleted} deleted`;
  return titled(
    "Publish",
    ...boxes,
    ...above,
    target,
    make("h3", {}, "What would change"),
    make("p", {}, comparison(outcome, has_target)),
    make("p", { class: "count" }, counts, pages.position),
    control,
    pages.above,
    make("ul", { class: "cards changes" }, ...list.entries.map(changeLine)),
    pages.below,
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
  const [identifier, format] = ["change", "in"].map((name) => asked.get(name) ?? "");
  const [live, coming] = await Promise.all([
    askPreview("before", { identifier, format }),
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
    typeof live !== "string" && make("p", {}, "The published record could not be read."),
    table(["Element", "Live now", "After publishing"], rows),
  );
}
