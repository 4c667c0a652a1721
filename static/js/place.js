// The reader's place on a page, and the browser's storage, which may be switched off.

export function load(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key)) ?? {};
  } catch {
    return {};
  }
}

export function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // The place is then not remembered.
  }
}

/** Returns the first pair that the bars at the top of the window do not cover. */
export function firstInView() {
  const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  return [...document.querySelectorAll(".hit, .line")].find((hit) => hit.getBoundingClientRect().bottom > covered + 1);
}
