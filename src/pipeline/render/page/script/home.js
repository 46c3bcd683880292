// Brings the front page to life. Without a script it is whole, and leads to a list of all records.

import { byId, direction } from "./dom.js";
import { endpoint, setLinks, site } from "./site.js";
import { say } from "./wording.js";

const SETS_AT_FIRST = 20;

/** @param {boolean} showsAll */
function filterSets(showsAll) {
  const wanted = /** @type {HTMLInputElement} */ (byId("set-filter")).value.trim().toLowerCase();
  const rows = setLinks()
    .slice(1)
    .map((link) => /** @type {HTMLElement} */ (link.closest("tr")));
  const matching = rows.filter((row) =>
    row.firstElementChild?.textContent?.toLowerCase().includes(wanted),
  );
  const shown = new Set(showsAll ? matching : matching.slice(0, SETS_AT_FIRST));
  for (const row of rows) row.hidden = !shown.has(row);
  byId("set-count").textContent = say("sets_shown", { shown: shown.size, all: rows.length });
  byId("all-sets").hidden = shown.size === matching.length;
}

export function prepareHome() {
  for (const picture of byId("home").querySelectorAll("img")) {
    picture.addEventListener("error", () => picture.remove());
  }
  for (const link of document.querySelectorAll("a")) {
    if (link.href.startsWith(`${site.baseUrl}?`)) link.href = endpoint + link.search;
  }
  for (const text of document.querySelectorAll("[dir=auto]:not(input)")) {
    text.setAttribute("dir", direction(text.textContent ?? ""));
  }
  if (setLinks().length > SETS_AT_FIRST + 1) {
    byId("set-controls").hidden = false;
    filterSets(false);
    byId("set-filter").addEventListener("input", () => filterSets(false));
    byId("all-sets").addEventListener("click", () => {
      filterSets(true);
      byId("set-filter").focus();
    });
  }
  byId("copy").hidden = !navigator.clipboard;
  byId("copy").addEventListener("click", async () => {
    await navigator.clipboard.writeText(site.baseUrl);
    byId("copy").textContent = say("copied");
  });
}
