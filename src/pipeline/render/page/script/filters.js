// The controls that narrow and order a list. Each is a link, so all of it is in the address.

import { asStep, linkTo, make, prose } from "./dom.js";
import { withPage } from "./pager.js";
import { place, remember } from "./place.js";
import { FIELDS, filterKey, filtersAsked } from "./query.js";
import { ORDERS, search } from "./search.js";
import { setNames, site } from "./site.js";
import { decadeInWords, failureInWords, retryButton, say } from "./wording.js";

const VALUES_AT_FIRST = 6;
const MORE_VALUES = 50;
/** Counting a field loads all of its values. Past this many records it waits until it is asked. */
const MOST_COUNTED_UNASKED = 10_000;

/**
 * @typedef {{ catalogue: import("./catalogue.js").Catalogue, asked: URLSearchParams,
 *   positions: Set<number> }} Listed
 * @typedef {{ value: string, count: number }} Counted
 */

/** As in style.css: the filters stand beside the list, and not below it. */
export function isWide() {
  return matchMedia("(min-width: 48rem)").matches;
}

/**
 * @param {string} field
 * @returns {(value: string) => string}
 */
function labelling(field) {
  if (field === "decade") return (value) => decadeInWords(Math.floor(parseInt(value) / 10) * 10);
  if (field === "from") return (date) => say("from", { date });
  if (field === "to") return (date) => say("until", { date });
  const names = field === "set" ? setNames() : undefined;
  return (value) => names?.get(value) ?? value;
}

/**
 * The values that can be chosen, the most common first. A second value of one field widens the
 * list, so each is counted as if none of that field were chosen.
 * @param {string} field
 * @param {Listed} listed
 * @returns {Promise<Counted[]>}
 */
async function countsOf(field, { catalogue, asked, positions }) {
  if (asked.get(field)) {
    const without = new URLSearchParams([...asked].filter(([name]) => name !== field));
    positions = new Set((await search(catalogue, without)).positions);
  }
  /** @type {Map<string, { value: string, holders: Set<number> }>} */
  const found = new Map();
  for (const [value, holders] of await catalogue.valuesOf(field)) {
    const key = filterKey(field, value);
    for (const [position] of holders().filter(([position]) => positions.has(position))) {
      const line = found.get(key) ?? { value, holders: new Set() };
      // The shortest spelling has no closing stop, and no doubled space.
      if (value.length < line.value.length) line.value = value;
      found.set(key, line);
      line.holders.add(position);
    }
  }
  for (const [chosen, value] of filtersAsked(asked)) found.delete(filterKey(chosen, value));
  const counts = [...found.values()].map(({ value, holders }) => ({ value, count: holders.size }));
  return counts.sort((a, b) => b.count - a.count || a.value.localeCompare(b.value));
}

/**
 * @param {string} field
 * @param {Counted[]} counts
 * @param {URLSearchParams} asked
 * @param {number} shown
 */
function valueList(field, counts, asked, shown) {
  if (!counts.length) return make("p", { class: "quiet" }, say("no_values"));
  const label = labelling(field);
  const commonest = counts.slice(0, shown);
  if (field === "decade") commonest.sort((a, b) => Number(a.value) - Number(b.value));
  const lines = commonest.map(({ value, count }) => {
    const narrower = withPage(asked, 1);
    if (!narrower.get(field)) narrower.delete(field);
    narrower.append(field, value);
    const link = asStep(filterKey(field, value), linkTo(narrower, prose("bdi", label(value))));
    return make("li", {}, link, " ", make("span", {}, count.toLocaleString(site.language)));
  });
  const list = make("ul", {}, ...lines);
  if (counts.length <= shown) return list;
  const more = make("button", { type: "button", class: "more" }, say("more"));
  more.addEventListener("click", () => {
    remember({ folds: { ...place().folds, [field]: shown + MORE_VALUES } });
    const longer = valueList(field, counts, asked, shown + MORE_VALUES);
    list.replaceWith(longer);
    longer.querySelectorAll("a")[shown].focus();
  });
  list.append(make("li", {}, more));
  return list;
}

