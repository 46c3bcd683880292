// Adds the preview's views to the page for people.

import { byId, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { go, views } from "../../../pipeline/render/page/script/main.js";
import { site } from "../../../pipeline/render/page/script/site.js";
import { SCREENS, askPreview } from "./ask.js";
import { startBar } from "./bar.js";
import { columnsView } from "./columns.js";
import { defaultsView } from "./defaults.js";
import { filesView } from "./files.js";
import { goalView, refusedView } from "./goal.js";
import { leftOutView, placesView, problemsView } from "./problems.js";
import { changeView, publishView } from "./publish.js";
import { rowView } from "./source.js";
import { startView } from "./start.js";
import { valuesView } from "./values.js";

const ownViews = {
  record: rowView,
  file: rowView,
  start: startView,
  files: filesView,
  values: valuesView,
  fields: columnsView,
  defaults: defaultsView,
  goal: goalView,
  refused: refusedView,
  problems: problemsView,
  problem: placesView,
  "left-out": leftOutView,
  publish: publishView,
  change: changeView,
};
Object.assign(views, ownViews);

const destinationLinks = Object.entries(SCREENS).map(([view, name]) =>
  linkTo({ [view]: "" }, name),
);
const privateNote = make("span", {}, "A preview that only you can see");
document
  .querySelector("header")
  ?.prepend(
    make(
      "nav",
      { id: "preview", lang: "en", "aria-label": "Preview" },
      privateNote,
      ...destinationLinks,
    ),
  );

function markDestination() {
  const here = [...new URLSearchParams(location.search).keys()][0];
  for (const link of destinationLinks) {
    link.setAttribute("aria-current", link.search === `?${here}=` ? "page" : "false");
  }
  // The search is for those who look at records.
  document.body.classList.toggle("at-work", here in ownViews && here !== "record");
  byId("view").lang = here in ownViews && here !== "record" ? "en" : site.language;
}

// Here a record is shown beside its source, and not by itself.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("[data-record]");
  if (!(link instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(`?${new URLSearchParams({ record: link.dataset.record ?? "" })}`, link);
});
new MutationObserver(markDestination).observe(document.querySelector("#view") ?? document, {
  childList: true,
});
if (!location.search) {
  // Without the secret it fails, and the bar says so.
  askPreview("status").then(
    ({ is_unsaved, has_good_state, questions }) => {
      if (is_unsaved || !has_good_state || questions) go("?start=");
    },
    () => {},
  );
}
startBar();
