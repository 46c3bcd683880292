// A record as a list shows it.

import { direction, make, prose } from "./dom.js";
import { withoutIdentifierStart } from "./query.js";

/**
 * A picture that fails leaves its frame empty.
 * @param {string} src
 */
export function framed(src) {
  if (!src) return make("span", { class: "frame" });
  // The address comes last, or the browser would fetch it before it has read the rest.
  const picture = make("img", { alt: "", loading: "lazy", src });
  picture.addEventListener("error", () => picture.remove());
  return make("span", { class: "frame" }, picture);
}

/**
 * @param {string[][]} cards As in catalogue/card.rs.
 * @param {boolean} isGallery
 */
export function cardList(cards, isGallery) {
  const hasPictures = isGallery || cards.some((card) => card[7]);
  const wordsOf = (/** @type {string[]} */ card) => card.slice(1, 7).join("\n");
  const lines = cards.map((card) => {
    const [identifier, title, lang, creator, date, type, rights, thumbnail, href] = card;
    const link = make("a", { href, lang: lang || false, "data-record": identifier }, title);
    const hasTwin = cards.some((other) => other !== card && wordsOf(other) === wordsOf(card));
    const facts = [creator, date, type, hasTwin && withoutIdentifierStart(identifier)];
    const small = [facts.filter(Boolean).join(" · "), rights].filter(Boolean);
    return make(
      "li",
      { dir: direction(title) },
      hasPictures && framed(thumbnail),
      make("div", {}, link, ...small.map((text) => make("small", {}, prose("bdi", text)))),
    );
  });
  return make("ul", { class: isGallery ? "cards gallery" : "cards" }, ...lines);
}
