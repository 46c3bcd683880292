// Stands in for CloudFront around a site's Lambda@Edge handler: PORT SITE ORIGIN.
import { listen } from "./listen.mjs";

const { handler } = await import(`${process.argv[3]}/hosts/lambda.mjs`);
const origin = new URL(process.argv[4]);
const path = origin.pathname.replace(/\/$/, "");

listen(async ({ method, uri, query, headers, body }) => {
  const request = {
    clientIp: "127.0.0.1",
    method,
    uri,
    querystring: query,
    headers: Object.fromEntries(
      Object.entries(headers).map(([key, value]) => [key, [{ key, value }]]),
    ),
    body: {
      inputTruncated: false,
      action: "read-only",
      encoding: "base64",
      data: body.toString("base64"),
    },
    origin: {
      custom: {
        customHeaders: {},
        domainName: origin.hostname,
        path,
        port: Number(origin.port),
        protocol: "http",
      },
    },
  };
  const result = await handler({
    Records: [{ cf: { config: { eventType: "origin-request" }, request } }],
  });
  if (!result.status) {
    // rclone keeps an object's headers in the memory of the server that took it, so they are
    // restated here.
    const range = headers.range ? { range: headers.range } : {};
    const passed = await fetch(origin.origin + path + result.uri, { headers: range });
    const ofContent = [...passed.headers].filter(([name]) => /^content-(type|range)$/.test(name));
    return {
      status: passed.status,
      headers: { "cache-control": "no-cache", ...Object.fromEntries(ofContent) },
      body: Buffer.from(await passed.arrayBuffer()),
    };
  }
  if (JSON.stringify(result).length > 1024 * 1024 + result.body.length / 8) return { status: 502 };
  return {
    status: Number(result.status),
    headers: Object.fromEntries(
      Object.entries(result.headers).map(([name, [{ value }]]) => [name, value]),
    ),
    body: Buffer.from(result.body, result.bodyEncoding === "base64" ? "base64" : "utf8"),
  };
});
