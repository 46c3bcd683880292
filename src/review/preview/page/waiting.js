// Lists the configuration's mistakes, until there is a site to show.

import { extra } from "./secret.js";

async function showMistakes() {
  const response = await fetch(extra("status"));
  document.getElementById("locked")?.toggleAttribute("hidden", response.ok);
  if (!response.ok) return;
  /** @type {{ page: string | null, errors: import("./ask.js").Said[] }} */
  const { page, errors } = await response.json();
  if (page) return location.replace(page);
  const lines = errors.map(({ place, cause, fix }) => {
    const textContent = `${[place, cause].filter(Boolean).join(": ")}. ${fix}`;
    return Object.assign(document.createElement("li"), { textContent });
  });
  document.querySelector("ul")?.replaceChildren(...lines);
}

setInterval(showMistakes, 1000);
showMistakes();
