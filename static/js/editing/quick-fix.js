// Links a hit's word to other words, without leaving the results.

import { fill } from "../text.js";
import { overlaps, textOf } from "./spans.js";
import { explain, onSubmit, send } from "./writing.js";

const ENDS = ["left", "right"];

export function offerQuickFix(button) {
  const tools = button.parentElement;
  button.addEventListener("click", async () => {
    const open = tools.querySelector(".quick");
    button.ariaExpanded = String(!open);
    if (open) return open.remove();
    const form = tools.querySelector("template").content.firstElementChild.cloneNode(true);
    form.action = button.dataset.url;
    tools.append(form);
    const reply = await fetch(form.action);
    const [pair, word] = [await reply.json(), JSON.parse(button.dataset.word)];
    if (reply.ok && pair.version.startsWith(word.version)) return offerWords(form, pair, word);
    // The text has changed since this page loaded, so the word's offsets are stale.
    const stale = { message: document.querySelector("meta[name=writing]").dataset.stale };
    form.replaceChildren();
    if (reply.ok) explain(form, 409, { ...stale, current: [pair.sides.map((side) => side.text).join(" ‖ ")] });
    else explain(form, reply.status, pair);
  });
}

function offerWords(form, pair, { lang, span }) {
  const side = pair.sides.findIndex((each) => each.lang === lang);
  const [here, there, target] = [ENDS[side], ENDS[1 - side], pair.sides[1 - side]];
  const linked = pair.marks.filter((mark) => !mark.role && overlaps(mark[here], span));
  const choices = target.tokens.map((token) => {
    const choice = fill(document.createElement("button"), textOf(target, token), target.lang);
    const old = linked.find((mark) => overlaps(mark[there], token));
    Object.assign(choice, { type: "button", className: "quiet", ariaPressed: String(Boolean(old)) });
    choice.span = old?.[there] ?? token;
    choice.addEventListener("click", () => (choice.ariaPressed = String(choice.ariaPressed !== "true")));
    return choice;
  });
  form.querySelector(".candidates").append(...choices);
  onSubmit(form, ({ value: tier }) => {
    const chosen = choices.filter((choice) => choice.ariaPressed === "true");
    const marks = chosen.map((choice) => ({ [here]: span, [there]: choice.span, tier }));
    send(form, { marks, only: { side, span }, seen: pair.version });
  });
}
