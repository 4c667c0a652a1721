// The search box as an ARIA combobox.

import { fill } from "./text.js";

const PAUSE_MS = 90;
const LONGEST_WORD = 40;

export function offerSuggestions(box, list) {
  let words = [];
  let active = -1;
  let timer;
  let request;

  box.setAttribute("role", "combobox");
  box.setAttribute("aria-autocomplete", "list");
  box.setAttribute("aria-controls", list.id);
  show([]);

  function show(found) {
    words = found;
    list.replaceChildren(...words.map(option));
    list.hidden = !words.length;
    box.setAttribute("aria-expanded", String(!list.hidden));
    activate(-1);
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  function activate(number) {
    active = number;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === number));
    if (number < 0) box.removeAttribute("aria-activedescendant");
    else box.setAttribute("aria-activedescendant", list.children[number].id);
  }

  function open({ text, lang }) {
    const settings = Object.fromEntries(new FormData(box.form));
    const entry = new URLSearchParams({ ...settings, q: text, side: lang, headword: text });
    location.assign(`${box.form.action}?${entry}`);
  }

  async function ask() {
    const q = box.value.trim();
    if (!q || q.length > LONGEST_WORD) return show([]);
    const side = box.form.elements.side?.value ?? "";
    request = new AbortController();
    try {
      const address = `${box.dataset.suggestions}?${new URLSearchParams({ q, side })}`;
      const reply = await fetch(address, { signal: request.signal });
      show(reply.ok ? (await reply.json()).words : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  }

  box.addEventListener("input", () => {
    cancel();
    activate(-1);
    timer = setTimeout(ask, PAUSE_MS);
  });
  box.addEventListener("blur", close);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return; // an input method is using these keys
    const places = words.length + 1; // the box itself is one
    if (event.key === "ArrowDown" && list.hidden) ask();
    else if (event.key === "ArrowDown") activate(((active + 2) % places) - 1);
    else if (event.key === "ArrowUp") activate(((active + places) % places) - 1);
    else if (event.key === "Escape" && !list.hidden) close();
    else if (event.key === "Enter" && active >= 0) open(words[active]);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  list.addEventListener("click", (event) => {
    const word = words[[...list.children].indexOf(event.target.closest("li"))];
    if (word) open(word);
  });
}

function option(word, number) {
  const item = document.createElement("li");
  item.id = `suggestion-${number}`;
  item.setAttribute("role", "option");
  const part = (className) => Object.assign(document.createElement("span"), { className });
  // In a corpus of one language, a word's commonest translation is itself.
  const others = word.translations.map(({ text }) => text).filter((text) => text !== word.text);
  item.append(
    fill(part("word"), word.text, word.lang),
    fill(part("pinyin"), word.pinyin, "zh-Latn"),
    fill(part("gloss"), others.slice(0, 3).join(" · ")),
  );
  return item;
}
