// Sends a document's details. Only the fields that were changed go, so that they undo nobody's work.

import { onSubmit, send } from "./writing.js";

function original(form, name) {
  const field = form.elements[name];
  if (field instanceof RadioNodeList) return [...field].find((choice) => choice.defaultChecked).value;
  return field.options ? [...field.options].find((option) => option.defaultSelected).value : field.defaultValue;
}

export function sendDetails(form) {
  onSubmit(form, () => {
    const changed = [...new FormData(form)].filter(([name, value]) => value !== original(form, name));
    const was = changed.map(([name]) => [name, original(form, name)]);
    send(form, { details: Object.fromEntries(changed), was: Object.fromEntries(was), reading: form.dataset.reading });
  });
}
