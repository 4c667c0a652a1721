// Copies an example with its source and its stable link.

import { plainText } from "./text.js";

const SHOWN_MS = 2000;

export function offerCopy(button) {
  const hit = button.closest(".hit");
  const label = button.textContent;
  button.hidden = false;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    const { origin, pathname } = hit.querySelector(".source a");
    const sides = [...hit.querySelectorAll(".pair p")].map(plainText);
    await copy([...sides, `— ${button.dataset.source}`, `${origin}${pathname}#here`].join("\n"));
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), SHOWN_MS);
  });
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A portal on plain HTTP, as in many classrooms, gets no clipboard object.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}
