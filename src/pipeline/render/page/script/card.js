// A record as a list shows it.

import { asStep, direction, linkTo, make, prose } from "./dom.js";
import { withoutIdentifierStart } from "./query.js";
import { dateInWords } from "./wording.js";

/**
 * A picture that fails gives way to the next. When none is left, its frame is marked as empty.
 * @param {string[]} addresses
 * @param {string} alt
 */
export function framed(addresses, alt) {
  const [frame, left] = [make("span", { class: "frame" }), [...new Set(addresses)].filter(Boolean)];
  const showNext = () => {
    const src = left.shift();
    if (!src) return frame.replaceChildren();
    // The address comes last, or the browser would fetch it before it has read the rest.
    const picture = make("img", { alt, loading: "lazy", referrerpolicy: "no-referrer", src });
    picture.addEventListener("error", showNext);
    frame.replaceChildren(picture);
  };
  showNext();
  return frame;
}

/**
 * @param {string} identifier
 * @param {import("./dom.js").Child[]} children
 */
export function linkToRecord(identifier, ...children) {
  return asStep(`record ${identifier}`, linkTo({ record: identifier }, ...children));
}

/**
 * @param {string[][]} cards As in catalogue/card.rs.
 * @param {string} kind The list's class.
 */
export function cardList(cards, kind) {
  const hasPictures = cards.some((card) => card[7]);
  const wordsOf = (/** @type {string[]} */ card) => card.slice(1, 7).join("\n");
  const lines = cards.map((card) => {
    const [identifier, title, lang, creator, date, type, rights, thumbnail] = card;
    const link = linkToRecord(identifier, title);
    if (lang) link.lang = lang;
    const hasTwin = cards.some((other) => other !== card && wordsOf(other) === wordsOf(card));
    const facts = [creator, dateInWords(date), type, hasTwin && withoutIdentifierStart(identifier)];
    const small = [facts.filter(Boolean).join(" · "), rights].filter(Boolean);
    return make(
      "li",
      { dir: direction(title) },
      hasPictures && framed([thumbnail], ""),
      make("div", {}, link, ...small.map((text) => make("small", {}, prose("bdi", text)))),
    );
  });
  return make("ul", { class: kind }, ...lines);
}
