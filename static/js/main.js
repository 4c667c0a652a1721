// Scripts only add to pages that work without them.

import { offerCopy } from "./copying.js";
import { editHandout, offerTicks } from "./handout.js";
import { lightPartners } from "./partners.js";
import { keepPreferences } from "./preferences.js";
import { listStarred, offerStar } from "./starred.js";
import { offerSuggestions } from "./suggestions.js";

keepPreferences();
const box = document.querySelector("#q");
if (box) offerSuggestions(box, document.querySelector("#suggestions"));
document.querySelectorAll(".pair").forEach(lightPartners);
document.querySelectorAll(".copy").forEach(offerCopy);
document.querySelectorAll(".star").forEach(offerStar);
document.querySelectorAll("#starred").forEach(listStarred);
document.querySelectorAll("#ticked").forEach(offerTicks);
document.querySelectorAll("#handout").forEach(editHandout);

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && box && !event.target.closest("input, textarea, [contenteditable]")) {
    event.preventDefault();
    box.focus();
    box.select();
  }
});
