// A student's paper: saving, the clock, keeping up with other devices, and submitting.

import { showLocalTimes } from "./board.js";
import { answerOf, setAnswer, switchOn, wireQuestions } from "./question.js";
import { Saver, get, post, recall, remember } from "./saving.js";

const $ = (id) => document.getElementById(id);
const { api, code, notice } = $("paper").dataset;
// The server's status as this page shows it, and as it was last heard.
const shown = JSON.parse($("paper").dataset.status);
let latest = shown;
const labels = JSON.parse($("paper").dataset.labels);
const labelOf = (name) => labels[name] ?? name;
const isOpen = shown.state === "open";
const form = $("answers");
const STATES = {
  saved: ["Saved", "saved"],
  saving: ["Saving…", ""],
  offline: ["Not saved: retrying", "failed"],
  refused: ["Not saved", "failed"],
};
const POLL_EVERY = 20000;
const SYNC_EVERY = 60000;
// In the last seconds, every change is sent at once.
const LAST_SECONDS = 10;
let skew = Date.parse(shown.now) - Date.now();
let [polled, synced] = [Date.now(), Date.now()];
let noticeRevision = shown.revision;
let isLeaving = false;
let isAdopting = false;
let hasAdopted = false;

function secondsLeft() {
  const due = { early: latest.opens, open: latest.closes }[shown.state];
  return due ? Math.ceil((Date.parse(due) - Date.now() - skew) / 1000) : Infinity;
}

function say(id, text) {
  Object.assign($(id), { textContent: text, hidden: !text });
}

function showConnection(isReached) {
  $("offline").hidden = isReached;
}

function showCause(name, cause) {
  const line = $(`${name}-cause`);
  line.textContent = cause ? line.dataset.name + cause : "";
  $(name)?.setAttribute("aria-invalid", Boolean(cause));
}

function listWaiting() {
  return saver.waiting.map(([name, { text }]) => `${labelOf(name)} “${text}”`).join("; ");
}

function report(status, reply) {
  if (reply || status === "offline") showConnection(Boolean(reply));
  if (!isOpen) return;
  [$("status").textContent, $("status").className] = STATES[status];
  if (status === "offline") {
    const advice = secondsLeft() > 0 ? "Keep working: they are sent as soon as it is back." : "Time is up, so tell your instructor.";
    say("problem", `The server cannot be reached, so your paper is not submitted. Your answers are kept in this browser. ${advice}`);
  } else if (reply) {
    say("problem", "");
  }
  for (const name of reply?.saved ?? []) {
    showCause(name, reply.unreadable[name]);
    if ($("uncounted").querySelector(`[data-column="${name}"]`)) noticeRevision = null;
  }
  // A reply to a save says all that a poll would. Any news in it is looked into at the next tick.
  if (reply) polled = hear(reply) && !hasNews() ? Date.now() : 0;
}

/** Puts an answer in its controls, without taking that for something that the student entered. */
function display(name, text) {
  isAdopting = true;
  setAnswer(form, name, text);
  isAdopting = false;
}

function adopt(name, text, reply) {
  if (!isOpen) return;
  hasAdopted = true;
  display(name, text);
  showCause(name, reply.unreadable[name]);
}

const saver = new Saver({ api, key: `unsent ${code}`, saved: JSON.parse($("paper").dataset.answers), isOpen, report, adopt });

function reload() {
  isLeaving = true;
  if (latest.state !== shown.state) scrollTo(0, 0);
  location.reload();
}

/** Takes note of the server's status, and returns whether there is one. */
function hear(reply) {
  showConnection(Boolean(reply));
  if (reply?.error) say("problem", reply.error);
  if (!reply?.ok) return false;
  latest = reply;
  skew = Date.parse(reply.now) - Date.now();
  const time = document.querySelector("#promise time");
  if (time && reply.closes) {
    time.dateTime = reply.closes;
    showLocalTimes($("promise"));
  }
  return true;
}

function isOutOfDate() {
  // An open paper takes up answers and times where it stands, so that typing is not interrupted.
  const fields = ["state", "feedback", "attempts_left", ...(isOpen ? [] : ["opens", "revision"])];
  return fields.some((field) => latest[field] !== shown[field]);
}

const hasNews = () => isOutOfDate() || latest.revision !== noticeRevision;

async function refreshNotice() {
  const revision = latest.revision;
  if (revision === noticeRevision) return;
  const html = await fetch(notice).then((reply) => (reply.ok ? reply.text() : null)).catch(() => null);
  if (html === null) return;
  noticeRevision = revision;
  $("uncounted").innerHTML = html;
  showLocalTimes($("uncounted"));
}

