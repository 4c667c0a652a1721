// Shows a tapped word's entry, or a footnote, beside the text. On a phone it is a bottom sheet.

import { fill } from "../text.js";

export function offerPanel(reader, panel) {
  const body = panel.querySelector(".panel-body");
  const full = panel.querySelector(".full");
  let request, opener;

  function open(element) {
    request?.abort();
    document.querySelector(".looked-up")?.classList.remove("looked-up");
    element.classList.add("looked-up");
    // Opening the panel narrows the text, so the tapped line is held where it was.
    holding(element, () => (panel.hidden = false));
    const overlap = element.getBoundingClientRect().bottom + 48 - panel.getBoundingClientRect().top;
    if (reader.contains(element) && panel.offsetLeft === 0 && overlap > 0) scrollBy(0, overlap);
    if (reader.contains(element)) opener = element;
    panel.ariaBusy = "false";
    full.hidden = true;
  }

  function close() {
    if (panel.hidden) return;
    request?.abort();
    if (panel.contains(document.activeElement)) opener.closest(".pair")?.focus({ preventScroll: true });
    opener.classList.remove("looked-up");
    holding(opener, () => (panel.hidden = true));
  }

  async function showEntry(word) {
    const { pair } = word.closest("[data-pair]").dataset;
    const place = new URLSearchParams({ side: word.closest("[data-number]").dataset.number, at: word.dataset.at });
    open(word);
    panel.ariaBusy = "true";
    const { signal } = (request = new AbortController());
    try {
      const reply = await fetch(`${reader.dataset.pairs}${pair}/word?${place}`, { signal });
      body.replaceChildren(entryIn(await reply.text(), reply.url));
      Object.assign(full, { href: reply.url, hidden: !body.querySelector(".entry") });
    } catch {
      if (signal.aborted) return;
      body.replaceChildren(fill(document.createElement("p"), panel.dataset.failed));
    }
    panel.ariaBusy = "false";
    body.scrollTop = 0;
    const chosen = body.querySelector(".sense[aria-current]");
    chosen?.closest("details")?.setAttribute("open", "");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  function showNote(mark) {
    const note = document.getElementById(mark.hash.slice(1)).querySelector("p").cloneNode(true);
    note.querySelector("#here")?.removeAttribute("id");
    open(mark);
    body.replaceChildren(note);
  }

  function tapped(event) {
    const mark = event.target.closest(".note-mark");
    const word = event.target.closest("[data-at]");
    if (mark) {
      event.preventDefault();
      showNote(mark);
    } else if (word && getSelection().isCollapsed) {
      showEntry(word);
    }
  }

  reader.addEventListener("click", tapped);
  body.addEventListener("click", tapped);
  reader.addEventListener("keydown", ({ key, target }) => {
    const word = key === "Enter" && target.matches(".pair") && target.querySelector(".pointed")?.closest("[data-at]");
    if (word) showEntry(word).then(() => panel.focus({ preventScroll: true }));
  });
  panel.querySelector("button").addEventListener("click", close);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  reader.querySelector(".hint").hidden = false;
}

function holding(element, change) {
  const { top } = element.getBoundingClientRect();
  change();
  scrollBy(0, element.getBoundingClientRect().top - top);
}

/** Takes the entry out of a search's page, or else the message that says why there is none. */
function entryIn(markup, url) {
  const page = new DOMParser().parseFromString(markup, "text/html");
  const entry = page.querySelector(".entry, .message") ?? page.querySelector("main");
  entry.querySelectorAll("button, form, .note:has(+ .pasted), .pasted").forEach((control) => control.remove());
  for (const link of entry.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), url);
  entry.querySelector("h1")?.setAttribute("aria-level", "2");
  return entry;
}
