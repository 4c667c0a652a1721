// Holds a form that is sent before the page's modules have loaded, and sends it once they have.
// The browser would otherwise post it to the API by itself, and what was typed would be lost.
// This is not a module, so that it runs before any form is shown.

{
  let held;
  const hold = (event) => {
    if (event.target.method !== "post") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held = [event.target, event.submitter];
  };
  document.addEventListener("submit", hold, true);
  document.addEventListener("DOMContentLoaded", () => {
    document.removeEventListener("submit", hold, true);
    held?.[0].requestSubmit(held[1]);
  });
}
