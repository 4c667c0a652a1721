// Each action is the same request: these neighbouring pairs become those.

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
    send(form, { pairs: run.map((f) => f.dataset.id), seen: run.map((f) => f.dataset.version), texts });
  });
}
