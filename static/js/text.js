// Helpers that read and write text, never markup.

export function fill(element, text, lang = "") {
  element.textContent = text;
  if (lang) element.lang = lang;
  return element;
}

/** Returns an element's full text, without its pinyin and added footnote marks. */
export function plainText(element) {
  const copy = element.cloneNode(true);
  copy.querySelectorAll("rt, .ellipsis, .added").forEach((extra) => extra.remove());
  return copy.textContent;
}
