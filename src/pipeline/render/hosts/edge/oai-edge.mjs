// Answers OAI-PMH requests from the files of a site written by oai-static. It checks the request,
// reads at most four of the site's files, and carries out the includes in them. It writes nothing,
// and reaches only the origin that worker.mjs or lambda.mjs, its entry points, give it.

import site from "./settings.mjs";

/**
 * @typedef {(path: string) => Promise<Uint8Array | null>} Read Gives null for a missing file, and
 * throws if the origin fails.
 */
/** @typedef {Record<string, string>} Texts */
/** @typedef {{ status: number, headers: Texts, body: Uint8Array<ArrayBuffer> }} Reply */

const DIRECTIVE =
  /^<!--#(\w+) (?:encoding="none" )?(?:\w+="([^"]*)" )?(?:value=(["'])(.*?)\3 )?-->/;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/**
 * Whether this is the endpoint's own path, with or without a closing slash.
 * @param {string} path
 */
export function isEndpoint(path) {
  return path === site.path || path === `${site.path}/`;
}

/** @param {number} status @param {string} message @param {Texts} [headers] @returns {Reply} */
export function failure(status, message, headers = {}) {
  return {
    status,
    headers: {
      "content-type": "text/plain; charset=utf-8",
      "cache-control": "no-cache",
      ...headers,
    },
    body: encoder.encode(`${message}\n`),
  };
}

/**
 * Leads a browser that asks nothing to the page for people.
 * @param {string} method @param {string} query @param {string} accept @returns {Reply | null}
 */
export function forBrowser(method, query, accept) {
  const isBrowser = method === "GET" && accept.includes(site.browserType);
  if (!isBrowser || site.hasVerb.test(query)) return null;
  const location = query ? `${site.pageAddress}?${query}` : site.pageAddress;
  return failure(302, `The records are at ${site.pageAddress}`, { location });
}

/**
 * Tells `publish` and `verify` which version of this code is installed.
 * @param {string} path @returns {Reply | null}
 */
export function versionAt(path) {
  const { header, number } = site.version;
  if (path !== `${site.path}/${site.version.path}`) return null;
  return failure(200, String(number), { [header]: String(number) });
}

/** @param {unknown} cause */
export function unavailable(cause) {
  return failure(503, `The files of this OAI-PMH endpoint cannot be read. ${cause}`, {
    "retry-after": "60",
  });
}

/**
 * Reads from a web server or a bucket. S3 says 403 for a missing key.
 * @param {string} origin @returns {Read}
 */
export function readFrom(origin) {
  return async (path) => {
    const response = await fetch(`${origin}/${path}`, { cache: "no-store" });
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.status === 404 || response.status === 403) return null;
    if (response.status !== 200) throw new Error(`HTTP ${response.status} for ${path}`);
    return bytes;
  };
}

/**
 * As `respondInBytes`, for an entry point that reads and answers in text.
 * @param {string} method @param {string} query
 * @param {(path: string) => Promise<string | null>} read
 */
export async function respond(method, query, read) {
  const reply = await respondInBytes(method, query, async (path) => {
    const text = await read(path);
    return text === null ? null : encoder.encode(text);
  });
  return { ...reply, body: decoder.decode(reply.body) };
}

/**
 * Records pass through as bytes: decoding and encoding them would cost most of the time.
 * @param {string} method
 * @param {string} query The query string, or the body of a POST.
 * @param {Read} read
 * @returns {Promise<Reply>}
 */
export async function respondInBytes(method, query, read) {
  if (!["GET", "HEAD", "POST"].includes(method))
    return failure(405, "Use GET or POST.", { allow: "GET, HEAD, POST" });
  const request = parse(query.slice(0, site.longestQuery + 1));
  let content;
  try {
    content = typeof request === "string" ? [request] : await answer(request, read);
  } catch (cause) {
    return unavailable(cause);
  }
  const echoed =
    typeof request === "string" || !site.anyUri.test(request.identifier ?? "") ? {} : request;
  const attributes = Object.entries(echoed).map(
    ([name, value]) => ` ${name}="${escaped(fromBytes(value))}"`,
  );
  const now = `${new Date().toISOString().slice(0, 19)}Z`;
  const echo = `<request${attributes.join("")}>${site.baseUrl}</request>`;
  const body = joined([
    `${site.opening}${now}</responseDate>\n${echo}\n`,
    ...content,
    site.closing,
  ]);
  return {
    status: 200,
    headers: { "content-type": "text/xml; charset=utf-8", "cache-control": "no-cache" },
    body,
  };
}

