// Highlights the words linked to the one that is hovered, tapped or reached by arrow keys.

import { plainText } from "./text.js";

const WORD = "[data-links]";
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

export function lightPartners(pair) {
  if (!pair.querySelector(WORD)) return;
  // One tab stop a pair: a stop for each word would put the next page hundreds of presses away.
  pair.tabIndex = 0;
  pair.setAttribute("role", "group");
  pair.setAttribute("aria-describedby", "partner-help");

  // Not "pointerover": scrolling under a resting mouse fires that, and would undo an arrow key.
  const point = (event) => light(event.target.closest(WORD));
  const clear = () => pair.querySelector(".pointed") && light(null);
  pair.addEventListener("pointermove", point);
  pair.addEventListener("pointerdown", point);
  pair.addEventListener("pointerleave", (event) => event.pointerType === "touch" || clear());
  pair.addEventListener("blur", clear);
  pair.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const words = wordsInView(pair);
    const at = words.findIndex((word) => word.classList.contains("pointed"));
    light(words.at(at < 0 ? Math.min(step, 0) : (at + step) % words.length));
    announce(pair);
  });
}

/** A word with pinyin or a highlight is several elements, of which the first represents it. */
function wordsInView(pair) {
  const pieces = [...pair.querySelectorAll(WORD)].filter((piece) => piece.offsetParent);
  return pieces.filter((piece, at) => !at || !isSameWord(piece, pieces[at - 1]));
}

function isSameWord(one, other) {
  return one.dataset.links === other.dataset.links && one.closest("p") === other.closest("p");
}

function light(word) {
  document.querySelectorAll(".lit").forEach((lit) => lit.classList.remove("lit", "pointed"));
  if (!word) return;
  const links = word.dataset.links.split(" ").map((link) => `[data-links~="${link}"]`);
  for (const piece of word.closest(".pair").querySelectorAll(links.join())) {
    piece.classList.add("lit");
    piece.classList.toggle("pointed", isSameWord(piece, word));
  }
}

function announce(pair) {
  const said = (selector) => [...pair.querySelectorAll(selector)].map(plainText).join(" ");
  const region = document.querySelector("#partner-said");
  region.textContent = `${said(".pointed")} — ${said(".lit:not(.pointed)")}`;
}
