// Adds the preview's views to the page for people, and follows the sources.

import { byId, counted, linkTo, make } from "../../../pipeline/render/page/script/dom.js";
import { views } from "../../../pipeline/render/page/script/main.js";
import { EXTRAS } from "./ask.js";
import { fieldsView } from "./fields.js";
import { entriesView, problemsView } from "./problems.js";
import { reviewedRecordView, rowView } from "./source.js";

const PAUSE = 400;

Object.assign(views, {
  record: reviewedRecordView,
  file: rowView,
  fields: fieldsView,
  problems: problemsView,
  problem: entriesView,
  "left-out": entriesView,
});

const mistakes = make("div", { id: "mistakes", role: "alert" });
const destinations = {
  set: "Records",
  fields: "Fields",
  problems: "Problems",
  "left-out": "Left out",
};
const destinationLinks = Object.entries(destinations).map(([view, name]) =>
  linkTo({ [view]: "" }, name),
);
document
  .querySelector("header")
  ?.prepend(
    make(
      "nav",
      { id: "preview", "aria-label": "Preview" },
      make("span", {}, "Preview, with private fields. Only you see it."),
      ...destinationLinks,
    ),
    mistakes,
  );

/**
 * Changes the message only if it differs, so that it is not read out again.
 * @param {Node[]} parts
 */
function showMistakes(...parts) {
  const message = make("div", {}, ...parts);
  if (message.textContent !== mistakes.textContent) mistakes.replaceChildren(...parts);
}

async function follow() {
  try {
    /**
     * @type {{ version: string, page: string | null, count: number,
     *   errors: { place: string | null, cause: string, fix: string }[] }}
     */
    const { version, page, count, errors } = await (await fetch(`${EXTRAS}status`)).json();
    if (page && page !== location.pathname) return location.replace(page + location.search);
    if (version !== byId("note").textContent) return location.reload();
    const lines = errors.map(({ place, cause, fix }) =>
      make("li", {}, [place, cause].filter(Boolean).join(": "), make("small", {}, fix)),
    );
    const heading = make("p", {}, `${counted(count, "mistake")}. This is the last good state.`);
    showMistakes(...(count ? [heading, make("ul", {}, ...lines)] : []));
  } catch {
    showMistakes(make("p", {}, "The preview has stopped. Start it again to go on."));
  }
  setTimeout(follow, PAUSE);
}

follow();
