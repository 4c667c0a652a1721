// Collects files, and sends them in chunks, each of which is tried again if the connection fails.

import { fill } from "../text.js";
import { explain, onSubmit, post } from "./writing.js";

const TRIES = 6;
const MEGABYTE = 2 ** 20;

export function offerUpload(form) {
  const { dataset: texts } = form;
  const [chooser, button, bar] = ["[type=file]", ".sending button", "progress"].map((part) => form.querySelector(part));
  let files = [];
  let isSending = false;

  function show(chosen) {
    if (isSending) return;
    files = chosen;
    form.querySelector("#chosen").replaceChildren(...files.map((file) => row(file, texts.takeOff, () => show(files.filter((f) => f !== file)))));
    form.querySelector(".problem")?.remove();
    const excess = files.length > texts.mostFiles ? texts.tooMany : sizeOf(files) > texts.megabytes * MEGABYTE && texts.tooLarge;
    if (excess) explain(form, 400, { message: excess });
    button.disabled = !files.length || Boolean(excess);
  }

  const add = (more) => show([...files.filter((old) => !more.some((file) => isSame(old, file))), ...more]);
  const takeChosen = () => {
    add([...chooser.files]);
    chooser.value = "";
  };
  chooser.addEventListener("change", takeChosen);
  takeChosen(); // they may have been chosen before this script had loaded
  // The whole page takes a drop, since a browser would otherwise leave it to show the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("dropping", type === "dragover");
      if (type === "drop") add([...event.dataTransfer.files]);
    });
  }
  addEventListener("beforeunload", (event) => isSending && event.preventDefault());

  onSubmit(form, async () => {
    [isSending, button.disabled, bar.hidden, bar.max, bar.value] = [true, true, false, sizeOf(files) || 1, 0];
    form.querySelector(".problem")?.remove();
    try {
      const id = await upload(form, files, (bytes) => (bar.value += bytes));
      isSending = false;
      location.assign(texts.page.replace(/ID$/, id));
    } catch (failure) {
      [isSending, button.disabled, bar.hidden] = [false, false, true];
      explain(form, failure.status, failure.answer);
    }
  });
}

async function upload(form, files, advance) {
  const { replaces, like, unreadable } = form.dataset;
  const size = Number(form.dataset.chunkBytes);
  const read = (file, start) =>
    base64(file.slice(start, start + size)).catch(() => Promise.reject({ status: 400, answer: { message: `${unreadable} ${file.name}` } }));
  const { id } = await ask(form.action, { files: files.map((file) => ({ name: file.name, size: file.size })), replaces, like });
  try {
    for (const [place, file] of files.entries()) {
      if (!file.size) await read(file, 0); // a folder may have no size
      for (let number = 0; number * size < file.size; number++) {
        await ask(`${form.action}/${id}/chunks`, { file: place, number, content: await read(file, number * size) });
        advance(Math.min(size, file.size - number * size));
      }
    }
    await ask(`${form.action}/${id}/read`, {});
  } catch (failure) {
    post(`${form.action}/${id}/cancel`, {});
    throw failure;
  }
  return id;
}

async function ask(url, body) {
  for (let tries = 1; ; tries++) {
    const reply = await post(url, body);
    if (reply.status === 200) return reply.answer;
    if (tries === TRIES || (reply.status && reply.status < 500)) throw reply;
    await new Promise((resume) => setTimeout(resume, 500 * 2 ** tries));
  }
}

const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject, onload: () => resolve(reader.result.split(",").pop()) });
    reader.readAsDataURL(blob);
  });

const sizeOf = (files) => files.reduce((sum, file) => sum + file.size, 0);
const isSame = (one, other) => ["name", "size", "lastModified"].every((key) => one[key] === other[key]);

function row(file, label, takeOff) {
  const [unit, amount] = file.size < MEGABYTE ? ["kilobyte", Math.ceil(file.size / 1024)] : ["megabyte", file.size / MEGABYTE];
  const size = amount.toLocaleString(document.documentElement.lang, { style: "unit", unit, maximumFractionDigits: 1 });
  const part = (tag, className, text) => Object.assign(fill(document.createElement(tag), text), { className });
  const item = document.createElement("li");
  item.append(part("span", "grow", file.name), part("span", "count", size), Object.assign(part("button", "quiet", label), { type: "button", onclick: takeOff }));
  return item;
}
