// The starred words, kept in the browser's storage as the cards that entries' pages give.

import { keepShowing, storedList } from "./storage.js";
import { fill } from "./text.js";

const stars = storedList("diglot.starred");
const load = () => stars.load().filter((card) => card?.word);
const identity = ({ word, lang, sense = "" }) => JSON.stringify([word, lang, sense]);
const without = (card) => load().filter((other) => identity(other) !== identity(card));

export function offerStar(button) {
  const card = JSON.parse(button.dataset.card);
  const isStarred = () => without(card).length < load().length;
  const show = () => button.setAttribute("aria-pressed", isStarred());
  button.addEventListener("click", () => {
    stars.save(isStarred() ? without(card) : [card, ...load()]);
    show();
  });
  keepShowing(show);
  button.hidden = false;
}

/** Takes a text, or its pieces, of which every second is marked. */
function fillMarked(element, text = "", lang = "") {
  const marked = (piece, number) => (number % 2 ? fill(document.createElement("b"), piece) : piece);
  fill(element, "", lang).append(...[text].flat().map(marked));
}

export function listStarred(page) {
  const form = page.querySelector(".export");

  function row(card, place) {
    const item = page.querySelector("template").content.firstElementChild.cloneNode(true);
    const part = (name) => item.querySelector(`.${name}`);
    const query = card.url ?? new URLSearchParams({ q: card.word, side: card.lang });
    fill(part("word"), card.stressed ?? card.word, card.lang).href = `${page.dataset.search}?${query}`;
    fill(part("pinyin"), card.pinyin ?? "");
    fill(part("gloss"), card.gloss ?? "", card.target);
    fillMarked(part("example"), card.example, card.lang);
    fillMarked(part("rendered"), card.rendered, card.target);
    // A removed row keeps its place, so that a second tap cannot land on the next one's button.
    const change = (cards, next) => {
      stars.save(cards);
      item.classList.toggle("removed", next === "undo");
      part(next).focus();
      showCount();
    };
    part("remove").addEventListener("click", () => change(without(card), "undo"));
    part("undo").addEventListener("click", () => change(without(card).toSpliced(place, 0, card), "remove"));
    return item;
  }

  function showCount() {
    form.hidden = load().length === 0;
    page.querySelector(".none").hidden = !form.hidden;
  }

  form.addEventListener("submit", () => (form.elements.cards.value = JSON.stringify(load())));
  keepShowing(() => {
    page.querySelector(".cards").replaceChildren(...load().map(row));
    showCount();
  });
}
