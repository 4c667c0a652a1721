// Text goes into the page as text, never as markup.

export function fill(element, text, lang = "") {
  element.textContent = text;
  if (lang) element.lang = lang;
  return element;
}

/** What an element says, without its pinyin and as if it were not trimmed. */
export function plainText(element) {
  const copy = element.cloneNode(true);
  copy.querySelectorAll("rt, .ellipsis").forEach((extra) => extra.remove());
  return copy.textContent;
}
