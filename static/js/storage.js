// Lists that the browser keeps.

export function storedList(key) {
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