/** @typedef {(string | Uint8Array)[]} Parts */

/** @param {Parts} parts */
function joined(parts) {
  const all = parts.map((part) => (typeof part === "string" ? encoder.encode(part) : part));
  const whole = new Uint8Array(all.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of all) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** @param {string} text */
function escaped(text) {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");
}

/**
 * Values are kept as bytes, one to a character, because the usual decoders hide invalid UTF-8.
 * @param {string} raw
 */
function decoded(raw) {
  const bytes = String.fromCharCode(...encoder.encode(raw.replaceAll("+", " ")));
  return bytes.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/** @param {string} bytes */
function toArray(bytes) {
  return Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
}

/** @param {string} bytes */
function fromBytes(bytes) {
  return new TextDecoder("utf-8", { fatal: false, ignoreBOM: true }).decode(toArray(bytes));
}

/** @param {string} bytes @param {number} digits */
async function digest(bytes, digits) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", toArray(bytes)), 0, digits / 2);
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The request's arguments, or the error that refuses it.
 * @param {string} query @returns {Texts | string}
 */
function parse(query) {
  const pairs = query
    .split("&")
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/s, 2).map(decoded));
  const verbs = pairs.filter(([name]) => name === "verb");
  const forms = site.forms.filter((form) => verbs.length === 1 && form.verbs.includes(verbs[0][1]));
  if (!forms.length) return site.errors.badVerb;

  const request = Object.fromEntries(pairs);
  const names = pairs.map(([name]) => name).filter((name) => name !== "verb");
  /** @param {{ required: string[], optional: string[] }} form */
  const fits = ({ required, optional }) =>
    required.every((name) => names.includes(name)) &&
    names.every((name) => required.includes(name) || optional.includes(name));
  const { from, until } = request;
  const legal =
    query.length <= site.longestQuery &&
    !/%(?![0-9a-f]{2})/i.test(query) &&
    new Set(names).size === names.length &&
    forms.some(fits) &&
    Object.entries(site.values).every(
      ([name, pattern]) => !names.includes(name) || pattern.test(request[name] ?? ""),
    ) &&
    (!from || !until || (from.length === until.length && from <= until));
  return legal ? request : site.errors.badArgument;
}

/**
 * One of the site's file names, with these parts in the place of its placeholders.
 * @param {string} pattern @param {string[]} parts
 */
function fileName(pattern, ...parts) {
  return pattern.replace(/\{[^}]*\}/g, () => parts.shift() ?? "");
}

/**
 * The files that may answer, in the order to try them, and the variables that they read. Only the
 * last file can say that something does not exist.
 * @typedef {{ files: string[], variables: Texts }} Route
 */

/** @param {Texts} request @returns {Promise<Route | null>} Null for a bad token. */
async function route(request) {
  const { verb, identifier, metadataPrefix = "", resumptionToken } = request;
  const kind = /** @type {Texts} */ (site.letters)[verb];
  if (resumptionToken) return tokenRoute(resumptionToken, kind);
  if (identifier) return itemRoute(identifier, verb, metadataPrefix);
  if (kind) return listRoute(request, kind);
  return { files: [/** @type {Texts} */ (site.verbFiles)[verb]], variables: {} };
}

/** @param {string} token @param {string | undefined} kind @returns {Route | null} */
function tokenRoute(token, kind) {
  const { list_page, list_index, token_lookup } = site.files;
  if (!kind) return { files: [token_lookup], variables: { name: site.setsKey + token } };
  const [, name, letter, key, lo, tail] = site.token.exec(token) ?? [];
  if (letter !== kind) return null;
  const hi = tail.slice(1) || site.latest;
  return {
    files: [fileName(list_page, name, kind, key), fileName(list_index, name), token_lookup],
    variables: { name, kind, key, lo, hi, tail, last: "<resumptionToken/>" },
  };
}

/** @param {string} name @param {string} verb @param {string} prefix @returns {Promise<Route>} */
async function itemRoute(name, verb, prefix) {
  const { plain_item, hashed_item, item_lookup } = site.files;
  const local = name.startsWith(site.identifierStart)
    ? name.slice(site.identifierStart.length)
    : "";
  const hash = await digest(name, site.digits.item);
  const file = site.plainId.test(local)
    ? fileName(plain_item, local.slice(-1), local)
    : fileName(hashed_item, hash[0], hash);
  return { files: [file, item_lookup], variables: { name, verb, prefix } };
}

