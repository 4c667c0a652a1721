// Keeps unsaved work in the tab, so that neither a reload nor signing in again loses it.

import { fill } from "../text.js";

const page = document.querySelector("meta[name=writing]").dataset;
const KEY = `diglot-drafts ${page.signInUrl} ${page.account} ${document.documentElement.dataset.corpus}`;
const drafts = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
let mayLeave = false;

const store = () => sessionStorage.setItem(KEY, JSON.stringify(drafts));
const boxesOf = (form) => [...form.querySelectorAll("textarea, input:not([type])")];

export const draftOf = (form) => drafts[form.dataset.draft]?.value;

/** Lists the drafts made on this page whose forms are gone. */
export function draftsWithoutForm() {
  const shown = [...document.querySelectorAll("[data-draft]")].filter((form) => !form.closest("[hidden]"));
  const names = new Set(shown.map((form) => form.dataset.draft));
  return Object.keys(drafts).filter((name) => drafts[name].path === location.pathname && !names.has(name));
}

export function keep(form, value) {
  drafts[form.dataset.draft] = { path: location.pathname, value };
  store();
  markUnsaved(form);
}

export function forget(form) {
  delete drafts[form.dataset.draft];
  store();
  form.querySelector(".unsaved")?.remove();
}

/** Skips the unsaved-work warning before a reload or sign-in, after which drafts are restored. */
export function leaveQuietly() {
  mayLeave = true;
}

/** A draft holds the edited fields, and the version that they were edited from. */
export function keepTyping(form) {
  const boxes = boxesOf(form);
  const { seen } = form.elements;
  let shown = Object.fromEntries(boxes.map((box) => [box.name, box.defaultValue]));
  const typed = () => Object.fromEntries(boxes.map((box) => [box.name, box.value]));
  const draft = draftOf(form);
  if (draft) {
    for (const box of boxes) box.value = draft.typed[box.name] ?? box.value;
    // Send the draft's older version only if the stored values have changed since.
    if (seen && JSON.stringify(shown) !== JSON.stringify(draft.shown)) [seen.value, shown] = [draft.seen, draft.shown];
    markUnsaved(form);
    form.closest("details")?.setAttribute("open", "");
  }
  form.addEventListener("input", () => {
    if (JSON.stringify(typed()) === JSON.stringify(shown)) forget(form);
    else keep(form, { typed: typed(), shown, seen: seen?.value });
  });
}

export function markUnsaved(form) {
  if (form.querySelector(".unsaved")) return;
  const discard = fill(document.createElement("button"), page.discard);
  Object.assign(discard, { type: "button", className: "quiet" });
  discard.addEventListener("click", () => {
    forget(form);
    form.reset();
    leaveQuietly();
    location.reload();
  });
  const note = fill(document.createElement("p"), `${page.unsaved} `);
  note.className = "unsaved";
  note.append(discard);
  form.append(note);
}

// Warn before the tab is closed, which would lose the drafts.
addEventListener("beforeunload", (event) => {
  if (!mayLeave && document.querySelector(".unsaved")) event.preventDefault();
});
