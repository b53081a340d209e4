// A student's paper: saving, the clock, and submitting.

import { answerOf, labelOf, setAnswer, wireQuestions } from "./question.js";
import { Saver, post, recall, remember } from "./saving.js";

const $ = (id) => document.getElementById(id);
const { api, code, state, now, opens, feedback, answers } = $("paper").dataset;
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
let hasAdopted = false;
const skew = Date.parse(now) - Date.now();

function secondsLeft() {
  const due = { early: opens, open: closes }[state];
  return due ? Math.ceil((Date.parse(due) - Date.now() - skew) / 1000) : Infinity;
}

function complain(text) {
  Object.assign($("problem"), { textContent: text, hidden: !text });
}

function report(status, reply) {
  [$("status").textContent, $("status").className] = STATES[status];
  if (status === "offline") complain(`The server cannot be reached. Your answers are kept in this browser. ${secondsLeft() > 0 ? "Keep working: they are sent as soon as it is back." : "Time is up, so tell your instructor."}`);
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

function tell(text) {
  $("elsewhere").hidden = false;
  $("elsewhere").append(`${text} `);
}

const unsentList = () => Object.entries(saver.unsent).map(([name, { text }]) => `${form ? labelOf(form, name) : name} “${text}”`).join("; ");

function adopt(name, text, reply, displaced) {
  if (state !== "open") return false;
  const box = document.activeElement;
  if (displaced && box.name === name && box.type === "text" && Date.now() - displaced.at < 3000) {
    tell(`What you are typing in ${labelOf(form, name)} replaces “${text}”, which was saved from another window.`);
    return true;
  }
  hasAdopted = true;
  setAnswer(form, name, text);
  showCause(name, reply.unreadable[name]);
  if (displaced) {
    tell(`${labelOf(form, name)} is “${text}”, which was saved from another window. To have “${displaced.text}”, enter it again.`);
    $("elsewhere").scrollIntoView();
  }
  return false;
}

const saver = new Saver(api, `unsent ${code}`, JSON.parse(answers), report, adopt);
saver.isPaused = state !== "open";

async function act(path) {
  try {
    const reply = await post(`${api}/${path}`, {});
    if (reply.ok) location.reload();
    else complain(reply.error);
  } catch {
    complain("The server did not answer, so that may not have been done. Try again.");
  }
  scrollTo(0, 0);
}

async function finish() {
  await saver.sync();
  if (!saver.isSaved) return $("problem").scrollIntoView();
  const listed = (some) => some.map((name) => labelOf(form, name)).sort(new Intl.Collator("en", { numeric: true }).compare).join(", ");
  const names = [...new Set([...form.querySelectorAll("[name]")].map((control) => control.name))];
  const blank = names.filter((name) => !answerOf(form, name));
  const unclear = names.filter((name) => $(`${name}-cause`).textContent);
  const lines = [
    hasAdopted && "Some answers here were saved from another window. Go back if you have not seen them.",
    unclear.length && `These cannot be read as they stand: ${listed(unclear)}.`,
    blank.length && `These have no answer: ${listed(blank)}.`,
  ];
  $("summary").textContent = lines.filter(Boolean).join(" ") || "Every part has an answer that can be read.";
  $("confirm").returnValue = "";
  $("confirm").showModal();
  hasAdopted = false;
}

async function submit() {
  await saver.sync();
  return hasAdopted ? finish() : act("submit");
}

// The server may have moved a time, so it is asked before the page changes.
async function recheck() {
  const paper = await saver.sync();
  if (!paper) return;
  closes = paper.closes;
  // What was too late is listed after the reload, but only if this browser can keep it.
  isLeaving = (paper.state !== state || paper.feedback !== feedback) && Object.keys(saver.unsent).every((name) => name in recall(saver.key));
  if (isLeaving) location.reload();
}

function tick() {
  const left = secondsLeft();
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
tick();
setInterval(tick, 1000);
addEventListener("focus", recheck);
document.addEventListener("visibilitychange", () => (document.hidden ? saver.flush() : recheck()));
if (state === "open") {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target.name) saver.change(target.name, answerOf(form, target.name));
    if (target.dataset.rough) remember(`rough ${code}`, { ...recall(`rough ${code}`), [target.dataset.rough]: target.value });
  });
  for (const box of form.querySelectorAll("[data-rough]")) box.value = recall(`rough ${code}`)[box.dataset.rough] ?? "";
  report(saver.isSaved ? "saved" : "saving");
  if (!saver.isSaved) tell(`This browser still had answers to send: ${unsentList()}.`);
  for (const [name, { text }] of Object.entries(saver.unsent)) setAnswer(form, name, text);
  saver.flush();
  $("finish").addEventListener("click", finish);
  $("confirm").addEventListener("close", () => $("confirm").returnValue === "submit" && submit());
  addEventListener("online", () => saver.flush());
  addEventListener("beforeunload", (event) => {
    if (!saver.isSaved && !isLeaving) {
      saver.flush();
      event.preventDefault();
    }
  });
} else if (!saver.isSaved) {
  complain(`These answers did not reach the server in time. Show this to your instructor. ${unsentList()}`);
}
