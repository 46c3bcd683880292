// Splits text as words.rs does when it writes the index.

const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff`;
const UNSPACED_RUN = new RegExp(String.raw`([${UNSPACED}\u{20000}-\u{3ffff}]+)`, "u");
const STEM = 4;
const LONGEST_WORD = 40;

/** @param {string} text */
export function wordsIn(text) {
  const folded = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ς", "σ");
  const stretches = folded.split(/[^\p{Alphabetic}\p{N}]+/u);
  const runs = stretches.flatMap((stretch) => stretch.split(UNSPACED_RUN)).filter(Boolean);
  return runs.flatMap((run) => {
    const letters = [...run];
    return UNSPACED_RUN.test(run)
      ? letters.map((_, start) => letters.slice(start, start + 2).join(""))
      : [letters.slice(0, LONGEST_WORD).join("")];
  });
}

/** @param {string} word */
function stemLength(word) {
  if (word.startsWith(":")) return Infinity;
  return UNSPACED_RUN.test(word) ? 1 : STEM;
}

/**
 * A word as long as a stem also finds those that begin with it.
 * @param {string} asked
 */
export function finder(asked) {
  const isLong = [...asked].length >= stemLength(asked);
  return (/** @type {string} */ word) => (isLong ? word.startsWith(asked) : word === asked);
}

/**
 * @param {string} word
 * @param {number} shards
 */
export function shardOf(word, shards) {
  let hash = 0x811c9dc5;
  for (const letter of [...word].slice(0, stemLength(word))) {
    hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  }
  return (hash >>> 8) % shards;
}
