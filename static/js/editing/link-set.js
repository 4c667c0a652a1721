// A pair's links during editing. Each joins two atoms: tokens, or single characters.

import { overlaps, textOf } from "./spans.js";

export class LinkSet {
  #marks = new Map();
  #given;
  #touched = new Set();

  constructor({ sides, marks }) {
    this.sides = sides;
    this.atoms = sides.map((side) => side.tokens.map((span) => (side.spaced ? [span] : characters(side, span))));
    for (const { left, right, ...mark } of marks) {
      const [row, column] = [left, right].map((span, side) => ({
        atoms: this.atoms[side].flat().filter((atom) => overlaps(atom, span)),
      }));
      this.set(row, column, mark);
    }
    this.#given = marks;
    this.#touched.clear();
  }

  /** Returns a side's rows or columns. A partly linked token is always split. */
  units(side, isSplit) {
    const partners = (atom) =>
      this.marks.filter((m) => (side ? m.right : m.left) === atom).map((m) => (side ? m.left : m.right)).sort().join();
    return this.atoms[side].flatMap((atoms, token) => {
      const isUneven = atoms.length > 1 && new Set(atoms.map(partners)).size > 1;
      return (isSplit || isUneven ? atoms.map((atom) => [atom]) : [atoms]).map((own) => ({
        token,
        atoms: own,
        isFirst: own[0] === atoms[0],
        text: textOf(this.sides[side], [own[0][0], own.at(-1)[1]]),
      }));
    });
  }

  get marks() {
    return [...this.#marks.values()];
  }

  /** The links to save. Those between untouched words are unchanged. */
  get edited() {
    const isTouched = ({ left, right }) => this.#touched.has(this.#words(left, right));
    return [...this.#given.filter((mark) => !isTouched(mark)), ...this.marks.filter(isTouched)];
  }

  #words(...spans) {
    return spans.map((span, side) => this.sides[side].tokens.findIndex((token) => overlaps(token, span))).join();
  }

  get(row, column) {
    return this.#marks.get(`${row.atoms[0]} ${column.atoms[0]}`);
  }

  set(row, column, mark) {
    for (const left of row.atoms) {
      for (const right of column.atoms) {
        this.#touched.add(this.#words(left, right));
        if (mark) this.#marks.set(`${left} ${right}`, { ...mark, left, right });
        else this.#marks.delete(`${left} ${right}`);
      }
    }
  }
}

/** A Tibetan syllable stays whole, or its stacks would fall apart. */
function characters(side, span) {
  let at = span[0];
  const atoms = textOf(side, span).matchAll(/[\u0f00\u0f35-\u0fbc]+|([་༌])|./gsu);
  return [...atoms].flatMap(([atom, tsheg]) => {
    const own = [at, (at += [...atom].length)];
    return tsheg && span[1] - span[0] > 1 ? [] : [own];
  });
}
