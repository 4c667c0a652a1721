// The examples that are ticked for a handout, kept in the browser's storage as their codes.

import { keepShowing, storedList } from "./storage.js";

const LONGEST_QUERY = 6500; // the server takes 8,190 characters, with the options
const ticks = storedList("diglot.handout");
const query = (codes) => new URLSearchParams(codes.map((code) => ["e", code])).toString();
const untick = (codes) => ticks.save(ticks.load().filter((code) => !codes.includes(code)));

export function offerTicks(bar) {
  const boxes = [...document.querySelectorAll(".tick input")];
  const link = bar.querySelector("a");

  function show() {
    const codes = ticks.load();
    boxes.forEach((box) => (box.checked = codes.includes(box.value)));
    link.search = query(codes);
    link.lastElementChild.textContent = codes.length;
    bar.hidden = codes.length === 0;
  }

  for (const box of boxes) {
    box.parentElement.hidden = false;
    box.addEventListener("change", () => {
      const codes = [...new Set([...ticks.load(), box.value])];
      const isFull = codes.length > bar.dataset.most || query(codes).length > LONGEST_QUERY;
      if (!box.checked) untick([box.value]);
      else if (!isFull) ticks.save(codes);
      bar.querySelector(".note").hidden = !(box.checked && isFull);
      show();
    });
  }
  keepShowing(show);
}

export function editHandout(page) {
  untick(page.dataset.missing.split(" "));
  const form = page.querySelector("form");
  if (!form) {
    if (!location.search && ticks.load().length) location.replace(`?${query(ticks.load())}`);
    return;
  }
  const address = () => `?${new URLSearchParams(new FormData(form))}`;
  const offer = (button, act) => {
    button.hidden = false;
    button.addEventListener("click", act);
  };

  form.querySelector(".update").classList.add("unseen"); // Enter still needs it
  form.addEventListener("change", ({ target }) => {
    if (target.name === "title") history.replaceState(null, "", address());
    else location.replace(address());
  });
  form.elements.title.addEventListener("input", ({ target: { value } }) => {
    Object.assign(page.querySelector(".sheet h2"), { textContent: value, hidden: !value.trim() });
  });
  offer(form.querySelector(".print"), () => window.print());
  offer(form.querySelector(".clear"), () => {
    ticks.save([]);
    location.assign(location.pathname);
  });
  page.querySelectorAll(".remove").forEach((button, number) =>
    offer(button, () => {
      untick([button.value]);
      form.querySelector(`[value="${button.value}"]`).remove();
      history.replaceState(null, "", address());
      page.querySelectorAll(".sheet ol").forEach((list) => list.children[number].classList.add("removed"));
    }),
  );
}
