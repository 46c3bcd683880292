// The controls that narrow and order a list. Each is a link, so all of it is in the address.

import { asStep, linkTo, make, prose } from "./dom.js";
import { withPage } from "./pager.js";
import { place, remember } from "./place.js";
import { FILTERS, filterKey, filtersAsked } from "./query.js";
import { ORDERS } from "./search.js";
import { setNames, site } from "./site.js";
import { decadeInWords, failureInWords, say } from "./wording.js";

const VALUES_AT_FIRST = 6;
const DECADES_AT_FIRST = 20;
const MORE_VALUES = 50;
/** Counting a field loads all of its values. Past this many records it waits until it is asked. */
const MOST_COUNTED_UNASKED = 10_000;

/**
 * @typedef {{ catalogue: import("./catalogue.js").Catalogue, asked: URLSearchParams,
 *   positions: Set<number> }} Listed
 * @typedef {{ value: string, count: number }} Counted
 */

/** As in style.css: the filters stand beside the list, and not above it. */
export function isWide() {
  return matchMedia("(min-width: 48rem)").matches;
}

/**
 * @param {string} field
 * @returns {(value: string) => string}
 */
function labelling(field) {
  if (field === "decade") return (value) => decadeInWords(Math.floor(parseInt(value) / 10) * 10);
  const names = field === "set" ? setNames() : undefined;
  return (value) => names?.get(value) ?? value;
}

/**
 * The values that would narrow the list, the most common first. Decades keep their own order.
 * @param {string} field
 * @param {Listed} listed
 * @returns {Promise<Counted[]>}
 */
async function countsOf(field, { catalogue, asked, positions }) {
  /** @type {Map<string, { value: string, holders: Set<number> }>} */
  const found = new Map();
  for (const [value, holders] of await catalogue.valuesOf(field)) {
    const key = filterKey(field, value);
    for (const [position] of holders().filter(([position]) => positions.has(position))) {
      if (!found.has(key)) found.set(key, { value, holders: new Set() });
      found.get(key)?.holders.add(position);
    }
  }
  for (const [chosen, value] of filtersAsked(asked)) found.delete(filterKey(chosen, value));
  const counts = [...found.values()].map(({ value, holders }) => ({ value, count: holders.size }));
  if (field === "decade") return counts.sort((a, b) => Number(a.value) - Number(b.value));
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
  const lines = counts.slice(0, shown).map(({ value, count }) => {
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
  const atFirst = name === "decade" ? DECADES_AT_FIRST : VALUES_AT_FIRST;
  const shown = place().folds?.[name] ?? (isOpenAtFirst ? atFirst : 0);
  const [summary, inside] = [make("summary", { id: `fold-${name}` }, say(name)), make("div", {})];
  const details = make("details", { open: shown > 0 && "" }, summary, inside);
  const fill = async (/** @type {number} */ count) => {
    const failure = (/** @type {unknown} */ error) => make("p", {}, failureInWords(error));
    inside.replaceChildren(make("p", { class: "quiet" }, say("loading")));
    inside.replaceChildren(await content(count).catch(failure));
  };
  summary.addEventListener("click", () => {
    remember({ folds: { ...place().folds, [name]: details.open ? 0 : atFirst } });
    if (!details.open) fill(atFirst);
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

/** @param {Listed} listed */
export async function filtersView(listed) {
  const isSmall = listed.catalogue.length <= MOST_COUNTED_UNASKED;
  const filters = FILTERS.filter((field) => site.fields.includes(field)).map(async (field) => {
    // A small catalogue can tell beforehand which filters have nothing to offer.
    const known = isSmall ? await countsOf(field, listed).catch(() => undefined) : undefined;
    if (known?.length === 0) return undefined;
    return fold(field, isSmall && isWide(), async (shown) =>
      valueList(field, known ?? (await countsOf(field, listed)), listed.asked, shown),
    );
  });
  const order = fold("order", isWide(), () => orderList(listed.asked));
  const folds = await Promise.all([order, ...filters]);
  return make("section", { class: "filters", "aria-label": say("filters") }, ...folds);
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
