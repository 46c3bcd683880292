// Stands in for CloudFront and its bucket around a site's CloudFront Function: PORT SITE ROOT.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { listen } from "./listen.mjs";

const TYPES = { jpg: "image/jpeg", js: "text/javascript; charset=utf-8" };
const [site, root] = process.argv.slice(3);
const code = readFileSync(`${site}/hosts/cloudfront-function.js`, "utf8");
const handler = runInNewContext(`${code}; handler`, { require: createRequire(import.meta.url) });

listen(({ method, uri, query, headers }) => {
  const querystring = Object.create(null);
  for (const [name, value = ""] of query
    .split("&")
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/s))) {
    const first = querystring[name];
    querystring[name] = first
      ? { value: first.value, multiValue: [...(first.multiValue ?? [first]), { value }] }
      : { value };
  }
  const result = handler({
    version: "1.0",
    context: { eventType: "viewer-request" },
    request: { method, uri, querystring, headers: { accept: { value: headers.accept ?? "" } } },
  });
  if (result.statusCode) {
    const given = Object.entries(result.headers).map(([name, { value }]) => [name, value]);
    return { status: result.statusCode, headers: Object.fromEntries(given) };
  }
  const file = root + decodeURIComponent(result.uri);
  if (!existsSync(file)) return { status: 404 };
  const ending = file.split(".").at(-1);
  const type = TYPES[ending] ?? `text/${ending}; charset=utf-8`;
  const sent = { "content-type": type, "cache-control": "no-cache" };
  if (!headers["accept-encoding"]?.includes("gzip"))
    return { status: 200, headers: sent, body: readFileSync(file) };
  return {
    status: 200,
    headers: { ...sent, "content-encoding": "gzip" },
    body: gzipSync(readFileSync(file)),
  };
});