/** @param {Texts} request @param {string} kind @returns {Promise<Route>} */
async function listRoute({ metadataPrefix: prefix, set = "", from, until }, kind) {
  const lo = from ? `${from.replace(/\D/g, "")}000000`.slice(0, 14) : site.earliest;
  const hi = until ? `${until.replace(/\D/g, "")}235959`.slice(0, 14) : site.latest;
  const name = `${prefix}:${set}`;
  const index = fileName(site.files.list_index, await digest(name, site.digits.list));
  return {
    files: [index, site.files.list_lookup],
    variables: { name, prefix, kind, key: `${lo}0000000000`, lo, hi, tail: until ? `-${hi}` : "" },
  };
}

/** @param {Texts} request @param {Read} read @returns {Promise<Parts>} */
async function answer(request, read) {
  const found = await route(request);
  if (!found) return [site.errors.badResumptionToken];
  /** @type {Texts} */
  const variables = {
    oai_root: site.data,
    oai_hex: "\\x",
    oai_end: "$",
    oai_fault: "A file is cut short.",
  };
  for (const [name, value] of Object.entries(found.variables)) variables[`oai_${name}`] = value;

  const missing = new Set();
  /** @type {Parts} */
  const output = [];
  /** @param {string[]} paths @returns {Promise<void>} */
  const include = async (paths) => {
    for (const path of paths.filter((path) => !missing.has(path))) {
      const bytes = await read(path);
      if (bytes !== null) return run(bytes, variables, output, include);
      missing.add(path);
    }
    throw new Error(`${paths.at(-1)} is missing.`);
  };
  await include(found.files.map((file) => `${site.data}/${file}`));
  if (variables.oai_fault) throw new Error(variables.oai_fault);
  return output;
}

/** Where each directive begins and ends, with its parts. @param {Uint8Array} bytes */
function* directives(bytes) {
  const [less, bang, dash, greater] = encoder.encode("<!->");
  // Records have many of the other characters that begin a directive, but few of this.
  for (let at = bytes.indexOf(bang); at >= 0; at = bytes.indexOf(bang, at + 1)) {
    if (bytes[at - 1] !== less) continue;
    let end = bytes.indexOf(greater, at);
    while (end >= 0 && bytes[end - 1] !== dash) end = bytes.indexOf(greater, end + 1);
    const parts = end < 0 ? null : DIRECTIVE.exec(decoder.decode(bytes.subarray(at - 1, end + 1)));
    if (parts) yield { start: at - 1, end: end + 1, parts };
  }
}

/**
 * Carries out a file's directives.
 * @param {Uint8Array} bytes
 * @param {Texts} variables
 * @param {Parts} output
 * @param {(paths: string[]) => Promise<void>} include
 */
async function run(bytes, variables, output, include) {
  /** @param {string} template */
  const expand = (template) =>
    template.replace(/\$\{?(\w+)\}?/g, (_, name) => variables[name] ?? "");
  /** @param {string} condition */
  const holds = (condition) => {
    const [left, right] = condition.split(" = ");
    if (right === undefined) return expand(left) !== "";
    if (right === "/$oai_order/" || right === "/$oai_within/") {
      // Stamps of equal length, which servers must compare by a pattern: AxBx0123456789 means A ≤
      // B.
      const stamps = expand(left).split("x").slice(0, -1);
      return stamps.every(
        (stamp, at) => /^\d+$/.test(stamp) && (at === 0 || stamps[at - 1] <= stamp),
      );
    }
    return right.startsWith("/")
      ? new RegExp(expand(right.slice(1, -1))).test(expand(left))
      : expand(left) === right;
  };
  let [position, printing, chosen] = [0, true, false];
  for (const { start, end, parts } of directives(bytes)) {
    const { 1: command, 2: subject, 4: value } = parts;
    if (printing && start > position) output.push(bytes.subarray(position, start));
    position = end;
    if (command === "if") chosen = printing = holds(subject);
    else if (command === "elif" || command === "else") {
      printing = !chosen && (command === "else" || holds(subject));
      chosen ||= printing;
    } else if (command === "endif") printing = true;
    else if (printing && command === "set") variables[subject] = expand(value);
    else if (printing && command === "echo") output.push(variables[subject] ?? "");
    else if (printing && command === "include") await include([expand(subject)]);
  }
  if (printing) output.push(bytes.subarray(position));
}
