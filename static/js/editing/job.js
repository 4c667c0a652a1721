// Renews a job's progress, and reloads the page when the job has ended.

const PAUSE = 1000;

export async function followJob(box) {
  const stepOf = (root) => root.querySelector("[data-step]")?.dataset.step;
  const step = stepOf(box);
  for (;;) {
    await new Promise((resume) => setTimeout(resume, document.hidden ? 5 * PAUSE : PAUSE));
    const reply = await fetch(box.dataset.url).catch(() => null);
    if (!reply || reply.status >= 500) continue; // the server may be restarting
    const fresh = new DOMParser().parseFromString(await reply.text().catch(() => ""), "text/html");
    if (stepOf(fresh) !== step) return location.reload();
    if (fresh.body.textContent.trim() !== box.textContent.trim()) box.replaceChildren(...fresh.body.children);
  }
}
