// Prints the milliseconds of CPU that one answer costs the edge function, decoding and encoding
// included: SITE QUERY.
import { readFileSync } from "node:fs";

const [site, query] = process.argv.slice(2);
const { respond } = await import(`${site}/hosts/oai-edge.mjs`);
const REQUESTS = 200;

/** @param {string} path */
const read = async (path) => new TextDecoder().decode(readFileSync(`${site}/${path}`));
const before = process.cpuUsage();
for (let count = 0; count < REQUESTS; count++) {
  const { status, body } = await respond("GET", query, read);
  if (status !== 200 || new TextEncoder().encode(body).length < 10_000) throw new Error(body);
}
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000 / REQUESTS);
