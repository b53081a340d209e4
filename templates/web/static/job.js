// Keeps a live job's progress up to date, and shows its page afresh once it has ended.

const PAUSE_MS = 700;
const progress = document.getElementById("progress");
const unreachable = document.getElementById("unreachable");
let shown = "";

async function look() {
  try {
    const reply = await fetch(progress.dataset.from);
    if (reply.status >= 500) throw new Error(reply.statusText);
    const part = await reply.text();
    if (!reply.ok || reply.redirected || !part) return location.replace(progress.dataset.page);
    if (part !== shown) progress.innerHTML = shown = part;
    unreachable.hidden = true;
  } catch {
    unreachable.hidden = false;
  }
  setTimeout(look, PAUSE_MS);
}

look();