/**
 * @param {string} name
 * @param {boolean} isOpenAtFirst
 * @param {(shown: number) => Promise<HTMLElement>} content
 */
async function fold(name, isOpenAtFirst, content) {
  const shown = place().folds?.[name] ?? (isOpenAtFirst ? VALUES_AT_FIRST : 0);
  const [summary, inside] = [make("summary", { id: `fold-${name}` }, say(name)), make("div", {})];
  const details = make("details", { open: shown > 0 && "" }, summary, inside);
  const fill = async (/** @type {number} */ count) => {
    const failure = (/** @type {unknown} */ error) =>
      make("p", {}, failureInWords(error), retryButton());
    inside.replaceChildren(make("p", { class: "quiet" }, say("loading")));
    inside.replaceChildren(await content(count).catch(failure));
  };
  summary.addEventListener("click", () => {
    remember({ folds: { ...place().folds, [name]: details.open ? 0 : VALUES_AT_FIRST } });
    if (!details.open) fill(VALUES_AT_FIRST);
  });
  if (shown) await fill(shown);
  return details;
}

/** @param {URLSearchParams} asked */
async function orderList(asked) {
  const chosen = ORDERS.has(asked.get("order") ?? "") ? asked.get("order") : "";
  const usable = [...ORDERS].filter(([, { field }]) => site.fields.includes(field));
  const lines = ["", ...usable.map(([order]) => order)].map((order) => {
    const label = say(`by_${order || (asked.get("q") ? "relevance" : "identifier")}`);
    if (order === chosen) return make("li", {}, make("strong", { "aria-current": "true" }, label));
    const other = withPage(asked, 1);
    other.delete("order");
    if (order) other.set("order", order);
    return make("li", {}, linkTo(other, label));
  });
  return make("ul", {}, ...lines);
}

/**
 * main.js goes to the address that its fields make.
 * @param {URLSearchParams} asked
 */
function yearsForm(asked) {
  const ends = ["from", "to"];
  const kept = [...withPage(asked, 1)].filter(([name]) => !ends.includes(name));
  const hidden = kept.map(([name, value]) => make("input", { type: "hidden", name, value }));
  const boxes = ends.map((name) => {
    const box = make("input", { type: "number", name, value: asked.get(name) ?? "" });
    return make("label", {}, say(`${name}_year`), box);
  });
  return make("form", { class: "years" }, ...hidden, ...boxes, make("button", {}, say("apply")));
}

/** @param {Listed} listed */
export async function filtersView(listed) {
  const isSmall = listed.catalogue.length <= MOST_COUNTED_UNASKED;
  const filters = FIELDS.filter((field) => site.fields.includes(field)).map(async (field) => {
    // A small catalogue can tell beforehand which filters have nothing to offer.
    const known = isSmall ? await countsOf(field, listed).catch(() => undefined) : undefined;
    if (known?.length === 0) return undefined;
    return fold(field, isSmall && isWide(), async (shown) => {
      const list = valueList(field, known ?? (await countsOf(field, listed)), listed.asked, shown);
      return field === "decade" ? make("div", {}, yearsForm(listed.asked), list) : list;
    });
  });
  const order = fold("order", isWide(), () => orderList(listed.asked));
  const folds = await Promise.all([order, ...filters]);
  const attributes = { id: "filters", class: "filters", tabindex: "-1" };
  return make("section", { ...attributes, "aria-label": say("filters") }, ...folds);
}

/**
 * The filters that are in use, each as a link that takes it away.
 * @param {URLSearchParams} asked
 */
export function chosenFilters(asked) {
  const lines = filtersAsked(asked).map(([field, value]) => {
    const others = [...withPage(asked, 1)].filter((one) => one[0] !== field || one[1] !== value);
    const wider = new URLSearchParams(others);
    if (!wider.has("q") && !filtersAsked(wider).length) wider.set("set", "");
    const label = labelling(field)(value);
    const link = linkTo(wider, prose("bdi", label), " ×");
    link.setAttribute("aria-label", say("remove_filter", { filter: label }));
    return make("li", {}, asStep(filterKey(field, value), link));
  });
  return lines.length > 0 && make("ul", { class: "chosen" }, ...lines);
}
