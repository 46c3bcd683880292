// Shows a record's XML.

import { make } from "./dom.js";

/** A longer record stays on one line, since so many elements would stall the browser. */
const LONGEST_LAID_OUT = 300_000;

/**
 * Only the style lays it out, so the text is that of the record, with nothing added.
 * @param {Element} record
 */
export function xmlView(record) {
  const xml = new XMLSerializer().serializeToString(record);
  if (xml.length > LONGEST_LAID_OUT || /\n[ \t]+</.test(xml)) return make("pre", {}, xml);
  const view = make("pre", {});
  let depth = 0;
  for (const line of xml.split(/(?<=>)(?=<)/)) {
    if (line.startsWith("</")) depth--;
    view.append(make("span", { style: `--depth:${depth}` }, line));
    const [opened, closed] = [/<[^/!?][^>]*(?<!\/)>/g, /(?!^)<\//g].map((tag) => line.match(tag));
    depth += (opened?.length ?? 0) - (closed?.length ?? 0);
  }
  return view;
}
