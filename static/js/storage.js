// Lists that the browser keeps.

/** Each corpus of a library has its own. */
export const keyInCorpus = (name) => `${name} ${document.documentElement.dataset.corpus ?? ""}`.trim();

export function storedList(name) {
  const key = keyInCorpus(name);
  return {
    load() {
      try {
        return [...JSON.parse(localStorage.getItem(key))];
      } catch {
        return []; // nothing saved, or storage is switched off
      }
    },
    save: (items) => localStorage.setItem(key, JSON.stringify(items)),
  };
}

/** Calls `show` now, when another tab changes a list, and when Back restores a cached page. */
export function keepShowing(show) {
  window.addEventListener("storage", show);
  window.addEventListener("pageshow", show);
  show();
}