/** Saves, and brings the whole page up to date. */
async function recheck() {
  [polled, synced] = [Date.now(), Date.now()];
  const isHeard = hear(await saver.sync());
  if (isHeard && isOutOfDate() && saver.canLeave) return reload();
  if (!isOpen && !saver.isSaved) say("problem", `The server does not have these answers. Show this to your instructor. ${listWaiting()}`);
  if (isHeard) await refreshNotice();
}

/** Asks for the status alone, which costs the server little. */
async function poll() {
  // Polls must not pile up on a slow server, and take the connections that saves need.
  polled = Infinity;
  const reply = await get(`${api}/status`);
  polled = Date.now();
  if (!hear(reply)) return;
  if (hasNews() || (isOpen && Date.now() - synced > SYNC_EVERY)) await recheck();
}

async function act(path) {
  const reply = await post(`${api}/${path}`, {});
  if (reply?.ok) reload();
  else say("problem", reply?.error ?? "The server did not answer, so that may not have been done. Try again.");
  scrollTo(0, 0);
}

async function acknowledge(button) {
  if (hear(await post(`${api}/acknowledge`, { up_to: Number(button.dataset.upTo) }))) await refreshNotice();
}

/** Resolves to whether everything is saved, on a page that is up to date. */
async function isReadyToSubmit() {
  await recheck();
  if (!saver.isSaved) $("problem").scrollIntoView();
  return saver.isSaved && !isLeaving;
}

async function finish() {
  if (!(await isReadyToSubmit()) || $("confirm").open) return;
  const listed = (some) => some.map(labelOf).sort(new Intl.Collator("en", { numeric: true }).compare).join(", ");
  const names = [...new Set([...form.querySelectorAll("[name]")].map((control) => control.name))];
  const blank = names.filter((name) => !answerOf(form, name) && !saver.saved[name]);
  const unclear = names.filter((name) => $(`${name}-cause`).textContent);
  const lines = [
    hasAdopted && "Some answers here were saved from another window. Go back if you have not seen them.",
    $("acknowledge") && "An entry of yours does not count: see the top of the page.",
    unclear.length && `These cannot be read as they stand: ${listed(unclear)}.`,
    blank.length && `These have no answer: ${listed(blank)}.`,
  ];
  $("summary").textContent = lines.filter(Boolean).join(" ") || "Every part has an answer that can be read.";
  $("confirm").returnValue = "";
  $("confirm").showModal();
  hasAdopted = false;
}

async function submit() {
  if (await isReadyToSubmit()) await (hasAdopted ? finish() : act("submit"));
}

function tick() {
  const left = secondsLeft();
  const minutes = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
  $("clock").textContent = isOpen && left > 0 && left < 4 * 3600 ? minutes : "";
  if (left > 0 && left <= LAST_SECONDS) saver.flush();
  // The server may have moved a time, so it is asked before the page changes.
  const pause = left > 0 && $("offline").hidden ? POLL_EVERY : 2000 + 3000 * Math.random();
  if (!document.hidden && Date.now() - polled >= pause) poll();
}

function wireAnswers() {
  wireQuestions();
  if (!isOpen) return;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target.name && !isAdopting) saver.change(target.name, answerOf(form, target.name));
    if (target.name && secondsLeft() <= LAST_SECONDS) saver.flushIn(0);
    if (target.dataset.rough) remember(`rough ${code}`, { ...recall(`rough ${code}`), [target.dataset.rough]: target.value });
  });
  for (const box of form.querySelectorAll("[data-rough]")) box.value = recall(`rough ${code}`)[box.dataset.rough] ?? "";
  report(saver.isSaved ? "saved" : "saving");
  if (!saver.isSaved) say("restored", `This browser still had answers to send: ${listWaiting()}.`);
  for (const [name, { text }] of saver.waiting) display(name, text);
  $("finish").addEventListener("click", finish);
  $("confirm").addEventListener("close", () => $("confirm").returnValue === "submit" && submit());
  addEventListener("beforeunload", (event) => {
    if (isLeaving || (saver.isSaved && $("offline").hidden)) return;
    saver.flush();
    event.preventDefault();
  });
}

wireAnswers();
$("again")?.addEventListener("click", () => act("attempt"));
$("uncounted").addEventListener("click", ({ target }) => target.id === "acknowledge" && acknowledge(target));
$("told").addEventListener("click", () => $("uncounted").focus());
addEventListener("focus", recheck);
addEventListener("online", recheck);
addEventListener("offline", () => showConnection(false));
addEventListener("pageshow", (event) => event.persisted && recheck());
document.addEventListener("visibilitychange", () => (document.hidden ? saver.flush() : recheck()));
tick();
setInterval(tick, 1000);
if (!saver.isSaved) recheck();
switchOn();
