// Each source field and each element: ?fields.

import { counted, make, prose } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, badge, table } from "./ask.js";

/**
 * As in coverage.rs.
 * @typedef {{ name: string, filled: number, public: number, partners: string[], distinct: number,
 *   commonest: [string, number][] }} Filling
 * @typedef {{ files: string, rows: number, served_as: string[], fields: Filling[] }} Source
 */

/**
 * @param {Filling} filling
 * @param {number} total
 * @param {string} joiner
 */
function fillingCells(
  { name, filled, public: published, partners, distinct, commonest },
  total,
  joiner,
) {
  const extent = published === filled ? "public" : `public in ${published}`;
  const values = commonest.map(([value, count]) =>
    make(
      "div",
      {},
      prose("bdi", value.length > 70 ? `${value.slice(0, 70)}…` : value),
      make("span", { class: "quiet" }, ` × ${count}`),
    ),
  );
  return [
    [prose("bdi", name)],
    [`${filled} of ${total}`],
    [
      published > 0 ? badge(extent, "public") : filled > 0 && badge("not public", "private"),
      partners.length > 0 && make("small", {}, `${joiner} ${partners.join(", ")}`),
    ],
    [
      ...values,
      distinct > commonest.length && make("small", {}, `and ${distinct - commonest.length} more`),
    ],
  ];
}

export async function fieldsView() {
  /** @type {{ sources: Source[], records: number, elements: Filling[] }} */
  const { sources, records, elements } = await askPreview("fields");
  const columns = ["Filled", "Public?", "Commonest values"];
  const ofSources = sources.flatMap(({ files, rows, served_as, fields }) => [
    make("h3", {}, prose("bdi", files), `: ${counted(rows, "row")}`),
    served_as.length > 0 && make("p", {}, `The XML itself is public as ${served_as.join(", ")}.`),
    table(
      ["Field", ...columns],
      fields.map((field) => fillingCells(field, rows, "→")),
    ),
  ]);
  const ofElements = [
    make("h3", {}, `What is published: ${counted(records, "record")}`),
    table(
      ["Element", ...columns],
      elements.map((one) => fillingCells(one, records, "from")),
    ),
  ];
  return { title: "Fields", content: [make("h2", {}, "Fields"), ...ofSources, ...ofElements] };
}
