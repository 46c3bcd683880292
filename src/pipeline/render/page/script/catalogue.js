// Lists and searches from the catalogue's files: one for each word, and those of the cards shown.

import { Absent, load, site } from "./site.js";
import { finder, shardOf, wordsIn } from "./words.js";

/** @typedef {Map<string, Set<string> | "all">} Holders For each block, its records' tags. */

/**
 * @param {keyof typeof site.files} kind
 * @param {string | number} [name]
 * @returns {Promise<any>}
 */
function catalogueFile(kind, name = "") {
  return load(site.files[kind].replace(/\{.*\}/, String(name)), (text) => {
    // Some servers answer for a missing file with their home page.
    if (text.trimStart().startsWith("<")) throw new Absent("The catalogue is not served.");
    return JSON.parse(text);
  });
}

/**
 * @param {string} word
 * @param {number} shards
 */
async function holdersOf(word, shards) {
  /** @type {Record<string, string>} */
  const shard = await catalogueFile("words", shardOf(word, shards));
  /** @type {Holders} */
  const holders = new Map();
  const groups = Object.keys(shard)
    .filter(finder(word))
    .flatMap((found) => shard[found].trim().split(" "));
  for (const [block, tags] of groups.map((group) => group.split(":"))) {
    const known = holders.get(block) ?? new Set();
    if (known !== "all") tags?.match(/../g)?.forEach((tag) => known.add(tag));
    holders.set(block, tags ? known : "all");
  }
  return holders;
}

/**
 * The tags of the block's records that hold every word.
 * @param {string} block
 * @param {Holders[]} each
 */
function common(block, each) {
  const limits = each
    .map((holders) => holders.get(block) ?? new Set())
    .filter((tags) => tags !== "all");
  if (!limits.length) return "all";
  return new Set([...limits[0]].filter((tag) => limits.every((tags) => tags.has(tag))));
}

/**
 * @param {string} block
 * @param {Set<string> | "all"} tags
 * @returns {Promise<import("./site.js").Card[]>}
 */
async function cardsIn(block, tags) {
  /** @type {string[][]} */
  const cards = await catalogueFile("cards", block);
  return cards
    .filter(([tag]) => tags === "all" || tags.has(tag))
    .map(([, identifier, title, lang, byline]) => ({ identifier, title, lang, byline }));
}

/** A static repository may have been copied without it. */
export async function hasCatalogue() {
  try {
    return Boolean(await catalogueFile("catalogue"));
  } catch (error) {
    if (error instanceof Absent) return false;
    throw error;
  }
}

/**
 * @param {import("./site.js").Selection} selection
 * @returns {Promise<import("./site.js").Listing>}
 */
export async function listFromCatalogue({ set, words, start, end }) {
  /** @type {{ shards: number, blocks: [string, number][] }} */
  const { shards, blocks } = await catalogueFile("catalogue");
  const asked = new Set([...wordsIn(words), ...(set ? [`:${set}`] : [])]);
  const each = await Promise.all([...asked].map((word) => holdersOf(word, shards)));
  const parts = [];
  let total = 0;
  for (const [block, length] of blocks) {
    const tags = common(block, each);
    const [count, before] = [tags === "all" ? length : tags.size, total];
    total += count;
    if (count > 0 && total > start && before < end) {
      const shown = [Math.max(start - before, 0), end - before];
      parts.push(cardsIn(block, tags).then((cards) => cards.slice(...shown)));
    }
  }
  return { total, cards: (await Promise.all(parts)).flat() };
}
