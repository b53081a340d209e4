// Keeps the class page up to date. It changes only what differs, so focus, typing and scroll stay.

import { showLocalTimes } from "./board.js";

const $ = (id) => document.getElementById(id);
const { address, mostMarked } = $("live").dataset;
// These are in milliseconds.
const POLL_EVERY = 5000;
const GIVE_UP_AFTER = 20000;
const HOLD_ROWS_FOR = 2000;
// A slow server is asked less often: the pause is at least this many times its last answer's time.
const PAUSE_FACTOR = 10;

let timer = 0;
let isAsking = false;
let lastHeard = new Date();
let lastPointed = 0;

/** Lists the students whose marks are out of date: first those who have finished, then the oldest. */
function staleStudents() {
  const stale = [...$("rows").rows].filter((row) => row.dataset.version !== row.lastElementChild.dataset.of);
  const turn = (row) => (row.dataset.status === "started" ? Number(row.dataset.marked ?? 1) : 0);
  const sitters = stale.filter((row) => row.dataset.status !== "not started" || row.lastElementChild.textContent);
  return sitters.sort((one, other) => turn(one) - turn(other)).map((row) => row.dataset.student);
}

function updateText(shown, fresh) {
  const holdsFocus = shown !== document.activeElement && shown.contains(document.activeElement);
  if (shown.innerHTML !== fresh.innerHTML && !holdsFocus) shown.innerHTML = fresh.innerHTML;
}

function updateRow(row, fresh) {
  Object.assign(row.dataset, fresh.dataset);
  const marksAreOf = fresh.lastElementChild.dataset.of;
  const cells = [...row.cells].slice(0, marksAreOf ? undefined : -1);
  cells.forEach((cell, position) => updateText(cell, fresh.cells[position]));
  if (marksAreOf) {
    row.lastElementChild.dataset.of = marksAreOf;
    row.dataset.marked = Date.now();
  }
}

/** Rows come and go as the filter asks, but not from under a moving pointer or the focus. */
function updateRows(freshRows) {
  const shown = new Map([...$("rows").rows].map((row) => [row.dataset.student, row]));
  const isHeld = Date.now() - lastPointed < HOLD_ROWS_FOR;
  // A page that grew shorter would be scrolled.
  $("students").style.minHeight = `${$("students").offsetHeight}px`;
  let previous = null;
  for (const fresh of freshRows) {
    const row = shown.get(fresh.dataset.student);
    shown.delete(fresh.dataset.student);
    if (row) updateRow(row, fresh);
    else if (isHeld) continue;
    else if (previous) previous.after(fresh);
    else $("rows").prepend(fresh);
    previous = row ?? fresh;
  }
  for (const row of shown.values()) {
    if (!isHeld && !row.matches(":focus-within")) row.remove();
  }
}

function update(html) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  showLocalTimes(content);
  const rows = content.getElementById("rows");
  if (rows) updateRows([...rows.rows]);
  for (const fresh of content.querySelectorAll("[data-live]")) {
    updateText($(fresh.id), fresh);
    if (!fresh.hidden) $(fresh.id).hidden = false;
  }
}

function report(fault) {
  const time = lastHeard.toLocaleTimeString("en-GB");
  const text = fault ? `${fault} This is the class as it was at ${time}.` : "This page updates by itself.";
  if ($("live").textContent !== text) $("live").textContent = text;
  $("live").classList.toggle("lost", Boolean(fault));
}

/** Brings the page up to date, and resolves to what went wrong, if anything. */
async function ask() {
  const url = new URL(address, location.href);
  for (const student of staleStudents().slice(0, mostMarked)) url.searchParams.append("mark", student);
  try {
    const reply = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(GIVE_UP_AFTER) });
    if (reply.type === "opaqueredirect" || [401, 403].includes(reply.status)) return "You are signed out. Reload to sign in again.";
    const html = await reply.text();
    if (!reply.ok || !html.includes("data-live")) return "The server cannot list the class just now. Trying again.";
    update(html);
  } catch {
    return "The connection is lost. Trying again.";
  }
  lastHeard = new Date();
  return "";
}

async function poll() {
  clearTimeout(timer);
  if (document.hidden || isAsking) return;
  isAsking = true;
  const began = performance.now();
  const fault = await ask();
  isAsking = false;
  report(fault);
  timer = setTimeout(poll, Math.max(POLL_EVERY, fault ? 0 : PAUSE_FACTOR * (performance.now() - began)));
}

$("rows").addEventListener("pointermove", () => (lastPointed = Date.now()));
document.addEventListener("visibilitychange", poll);
addEventListener("online", poll);
report("");
timer = setTimeout(poll, POLL_EVERY);
