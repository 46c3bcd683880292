// The entry point for Cloudflare Workers, written by oai-static.
// The site lies in the R2 binding BUCKET under PREFIX, or at the address ORIGIN.

import {
  failure,
  forBrowser,
  isEndpoint,
  readFrom,
  respondInBytes,
  unavailable,
  versionAt,
} from "./oai-edge.mjs";
import site from "./settings.mjs";

/**
 * @typedef {{ body: ReadableStream, arrayBuffer(): Promise<ArrayBuffer>,
 *   httpMetadata?: { contentEncoding?: string } }} Stored
 * @typedef {{ get(key: string): Promise<Stored | null> }} Bucket
 */
/** @typedef {{ BUCKET?: Bucket, PREFIX?: string, ORIGIN?: string }} Bindings */

/** @param {import("./oai-edge.mjs").Reply} reply */
function toResponse({ status, headers, body }) {
  return new Response(body, { status, headers });
}

/**
 * The page and the ledger are streamed, as they can be large.
 * @param {Bindings} env @param {string} key @param {string} address
 */
async function open(env, key, address) {
  if (env.BUCKET && !env.ORIGIN) {
    const stored = await env.BUCKET.get(key);
    // `publish` packs a large ledger.
    const isPacked = stored?.httpMetadata?.contentEncoding === "gzip";
    return isPacked ? stored.body.pipeThrough(new DecompressionStream("gzip")) : stored?.body;
  }
  const response = await fetch(address, { cache: "no-store" });
  if (![200, 403, 404].includes(response.status)) throw new Error(`HTTP ${response.status}`);
  return response.ok ? response.body : null;
}

/**
 * The name and type of a file that is served as it lies; nothing for any other.
 * @param {string} pathname
 */
function publicFile(pathname) {
  const name = pathname.startsWith(`${site.path}/`) ? pathname.slice(site.path.length + 1) : "";
  const inCatalogue = name.startsWith(site.catalogue) && name.slice(site.catalogue.length);
  if (inCatalogue && /^[a-z0-9-]+\.json$/.test(inCatalogue)) return [name, "application/json"];
  return Object.entries(site.publicFiles).find(([known]) => known === name) ?? [];
}

export default {
  /** @param {Request} request @param {Bindings} env */
  async fetch(request, env) {
    const { pathname, search } = new URL(request.url);
    const origin = (env.ORIGIN ?? "").replace(/\/$/, "");
    /** @param {string} path */
    const key = (path) => [...(env.PREFIX ?? "").split("/").filter(Boolean), path].join("/");
    if (isEndpoint(pathname)) {
      /** @type {import("./oai-edge.mjs").Read} */
      const fromBucket = async (path) => {
        const stored = await env.BUCKET?.get(key(path));
        return stored ? new Uint8Array(await stored.arrayBuffer()) : null;
      };
      const query = request.method === "POST" ? await request.text() : search.slice(1);
      return toResponse(
        forBrowser(request.method, query, request.headers.get("accept") ?? "") ??
          (await respondInBytes(request.method, query, origin ? readFrom(origin) : fromBucket)),
      );
    }
    const version = versionAt(pathname);
    if (version) return toResponse(version);
    const [file, type] = publicFile(pathname);
    try {
      const body = file && (await open(env, key(file), `${origin}/${file}`));
      if (!body || !type) return toResponse(failure(404, "Not found."));
      return new Response(body, { headers: { "content-type": type, "cache-control": "no-cache" } });
    } catch (cause) {
      return toResponse(unavailable(cause));
    }
  },
};
