// Pages through a set by asking the endpoint, as a harvester would. Record text is only ever set as
// text.

const OAI = "http://www.openarchives.org/OAI/2.0/";
const baseUrl = byId("base-url").textContent ?? "";
// A preview runs at another address than the base URL, so the endpoint is found from this page's
// own.
const folder = location.pathname.replace(/\/[^/]*$/, "");
const endpoint = baseUrl.endsWith("/") ? `${folder}/` : folder || "/";

/**
 * The requests for the pages so far; the last is the one on show.
 * @type {Record<string, string>[]}
 */
let trail = [];
let nextToken = "";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} text @param {string | null} [lang] */
function textElement(tag, text, lang) {
  const element = document.createElement(tag);
  element.textContent = text;
  if (lang) element.lang = lang;
  return element;
}

/** @param {Element | Document} parent @param {string} name */
function first(parent, name) {
  return parent.getElementsByTagNameNS(OAI, name)[0];
}

/** @param {Element} record */
function recordView(record) {
  const fields = [...(first(record, "metadata")?.firstElementChild?.children ?? [])];
  const title = fields.find((field) => field.localName === "title") ?? first(record, "identifier");
  const list = document.createElement("dl");
  for (const field of [...fields, ...first(record, "header").children]) {
    const name = field.namespaceURI === OAI ? `OAI ${field.localName}` : field.localName;
    list.append(
      textElement("dt", name),
      textElement("dd", field.textContent ?? "", field.getAttribute("xml:lang")),
    );
  }
  const view = document.createElement("details");
  const heading = `${fields.length ? "" : "Deleted: "}${title.textContent}`;
  view.append(textElement("summary", heading, title.getAttribute("xml:lang")), list);
  return view;
}

/** @param {Record<string, string>[]} requests */
async function show(requests) {
  trail = requests;
  byId("reader").hidden = false;
  byId("status").textContent = "Loading…";
  byId("reader-title").focus();
  let records = /** @type {Element[]} */ ([]);
  let status;
  let token = "";
  try {
    const response = await fetch(
      `${endpoint}?${new URLSearchParams({ verb: "ListRecords", ...requests.at(-1) })}`,
    );
    const xml = new DOMParser().parseFromString(await response.text(), "text/xml");
    if (!first(xml, "OAI-PMH")) throw new Error(`HTTP ${response.status}, and no OAI-PMH response`);
    records = [...xml.getElementsByTagNameNS(OAI, "record")];
    token = first(xml, "resumptionToken")?.textContent ?? "";
    status =
      first(xml, "error")?.textContent ??
      `Page ${requests.length}, with ${records.length} of the records.`;
  } catch (error) {
    status = `The endpoint could not be read. ${error}`;
  }
  // A later click may have overtaken this one.
  if (trail !== requests) return;
  nextToken = token;
  byId("status").textContent = status;
  byId("records").replaceChildren(...records.map(recordView));
  byId("previous").toggleAttribute("disabled", requests.length < 2);
  byId("next").toggleAttribute("disabled", !token);
}

for (const link of document.querySelectorAll("a")) {
  if (link.href.startsWith(`${baseUrl}?`)) link.href = endpoint + link.search;
  const set = link.dataset.set;
  if (set === undefined) continue;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    byId("reader-title").textContent = link.textContent;
    show([{ metadataPrefix: "oai_dc", ...(set ? { set } : {}) }]);
  });
}
byId("next").addEventListener("click", () => show([...trail, { resumptionToken: nextToken }]));
byId("previous").addEventListener("click", () => show(trail.slice(0, -1)));
byId("copy").hidden = !navigator.clipboard;
byId("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText(baseUrl);
  byId("copy").textContent = "Copied";
});
