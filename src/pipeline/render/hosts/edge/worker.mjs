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
 * @typedef {{ get(key: string, options?: object): Promise<Stored | null>,
 *   head(key: string): Promise<{ size: number, httpEtag: string } | null> }} Bucket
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
 * The first byte that a Range header asks for, and the one after the last.
 * @param {string | null} header @param {number} size
 */
function rangeIn(header, size) {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? "") ?? [];
  if (first) return [Number(first), last ? Math.min(Number(last) + 1, size) : size];
  return last ? [Math.max(size - Number(last), 0), size] : undefined;
}

/** @param {Request} request @param {Bucket} bucket @param {string} key */
async function scanInBucket(request, bucket, key) {
  const found = await bucket.head(key);
  if (!found) return new Response(null, { status: 404 });
  const headers = new Headers({ etag: found.httpEtag, "accept-ranges": "bytes" });
  if (request.headers.get("if-none-match") === found.httpEtag)
    return new Response(null, { status: 304, headers });
  const range = rangeIn(request.headers.get("range"), found.size);
  if (!range) return new Response((await bucket.get(key))?.body, { headers });
  const [offset, end] = range;
  const part = offset < end ? `${offset}-${end - 1}` : "*";
  headers.set("content-range", `bytes ${part}/${found.size}`);
  if (offset >= end) return new Response(null, { status: 416, headers });
  const stored = await bucket.get(key, { range: { offset, length: end - offset } });
  return new Response(stored?.body, { status: 206, headers });
}

/**
 * A picture, a PDF or a recording; or the part of it that a player asks for.
 * @param {Request} request @param {Bindings} env @param {string} key @param {string} address
 */
async function scan(request, env, key, address) {
  const passed = [...request.headers].filter(([name]) => ["range", "if-none-match"].includes(name));
  const found = await (env.BUCKET && !env.ORIGIN
    ? scanInBucket(request, env.BUCKET, key)
    : fetch(address, { cache: "no-store", headers: passed }));
  if ([403, 404].includes(found.status)) return toResponse(failure(404, "Not found."));
  const response = new Response(found.body, found);
  const type = site.scans.types.get(key.slice(key.lastIndexOf(".") + 1));
  if (found.ok) response.headers.set("content-type", type ?? "application/octet-stream");
  response.headers.set("cache-control", "no-cache");
  return response;
}

/**
 * The name and type of a text that is served as it lies; nothing for any other.
 * @param {string} name
 */
function publicFile(name) {
  if (site.texts.test(name)) return [name, site.textTypes.get(name.replace(/.*\./, ""))];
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
    const name = pathname.startsWith(`${site.path}/`) ? pathname.slice(site.path.length + 1) : "";
    const [file, type] = publicFile(name);
    try {
      if (site.scans.path.test(name))
        return await scan(request, env, key(name), `${origin}/${name}`);
      const body = file && (await open(env, key(file), `${origin}/${file}`));
      if (!body || !type) return toResponse(failure(404, "Not found."));
      return new Response(body, { headers: { "content-type": type, "cache-control": "no-cache" } });
    } catch (cause) {
      return toResponse(unavailable(cause));
    }
  },
};
