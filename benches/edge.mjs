// Prints the milliseconds of CPU that one answer costs the edge function: SITE QUERY.
import { readFileSync } from "node:fs";

const [site, query] = process.argv.slice(2);
const { respondInBytes } = await import(`${site}/hosts/oai-edge.mjs`);
const REQUESTS = 200;

/** @param {string} path */
const read = async (path) => {
  // Not a Buffer, whose searches are quicker than those that a Worker has.
  const { buffer, byteOffset, length } = readFileSync(`${site}/${path}`);
  return new Uint8Array(buffer, byteOffset, length);
};
const before = process.cpuUsage();
for (let count = 0; count < REQUESTS; count++) {
  const { status, body } = await respondInBytes("GET", query, read);
  if (status !== 200 || body.length < 10_000) throw new Error(new TextDecoder().decode(body));
}
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000 / REQUESTS);
