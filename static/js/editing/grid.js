// The link grid: one side down, the other across.

import { fill } from "../text.js";
import { draftOf, keep } from "./drafts.js";
import { LinkSet } from "./link-set.js";
import { onSubmit, send } from "./writing.js";

const MOVES = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity],
};
const FIELDS = ["role", "tag", "word_tag"];

export function editLinks(root) {
  const [table, form, splitter] = ["table", "form", "#characters"].map((name) => root.querySelector(name));
  // A draft keeps the version that it was made on, so that saving it detects a conflict.
  const draft = draftOf(form);
  const given = draft?.given ?? JSON.parse(root.dataset.pair);
  const linkSet = new LinkSet({ ...given, marks: draft?.marks ?? given.marks });
  const lemmas = draft?.lemmas ?? given.sides.map((side) => [...side.lemmas]);
  const lemmaBoxes = root.querySelectorAll(".lemma");
  let units;
  let at = [0, 0];

  const ends = () => at.map((number, side) => units[side][number]);
  const current = () => linkSet.get(...ends());
  const cellAt = (row, column) => table.rows[row + 1].cells[column + 1];

  function draw() {
    units = [0, 1].map((side) => linkSet.units(side, splitter.checked));
    table.replaceChildren();
    const header = (unit, side) => {
      const cell = Object.assign(document.createElement("th"), { scope: side ? "col" : "row" });
      cell.append(fill(document.createElement("span"), unit.text, given.sides[side].lang));
      return cell;
    };
    table.createTHead().insertRow().append(document.createElement("td"), ...units[1].map((u) => header(u, 1)));
    const body = table.createTBody();
    for (const row of units[0]) {
      const line = body.insertRow();
      line.append(header(row, 0));
      for (const column of units[1]) {
        const cell = line.insertCell();
        cell.classList.toggle("inner", !column.isFirst);
        paint(cell, linkSet.get(row, column));
      }
    }
    point(...at);
  }

  function paint(cell, mark) {
    cell.textContent = mark ? { sure: "●", possible: "○" }[mark.tier] : "";
    cell.classList.toggle("goes-with", Boolean(mark?.role));
  }

  function point(...to) {
    at = to.map((number, side) => Math.max(0, Math.min(number, units[side].length - 1)));
    table.querySelectorAll(".crossed").forEach((cell) => cell.classList.remove("crossed"));
    table.querySelector("#pointed")?.removeAttribute("id");
    for (const row of table.rows) row.cells[at[1] + 1].classList.add("crossed");
    for (const cell of table.rows[at[0] + 1].cells) cell.classList.add("crossed");
    cellAt(...at).id = "pointed";
    table.setAttribute("aria-activedescendant", "pointed");
    const mark = current();
    const words = ends().map((unit) => unit.text).join(" – ");
    fill(root.querySelector("#cell"), mark ? `${words}: ${root.dataset[mark.tier]}` : words);
    for (const name of FIELDS) {
      Object.assign(root.querySelector(`#${name}`), { disabled: !mark, value: mark?.[name] ?? (name === "role" ? 0 : "") });
    }
    lemmaBoxes.forEach((box, side) => (box.value = lemmas[side][ends()[side].token]));
  }

  function touch() {
    keep(form, { given, marks: linkSet.edited, lemmas });
    // A review covers only the stored links, not these unsaved ones.
    document.querySelectorAll(".review button").forEach((button) => (button.disabled = true));
  }

  function change(fields) {
    linkSet.set(...ends(), fields && { tier: "sure", ...current(), ...fields });
    paint(cellAt(...at), current());
    point(...at);
    touch();
  }

  const cycle = () => change(!current() ? {} : current().tier === "sure" ? { tier: "possible" } : null);
  const KEYS = {
    Space: cycle,
    KeyS: () => change({ tier: "sure" }),
    KeyP: () => change({ tier: "possible" }),
    KeyA: () => change({ role: ((current()?.role ?? 0) + 2) % 3 }),
    Delete: () => change(null),
    Backspace: () => change(null),
  };

  table.addEventListener("click", (event) => {
    const cell = event.target.closest("tbody td");
    if (!cell) return;
    point(cell.parentElement.rowIndex - 1, cell.cellIndex - 1);
    if (!event.shiftKey) cycle();
  });
  table.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || KEYS[event.code])) return;
    event.preventDefault();
    if (move) point(at[0] + move[0], at[1] + move[1]);
    else KEYS[event.code]();
    cellAt(...at).scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  root.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  for (const name of FIELDS) {
    root.querySelector(`#${name}`).addEventListener("change", ({ target: { value } }) => {
      change({ [name]: name === "role" ? Number(value) : value || null });
    });
  }
  lemmaBoxes.forEach((box, side) =>
    box.addEventListener("input", () => {
      lemmas[side][ends()[side].token] = box.value;
      touch();
    }),
  );
  splitter.addEventListener("change", draw);
  onSubmit(form, () => send(form, { marks: linkSet.edited, lemmas: corrected(given, lemmas), seen: given.version }));
  if (draft) touch();
  draw();
}

function corrected(given, lemmas) {
  return given.sides.flatMap(({ tokens, lemmas: old }, side) =>
    tokens.flatMap(([start], n) => (lemmas[side][n] === old[n] ? [] : [{ side, start, lemma: lemmas[side][n] }])),
  );
}
