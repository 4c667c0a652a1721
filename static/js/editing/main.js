import { sendDetails } from "./details.js";
import { keepTyping } from "./drafts.js";
import { editLinks } from "./grid.js";
import { followJob } from "./job.js";
import { offerQuickFix } from "./quick-fix.js";
import { editSentences, showMovedDrafts } from "./sentences.js";
import { offerUpload } from "./upload.js";
import { saySaved, sendFields } from "./writing.js";

document.querySelectorAll(".sentences").forEach(showMovedDrafts);
document.querySelectorAll("form:is(.write, .sentence)[data-draft]").forEach(keepTyping);
document.querySelectorAll("form.write").forEach(sendFields);
document.querySelectorAll("form.sentence").forEach(editSentences);
document.querySelectorAll(".quick-fix").forEach(offerQuickFix);
document.querySelectorAll("#linking").forEach(editLinks);
document.querySelectorAll("form.details").forEach(sendDetails);
document.querySelectorAll("#upload").forEach(offerUpload);
document.querySelectorAll("#job").forEach(followJob);
saySaved();

// Match the physical key, so that shortcuts work in a Russian layout too.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = /^(?:Key|Digit|Numpad)(\w)$/.exec(event.code)?.[1].toLowerCase();
  if (key && !event.target.closest("input, textarea, select")) {
    document.querySelector(`[aria-keyshortcuts="${key}"]`)?.click();
  }
});
