// Reads the files that catalogue/mod.rs writes. A record goes by its position in the catalogue.

import { Absent, load, site } from "./site.js";
import { say } from "./wording.js";
import { shardOf } from "./words.js";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";

/**
 * A record's position, and the weight from 1 to 4 that a word has in it.
 * @typedef {[number, number]} Holder
 * A word or a value, and its holders. The same one may come several times, for other records.
 * @typedef {[string, () => Holder[]]} Filed
 * @typedef {{ name: string, start: number, length: number, shards: number }} Volume
 */

/** The files of one build, which are good for as long as it is the one that is served. */
let ofBuild = { build: "", files: /** @type {import("./site.js").Memory} */ (new Map()) };

/**
 * @param {keyof typeof site.files} kind
 * @param {string} name
 * @param {import("./site.js").Memory} [memory]
 * @returns {Promise<any>}
 */
function catalogueFile(kind, name, memory) {
  const parse = (/** @type {string} */ text) => {
    // Some servers answer for a missing file with their home page.
    if (text.trimStart().startsWith("<")) throw new Absent(say("missing"));
    return JSON.parse(text);
  };
  return load(site.files[kind].replace(/\{.*\}/, name), parse, memory);
}

/**
 * The two forms are described in catalogue/holders.rs.
 * @param {string} text
 * @param {number} start The position of the volume's first record.
 */
function holdersIn(text, start) {
  /** @type {Holder[]} */
  const holders = [];
  let position = start;
  if (text.startsWith("*")) {
    const bits = Number(text[1]);
    for (const letter of text.slice(2)) {
      for (let shift = 0; shift < 6; shift += bits, position++) {
        const weight = (DIGITS.indexOf(letter) >> shift) % 2 ** bits;
        if (weight) holders.push([position, weight]);
      }
    }
    return holders;
  }
  let [number, shift] = [0, 0];
  for (const letter of text) {
    const digit = DIGITS.indexOf(letter);
    [number, shift] = [number + (digit % 32 << shift), shift + 5];
    if (digit >= 32) continue;
    position += number >> 2;
    holders.push([position++, (number % 4) + 1]);
    [number, shift] = [0, 0];
  }
  return holders;
}

export class Catalogue {
  /**
   * @param {[string, number, number][]} volumes
   * @param {import("./site.js").Memory} files
   */
  constructor(volumes, files) {
    this.files = files;
    this.length = 0;
    /** @type {Volume[]} */
    this.volumes = [];
    for (const [name, length, shards] of volumes) {
      this.volumes.push({ name, start: this.length, length, shards });
      this.length += length;
    }
    // Every view will need these, and a slow line should not wait for them later.
    if (volumes.length === 1) catalogueFile("blocks", volumes[0][0], files).catch(() => {});
  }

  /**
   * @param {"words" | "values"} kind
   * @param {(volume: Volume) => string | number} part
   */
  async inEachVolume(kind, part) {
    const each = this.volumes.map(async (volume) => {
      /** @type {Record<string, string>} */
      const file = await catalogueFile(kind, `${volume.name}-${part(volume)}`, this.files);
      return Object.entries(file).map(
        ([key, text]) => /** @type {Filed} */ ([key, () => holdersIn(text, volume.start)]),
      );
    });
    return (await Promise.all(each)).flat();
  }

  /**
   * The word, among others that lie with it.
   * @param {string} word
   */
  beside(word) {
    return this.inEachVolume("words", ({ shards }) => shardOf(word, shards));
  }

  /** @param {string} field */
  async valuesOf(field) {
    return site.fields.includes(field) ? this.inEachVolume("values", () => field) : [];
  }

  /**
   * @param {number} position
   * @returns {Promise<string[]>} As in catalogue/card.rs.
   */
  async cardAt(position) {
    const volume = this.volumes.find(({ start, length }) => position < start + length);
    /** @type {[string]} */
    const [blocks] = await catalogueFile("blocks", volume?.name ?? "", this.files);
    let at = position - (volume?.start ?? 0);
    for (const [, name, length] of blocks.matchAll(/(\w+):(\d+)/g)) {
      if (at < Number(length)) return (await catalogueFile("cards", name, this.files))[at];
      at -= Number(length);
    }
    throw new SyntaxError();
  }

  /**
   * What the record's page says of the item.
   * @param {number} position
   */
  async textAt(position) {
    const parse = (/** @type {string} */ html) => {
      const page = new DOMParser().parseFromString(html, "text/html");
      const values = [...page.querySelectorAll("h1, .record dd")];
      return values.map((value) => value.textContent ?? "");
    };
    return load((await this.cardAt(position))[8], parse, this.files);
  }
}

/**
 * Stands for all that the page shows, and changes with any of it.
 * @returns {Promise<string>}
 */
export async function servedBuild() {
  return (await catalogueFile("catalogue", "")).build;
}

export async function openCatalogue() {
  const { build, volumes } = await catalogueFile("catalogue", "");
  if (build !== ofBuild.build) ofBuild = { build, files: new Map() };
  return new Catalogue(volumes, ofBuild.files);
}

/**
 * @param {Catalogue} catalogue
 * @param {string} key
 */
export async function holdersOf(catalogue, key) {
  const filed = (await catalogue.beside(key)).filter(([word]) => word === key);
  return filed.flatMap(([, holders]) => holders());
}
