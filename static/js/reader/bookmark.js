// Remembers where each book was left, in the browser's storage, and opens it there again.

import { firstInView, load, store } from "../place.js";
import { keyInCorpus } from "../storage.js";

const KEY = keyInCorpus("diglot.bookmarks");
const PAUSE_MS = 200;

export function keepBookmark(reader) {
  // Looking at a search's example in its context is not reading, and moves no bookmark.
  if ("isQuoted" in reader.dataset) return;
  const book = reader.dataset.document;
  const saved = load("localStorage", KEY)[book];
  const asked = new URLSearchParams(location.search);
  if (!asked.has("start") && !asked.has("page")) {
    // Going Back to this page must not lead to a later bookmark.
    asked.set("start", saved?.position ?? 0);
    if (saved?.position) return location.replace(`?${asked}#at-${saved.pair}`);
    history.replaceState(null, "", `?${asked}${location.hash}`);
  }

  function save() {
    const hit = firstInView();
    if (!hit) return;
    const place = { position: Number(hit.dataset.position), pair: hit.querySelector(".pair").dataset.pair };
    store("localStorage", KEY, { ...load("localStorage", KEY), [book]: place });
  }

  let timer;
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  };
  window.addEventListener("scroll", saveSoon, { passive: true });
  window.addEventListener("pageshow", saveSoon);
  window.addEventListener("pagehide", save);
}
