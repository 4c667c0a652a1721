// The reader's additions. Without them a book still has its pages, contents and notes.

import { keepBookmark } from "./bookmark.js";
import { offerPanel } from "./panel.js";

const reader = document.querySelector(".reader");
keepBookmark(reader);
offerPanel(reader, document.querySelector(".side-panel"));

// A menu closes when a place in it is chosen, or on a click elsewhere.
document.addEventListener("click", ({ target }) => {
  const menu = reader.querySelector(".bar details[open]");
  if (menu && (!menu.contains(target) || target.closest("a"))) menu.open = false;
});
reader.querySelector(".chapters")?.addEventListener("toggle", ({ target }) => {
  const current = target.querySelector("[aria-current]");
  if (target.open && current) current.closest("nav").scrollTop = current.offsetTop - 100;
});
