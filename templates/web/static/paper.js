// A student's paper: saving, the clock, and submitting.

import { answerOf, labelOf, setAnswer, wireQuestions } from "./question.js";
import { Saver, post, recall, remember } from "./saving.js";

const $ = (id) => document.getElementById(id);
const { api, code, state, now, opens, answers } = $("paper").dataset;
const form = $("answers");
const STATES = {
  saved: ["Saved", "saved"],
  saving: ["Saving…", ""],
  offline: ["Not saved: retrying", "failed"],
  refused: ["Not saved", "failed"],
};
let closes = $("paper").dataset.closes;
let checked = Date.now();
let isLeaving = false;
const skew = Date.parse(now) - Date.now();

function complain(text) {
  Object.assign($("problem"), { textContent: text, hidden: !text });
}

function report(status, reply) {
  [$("status").textContent, $("status").className] = STATES[status];
  if (status === "offline") complain("The server cannot be reached. Keep working: your answers are kept in this browser, and are sent as soon as it is back.");
  else if (reply) complain(reply.error ?? "");
  if (reply?.ok) closes = reply.closes;
  for (const name of reply?.saved ?? []) showCause(name, reply.unreadable[name]);
  if (status === "refused") checked = Math.min(checked, Date.now() - 58000);
}

function showCause(name, cause) {
  const line = $(`${name}-cause`);
  line.textContent = cause ? line.dataset.name + cause : "";
  $(name)?.setAttribute("aria-invalid", Boolean(cause));
}

function adopt(name, text, reply, displaced) {
  if (state !== "open") return;
  setAnswer(form, name, text);
  showCause(name, reply.unreadable[name]);
  if (displaced === undefined) return;
  $("elsewhere").hidden = false;
  $("elsewhere").append(`${labelOf(form, name)} is “${text}”, which was saved from another window. To have “${displaced}”, enter it again. `);
  $("elsewhere").scrollIntoView();
}

const saver = new Saver(api, `unsent ${code}`, JSON.parse(answers), report, adopt);

async function act(path) {
  try {
    const reply = await post(`${api}/${path}`, {});
    if (reply.ok) location.reload();
    else complain(reply.error);
  } catch {
    complain("The server cannot be reached, so that was not done. Try again.");
  }
  scrollTo(0, 0);
}

async function finish() {
  await saver.sync();
  if (!saver.isSaved) return $("problem").scrollIntoView();
  const listed = (some) => some.map((name) => labelOf(form, name)).join(", ");
  const names = [...new Set([...form.querySelectorAll("[name]")].map((control) => control.name))];
  const blank = names.filter((name) => !answerOf(form, name));
  const unclear = names.filter((name) => $(`${name}-cause`).textContent);
  const lines = [
    unclear.length && `These cannot be read as they stand: ${listed(unclear)}.`,
    blank.length && `These have no answer: ${listed(blank)}.`,
  ];
  $("summary").textContent = lines.filter(Boolean).join(" ") || "Every part has an answer that can be read.";
  $("confirm").returnValue = "";
  $("confirm").showModal();
}

// The server may have moved a time, so it is asked before the page changes.
async function recheck() {
  const paper = await saver.sync();
  if (!paper) return;
  closes = paper.closes;
  // What was too late is listed after the reload, but only if this browser can keep it.
  isLeaving = paper.state !== state && Object.keys(saver.unsent).every((name) => name in recall(saver.key));
  if (isLeaving) location.reload();
}

function tick() {
  const due = state === "early" ? opens : closes;
  const left = due ? Math.ceil((Date.parse(due) - Date.now() - skew) / 1000) : Infinity;
  const minutes = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
  $("clock").textContent = state === "open" && left > 0 && left < 4 * 3600 ? minutes : "";
  if (left > 0 && left < 4) saver.flush();
  if (Date.now() - checked > (left > 0 ? 60000 : 2000 + 3000 * Math.random())) {
    checked = Date.now();
    recheck();
  }
}

wireQuestions();
$("again")?.addEventListener("click", () => act("attempt"));
if (state === "early" || state === "open") {
  tick();
  setInterval(tick, 1000);
}
if (state === "open") {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target.name) saver.change(target.name, answerOf(form, target.name));
    if (target.dataset.rough) remember(`rough ${code}`, { ...recall(`rough ${code}`), [target.dataset.rough]: target.value });
  });
  for (const box of form.querySelectorAll("[data-rough]")) box.value = recall(`rough ${code}`)[box.dataset.rough] ?? "";
  report("saved");
  for (const [name, { text }] of Object.entries(saver.unsent)) setAnswer(form, name, text);
  $("finish").addEventListener("click", finish);
  $("confirm").addEventListener("close", () => $("confirm").returnValue === "submit" && act("submit"));
  addEventListener("online", () => saver.flush());
  addEventListener("focus", recheck);
  document.addEventListener("visibilitychange", () => (document.hidden ? saver.flush() : recheck()));
  addEventListener("beforeunload", (event) => {
    if (!saver.isSaved && !isLeaving) {
      saver.flush();
      event.preventDefault();
    }
  });
} else if (!saver.isSaved) {
  const list = Object.entries(saver.unsent).map(([name, { text }]) => `${name}: ${text}`);
  complain(`These answers did not reach the server in time. Show this to your instructor. ${list.join("; ")}`);
}
