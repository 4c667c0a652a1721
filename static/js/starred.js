// The starred words, kept in the browser's storage.

import { ankiFile } from "./anki.js";
import { fill, plainText } from "./text.js";

const KEY = "diglot.starred";

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)).filter((card) => card?.word);
  } catch {
    return []; // nothing saved, or storage is switched off
  }
}

const save = (cards) => localStorage.setItem(KEY, JSON.stringify(cards));
const isSame = (one, other) => one.word === other.word && one.lang === other.lang;
const without = (card) => load().filter((other) => !isSame(card, other));

/** Makes a card from the entry on the page, or from its chosen translation. */
function cardOnPage() {
  const text = (selector, within = document) => {
    const element = within.querySelector(selector);
    return element ? plainText(element) : "";
  };
  const senses = [".sense[aria-current]", ".sure .term:not(.possible) .sense", ".senses .sense"]
    .map((selector) => [...document.querySelectorAll(selector)])
    .find((found) => found.length) ?? [];
  const gloss = (sense) => `${text("b", sense)} ${text(".pinyin", sense)}`.trim();
  return {
    word: text("#headword"),
    lang: document.querySelector("#headword").lang,
    target: document.querySelector(".translation")?.lang ?? "",
    pinyin: text(".head .pinyin"),
    gloss: senses.slice(0, 5).map(gloss).join("; "),
    example: text(".pair .match"),
    rendered: text(".pair .translation"),
  };
}

export function offerStar(button) {
  const card = cardOnPage();
  const isStarred = () => load().some((other) => isSame(card, other));
  const show = () => button.setAttribute("aria-pressed", isStarred());
  button.addEventListener("click", () => {
    save(isStarred() ? without(card) : [card, ...load()]);
    show();
  });
  window.addEventListener("pageshow", show); // Back may restore a cached page
  show();
  button.hidden = false;
}

export function listStarred(page) {
  const list = page.querySelector(".cards");

  function row(card) {
    const item = page.querySelector("template").content.cloneNode(true);
    const put = (name, lang) => fill(item.querySelector(`.${name}`), card[name], lang);
    const query = new URLSearchParams({ q: card.word, side: card.lang });
    put("word", card.lang).href = `${page.dataset.search}?${query}`;
    put("pinyin");
    put("gloss");
    put("example", card.lang);
    put("rendered", card.target);
    item.querySelector("button").addEventListener("click", () => {
      save(without(card));
      show();
      list.querySelector("button")?.focus();
    });
    return item;
  }

  function show() {
    const cards = load();
    list.replaceChildren(...cards.map(row));
    page.querySelector(".none").hidden = cards.length > 0;
    page.querySelector(".export").hidden = cards.length === 0;
  }

  page.querySelector(".export button").addEventListener("click", () => {
    const href = URL.createObjectURL(ankiFile(load()));
    Object.assign(document.createElement("a"), { href, download: "diglot-anki.txt" }).click();
  });
  window.addEventListener("storage", show);
  window.addEventListener("pageshow", show);
  show();
}
