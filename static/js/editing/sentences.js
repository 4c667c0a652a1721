// Edits, splits and merges sentences. Each action replaces a run of pairs with new texts.

import { draftsWithoutForm } from "./drafts.js";
import { onSubmit, send } from "./writing.js";

const boxesOf = (form) => [...form.querySelectorAll("textarea")];
const join = (box, first, second) => [first.trim(), second.trim()].filter(Boolean).join(box.dataset.space);

export function editSentences(form) {
  const boxes = boxesOf(form);
  const next = form.parentElement.nextElementSibling?.querySelector(".sentence");
  // A side that was never clicked is not cut.
  const clicked = new Set();
  boxes.forEach((box) => box.addEventListener("focus", () => clicked.add(box)));
  const cut = (box) => (clicked.has(box) ? box.selectionStart : box.value.length);
  const heads = () => boxes.map((box) => box.value.slice(0, cut(box)));
  const tails = () => boxes.map((box) => box.value.slice(cut(box)));
  const whole = () => boxes.map((box) => box.value);
  const beforeNext = (texts) => boxesOf(next).map((box, side) => join(box, texts[side], box.value));
  const actions = {
    save: () => [[form], [whole()]],
    split: () => [[form], [heads(), tails()]],
    merge: () => [[form, next], [beforeNext(whole())]],
    shift: () => [[form, next], [heads(), beforeNext(tails())]],
    unpair: () => [[form], [[boxes[0].value, ""], ["", boxes[1].value]]],
  };
  onSubmit(form, (button) => {
    const [run, texts] = actions[button.value]();
    send(form, { pairs: run.map((f) => f.dataset.id), seen: run.map((f) => f.elements.seen.value), texts }, run);
  });
}

/** Shows at the top any draft whose pair was merged away or is no longer on the page. */
export function showMovedDrafts(list) {
  const model = list.querySelector(".sentence");
  for (const name of draftsWithoutForm()) {
    const form = model.cloneNode(true);
    Object.assign(form.dataset, { draft: name, id: name.split(" ")[1] });
    form.querySelectorAll(".actions > :not([value=save])").forEach((action) => action.remove());
    form.querySelector(".note").textContent = list.dataset.moved;
    boxesOf(form).forEach((box) => (box.defaultValue = ""));
    list.insertBefore(document.createElement("li"), list.firstElementChild).append(form);
  }
}
