// The entry point for Lambda@Edge, written by oai-static: for the origin request event with
// "include body" on.
// The site lies in the distribution's own origin, under the base URL's path.

import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import {
  failure,
  forBrowser,
  isEndpoint,
  readFrom,
  respondInBytes,
  versionAt,
} from "./oai-edge.mjs";
import site from "./settings.mjs";

const LARGEST_BODY = 1_040_000;

/**
 * @typedef {{ domainName: string, path: string, protocol?: string, port?: number,
 *   region?: string }} Origin
 */
/**
 * @typedef {object} EdgeRequest
 * @property {string} method
 * @property {string} uri
 * @property {string} querystring
 * @property {Record<string, { value: string }[] | undefined>} headers
 * @property {{ data: string, encoding: "base64" | "text" }} [body]
 * @property {{ s3?: Origin, custom?: Origin }} origin
 */

/** @param {import("./oai-edge.mjs").Reply} reply @param {boolean} gzip @returns {object} */
function toEdgeResponse({ status, headers, body }, gzip) {
  const sent = gzip
    ? gzipSync(body, { level: 1 }).toString("base64")
    : Buffer.from(body).toString();
  if (Buffer.byteLength(sent) > LARGEST_BODY)
    return toEdgeResponse(failure(500, "This answer is larger than Lambda@Edge can send."), false);
  const all = Object.entries({
    ...headers,
    vary: "accept-encoding",
    ...(gzip ? { "content-encoding": "gzip" } : {}),
  });
  return {
    status: String(status),
    headers: Object.fromEntries(all.map(([name, value]) => [name, [{ value }]])),
    bodyEncoding: gzip ? "base64" : "text",
    body: sent,
  };
}

/**
 * S3's certificate covers no bucket whose name has dots, so such a name goes into the path.
 * @param {EdgeRequest["origin"]} origin
 */
export function originAddress({ s3, custom }) {
  const { domainName, path, protocol = "https", port } = /** @type {Origin} */ (s3 ?? custom);
  const [, bucket, region] =
    /^(.+\..+)\.s3(?:[.-]([a-z0-9-]+))?\.amazonaws\.com$/.exec(domainName) ?? [];
  if (s3 && bucket)
    return `https://s3.${region ?? (s3.region || "us-east-1")}.amazonaws.com/${bucket}${path}`;
  return `${protocol}://${domainName}${port ? `:${port}` : ""}${path}`;
}

/** @param {{ Records: { cf: { request: EdgeRequest } }[] }} event */
export async function handler(event) {
  const { request } = event.Records[0].cf;
  const version = versionAt(request.uri);
  if (version) return toEdgeResponse(version, false);
  if (!isEndpoint(request.uri)) return request;
  const accept = request.headers.accept?.[0].value ?? "";
  const redirect = forBrowser(request.method, request.querystring, accept);
  if (redirect) return toEdgeResponse(redirect, false);
  const read = readFrom(originAddress(request.origin) + site.path);
  const posted = Buffer.from(
    request.body?.data ?? "",
    request.body?.encoding === "base64" ? "base64" : "utf8",
  ).toString();
  const reply = await respondInBytes(
    request.method,
    request.method === "POST" ? posted : request.querystring,
    read,
  );
  const accepted = request.headers["accept-encoding"]?.map(({ value }) => value).join() ?? "";
  return toEdgeResponse(reply, /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))/.test(accepted));
}
