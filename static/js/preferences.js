// Keeps the latest choice of theme, language and aids in force, and the place when one changes.

import { firstInView, load, store } from "./place.js";

const PLACE = "diglot.place";
/** The preferences that had been chosen when this page was made. */
const shown = JSON.parse(document.documentElement.dataset.preferences);
const NAMES = ["lang", "theme", "script", "hide", "pinyin", "stress", "easy", "swap"]; // as in preferences.py

function chosen(name) {
  return new URLSearchParams(document.cookie.replaceAll("; ", "&")).get(name);
}

/** Takes saved preferences out of the address, where going Back would choose them again. */
function cleanAddress() {
  const url = new URL(location);
  const saved = NAMES.filter((name) => url.searchParams.has(name) && url.searchParams.get(name) === chosen(name));
  saved.forEach((name) => url.searchParams.delete(name));
  if (saved.length) history.replaceState(null, "", url);
}

/** Going Back shows a page from the browser's cache, which may be older than the last choice. */
function refreshIfStale({ persisted }) {
  const isRevisited = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isRevisited && NAMES.some((name) => chosen(name) && chosen(name) !== shown[name])) location.reload();
}

const hits = () => [...document.querySelectorAll(".hit, .line")];

function rememberPlace({ target }) {
  const link = target.closest("a[href^='?']");
  const hit = link && !link.hash && firstInView();
  if (!hit || !NAMES.some((name) => new URL(link).searchParams.has(name))) return;
  const { top } = hit.getBoundingClientRect();
  store("sessionStorage", PLACE, { path: location.pathname, number: hits().indexOf(hit), top, scrolled: scrollY });
}

function returnToPlace() {
  const { path, number, top, scrolled } = load("sessionStorage", PLACE);
  store("sessionStorage", PLACE, {});
  const hit = path === location.pathname && scrolled && hits()[number];
  if (hit) scrollBy(0, hit.getBoundingClientRect().top - top);
}

export function keepPreferences() {
  cleanAddress();
  returnToPlace();
  window.addEventListener("pageshow", refreshIfStale);
  document.addEventListener("click", rememberPlace);
}
