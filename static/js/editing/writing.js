// Sends edits to the API, and shows the outcome.

import { fill } from "../text.js";
import { forget, leaveQuietly } from "./drafts.js";

const page = document.querySelector("meta[name=writing]");
const texts = page.dataset;
const SAVED = "diglot-saved";

const element = (tag, text) => fill(document.createElement(tag), text);

/** Sends an edit, and reloads once it is stored. `forms` are those whose drafts it saves. */
export async function send(form, body, forms = [form]) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  // A conflict's resolution applies only to the edit that caused the conflict.
  const action = JSON.stringify([body.pairs, body.verdict, body.status, body.role]);
  const accepted = form.offer?.action === action ? { seen: form.offer.seen } : {};
  const { status, answer } = await post(form.action, { ...body, ...accepted });
  if (status === 200) return goOn(forms, answer);
  form.ariaBusy = "false";
  if (answer.seen) form.offer = { action, seen: Array.isArray(body.seen) ? answer.seen.split(" ") : answer.seen };
  for (const [name, value] of Object.entries(answer.fields ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  if (answer.fields) form.dispatchEvent(new Event("input"));
  explain(form, status, answer);
}

export async function post(url, body, mayRetry = true) {
  try {
    const reply = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": page.content },
      body: JSON.stringify(body),
    });
    const answer = await reply.json();
    if (reply.status !== 400 || !mayRetry || !answer.message.includes("CSRF")) return { status: reply.status, answer };
    // The editor has signed in again in another tab, and so has a new token.
    const signIn = await (await fetch(texts.signInUrl)).text();
    page.content = /name="writing" content="(.+?)"/.exec(signIn)[1];
    return await post(url, body, false);
  } catch {
    return { status: 0, answer: { message: texts.noAnswer } };
  }
}

function goOn(forms, answer) {
  const [form] = forms;
  forms.forEach(forget);
  if (answer && "changed" in answer) {
    const effects = (answer.effects ?? []).map((effect) => page.getAttribute(`data-effect-${effect}`));
    const panel = form.closest("details[id]")?.id;
    const message = [answer.changed ? texts.saved : texts.unchanged, ...effects].join(" ");
    sessionStorage.setItem(SAVED, JSON.stringify({ panel, message, isPlain: answer.changed && !effects.length }));
  }
  leaveQuietly();
  if (form.dataset.then) location.assign(form.dataset.then);
  else location.reload();
}

export function explain(form, status, { message, seen, current = [], merged = [], fields }) {
  const problem = document.createElement("div");
  problem.className = "problem";
  problem.role = "alert";
  const quote = (title, lines) => lines.length && problem.append(element("p", title), ...lines.map((line) => element("q", line)));
  if (status === 401 && texts.account) {
    problem.append(element("b", texts.signedOut), signInLink());
  } else {
    const title = { 401: texts.unknown, 409: texts.conflict, 429: texts.tooMany }[status] ?? texts.failed;
    problem.append(element("b", title), element("p", message));
    quote(texts.current, current);
    quote(texts.merged, merged);
    if (seen && !merged.length) problem.append(element("p", fields ? texts.filled : texts.overwrite));
  }
  form.querySelector(".problem")?.remove();
  form.append(problem);
}

function signInLink() {
  const link = element("a", texts.signIn);
  link.href = `${texts.signInUrl}?${new URLSearchParams({ next: location.pathname + location.search })}`;
  link.addEventListener("click", leaveQuietly);
  return link;
}

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(event.submitter);
  });
}

export function sendFields(form) {
  onSubmit(form, (button) => {
    const body = Object.fromEntries([...new FormData(form, button)].filter(([, value]) => value !== ""));
    // A switch that was left alone is not sent, so that it undoes nobody's change.
    for (const box of form.querySelectorAll("[type=checkbox]")) {
      body[box.name] = box.checked === box.defaultChecked ? undefined : box.checked;
    }
    send(form, body);
  });
}

/** Confirms a save after the reload, and reopens the panel that was in use. */
export function saySaved() {
  const saved = JSON.parse(sessionStorage.getItem(SAVED));
  if (!saved) return;
  sessionStorage.removeItem(SAVED);
  if (saved.panel) document.getElementById(saved.panel)?.setAttribute("open", "");
  const notice = element("p", saved.message);
  notice.className = "saved";
  notice.role = "status";
  document.querySelector("main").append(notice);
  setTimeout(() => notice.remove(), saved.isPlain ? 3000 : 12000);
}
