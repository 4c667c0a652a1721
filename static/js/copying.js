// Copies an example with a reference: its source, the corpus, its stable link and the date.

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
    await copy([...sides, reference(button.dataset.source, `${origin}${pathname}#here`)].join("\n"));
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), SHOWN_MS);
  });
}

function reference(source, address) {
  const { content, dataset } = document.querySelector("meta[name=reference]");
  const date = new Date().toLocaleDateString(document.documentElement.lang, { dateStyle: "long" });
  const link = content.replace(/{(\w+)}/g, (_, name) => ({ address, date })[name]);
  const named = [source, dataset.corpus].map((part) => part.replace(/[.。]$/, ""));
  return `— ${[...named, link].join(". ")}`;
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
