// Sends edits to the API, and says what came of them.

import { fill } from "../text.js";

const page = document.querySelector("meta[name=writing]");
const SAVED = "diglot-saved";

/** Reloads the page once the edit is stored. Otherwise what was typed stays, with the reason. */
export async function send(form, body) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  let status = 0;
  let answer;
  try {
    const reply = await fetch(form.action, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": page.content },
      body: JSON.stringify({ ...body, ...form.overwriting }),
    });
    status = reply.status;
    answer = await reply.json();
  } catch (error) {
    answer = { message: error.message };
  }
  if (status === 200) return goOn(form, answer);
  form.ariaBusy = "false";
  if (answer.seen) {
    form.overwriting = { seen: Array.isArray(body.seen) ? answer.seen.split(" ") : answer.seen };
  }
  explain(form, status, answer);
}

function goOn(form, answer) {
  form.dispatchEvent(new Event("saved"));
  if (answer?.edit) sessionStorage.setItem(SAVED, form.closest("details[id]")?.id ?? "");
  if (form.dataset.then) location.assign(form.dataset.then);
  else location.reload();
}

export function explain(form, status, { message, seen }) {
  const { conflict, unknown, tooMany, failed, overwrite } = page.dataset;
  const problem = document.createElement("p");
  problem.className = "problem";
  problem.role = "alert";
  problem.append(
    fill(document.createElement("b"), { 401: unknown, 409: conflict, 429: tooMany }[status] ?? failed),
    fill(document.createElement("span"), message, "en"),
    seen ? overwrite : "",
  );
  form.querySelector(".problem")?.remove();
  form.append(problem);
}

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(event.submitter);
  });
}

export function sendFields(form) {
  onSubmit(form, (button) => {
    const fields = [...new FormData(form, button)].filter(([, value]) => value !== "");
    send(form, Object.fromEntries(fields));
  });
}

/** After the reload, with the panel that was in use open again. */
export function saySaved() {
  const panel = sessionStorage.getItem(SAVED);
  if (panel === null) return;
  sessionStorage.removeItem(SAVED);
  if (panel) document.getElementById(panel)?.setAttribute("open", "");
  const notice = fill(document.createElement("p"), page.dataset.saved);
  notice.className = "saved";
  notice.role = "status";
  document.querySelector("main").append(notice);
  setTimeout(() => notice.remove(), 3000);
}
