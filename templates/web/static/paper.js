// A student's paper: saving, the clock, keeping up with other devices, and submitting.

import { showLocalTimes } from "./board.js";
import { ServerClock, showTimeLeft, showTimeOffered } from "./clock.js";
import { Palette } from "./palette.js";
import { answerOf, setAnswer, switchOn, wireQuestions } from "./question.js";
import { Saver, get, post, recall, remember } from "./saving.js";
import { locale, say } from "./sentences.js";

const $ = (id) => document.getElementById(id);
const { api, code, notice } = $("paper").dataset;
// The server's status as this page shows it, and as it was last heard.
const shown = JSON.parse($("paper").dataset.status);
let latest = shown;
const labels = JSON.parse($("paper").dataset.labels);
const labelOf = (name) => labels[name] ?? name;
const isOpen = shown.state === "open";
const form = $("answers");
const SAVE_STATE_CLASSES = { saved: "saved", saving: "", offline: "failed", refused: "failed" };
const LONGEST_REMINDER = 60;
// These are in milliseconds. An urgent poll is scattered, so that a class does not ask as one.
const TICK_EVERY = 1000;
const POLL_EVERY = 20000;
const URGENT_POLL_AFTER = 2000;
const URGENT_POLL_SCATTER = 3000;
const SYNC_EVERY = 60000;
// In the last seconds, every change is sent at once.
const LAST_SECONDS = 10;
const ROUGH_WORK_KEY = `rough ${code}`;

const clock = new ServerClock(shown.now);
// Only a mock that is open has one.
let palette = null;
let lastPolled = performance.now();
let lastSynced = performance.now();
// The revision for which the list of entries that do not count was fetched.
let noticeRevision = shown.revision;
let isLeaving = false;
// Whether Submit was pressed since the server last replied.
let wantsToSubmit = false;
// To adopt is to show an answer that was saved from another window.
let isAdopting = false;
let hasAdopted = false;

/** Returns the seconds until the paper opens or closes, or Infinity if it is due to do neither. */
function secondsLeft() {
  let due = null;
  if (shown.state === "early") due = latest.opens;
  if (shown.state === "open") due = latest.closes;
  if (shown.state === "ready") due = latest.closes;
  return clock.secondsUntil(due);
}

/** Shows a text in the element with this id. An empty text hides it. */
function show(id, text) {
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

/** Lists the answers that are still to be sent, each with at most so many characters. */
function listWaiting(most = Infinity) {
  const quoted = (text) => say("quoted", { text: text.length > most ? `${text.slice(0, most)}…` : text });
  return saver.waiting.map(([name, { text }]) => `${labelOf(name)} ${quoted(text)}`).join("; ");
}

/** Shows how saving stands, and what the server's reply says if there is one. */
function report(status, reply) {
  if (reply || status === "offline") showConnection(Boolean(reply));
  if (!isOpen) return;
  $("status").textContent = say(status);
  $("status").className = SAVE_STATE_CLASSES[status];
  if (status === "offline") {
    const advice = secondsLeft() > 0 ? say("keepWorking") : say("timeIsUp");
    show("problem", `${say(wantsToSubmit ? "notSubmitted" : "unreached")} ${advice}`);
  } else if (reply) {
    wantsToSubmit = false;
    show("problem", "");
  }
  for (const name of reply?.saved ?? []) {
    showCause(name, reply.unreadable[name]);
    if ($("uncounted").querySelector(`[data-column="${name}"]`)) noticeRevision = null;
  }
  // A reply to a save says all that a poll would. Any news in it is looked into at the next tick.
  if (reply) {
    const isUpToDate = hear(reply) && !hasNews();
    lastPolled = isUpToDate ? performance.now() : -Infinity;
  }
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

const saver = new Saver({
  api,
  key: `unsent ${code}`,
  saved: JSON.parse($("paper").dataset.answers),
  longest: JSON.parse($("paper").dataset.longest),
  isOpen,
  report,
  adopt,
});

function reload() {
  isLeaving = true;
  if (latest.state !== shown.state) scrollTo(0, 0);
  location.reload();
}

/** Takes note of the server's status, and returns whether there is one. */
function hear(reply) {
  showConnection(Boolean(reply));
  if (!reply) clock.assumeSleep();
  if (reply?.error) show("problem", reply.error);
  if (!reply?.ok) return false;
  latest = reply;
  clock.hear(reply.now);
  const time = document.querySelector("#promise time");
  if (time && reply.closes) {
    time.dateTime = reply.closes;
    showLocalTimes($("promise"));
  }
  return true;
}

/** Whether the page must be loaded again to show the latest status. */
function isOutOfDate() {
  // An open paper takes up answers and times where it stands, so that typing is not interrupted.
  const fields = ["state", "feedback", "attempts_left", "mock"];
  if (!isOpen) fields.push("opens", "revision", "sitting");
  return fields.some((field) => JSON.stringify(latest[field]) !== JSON.stringify(shown[field]));
}

const hasNews = () => isOutOfDate() || latest.revision !== noticeRevision;

/** Resolves to the text at an address, or to null if it cannot be had. */
async function textAt(url) {
  try {
    const reply = await fetch(url);
    return reply.ok ? await reply.text() : null;
  } catch {
    return null;
  }
}

/** Brings the list of entries that do not count up to date. */
async function refreshNotice() {
  const revision = latest.revision;
  if (revision === noticeRevision) return;
  const html = await textAt(notice);
  if (html === null) return;
  noticeRevision = revision;
  $("uncounted").innerHTML = html;
  showLocalTimes($("uncounted"));
}

/** Saves, and brings the whole page up to date. */
async function recheck() {
  lastPolled = performance.now();
  lastSynced = performance.now();
  const syncing = saver.sync();
  palette?.follow(syncing);
  const isHeard = hear(await syncing);
  if (isHeard && isOutOfDate() && saver.canLeave) return reload();
  // Answers that were typed before the paper had a clock are sent once it is started.
  if (!isOpen && shown.state !== "ready" && !saver.isSaved) show("problem", `${say("notOnServer")} ${listWaiting()}`);
  if (isHeard) await refreshNotice();
}

/** Asks for the status alone, which costs the server little. */
async function poll() {
  // Polls must not pile up on a slow server, and take the connections that saves need.
  lastPolled = Infinity;
  const reply = await get(`${api}/status`);
  lastPolled = performance.now();
  if (!hear(reply)) return;
  if (hasNews() || (isOpen && performance.now() - lastSynced > SYNC_EVERY)) await recheck();
}

/** Asks the server to start, submit or try again, and then shows the paper afresh. */
async function act(path) {
  const reply = await post(`${api}/${path}`, {});
  if (reply?.ok) reload();
  else show("problem", reply?.error ?? say("noReply"));
  scrollTo(0, 0);
}

async function acknowledge(button) {
  const reply = await post(`${api}/acknowledge`, { up_to: Number(button.dataset.upTo) });
  if (hear(reply)) await refreshNotice();
}

/** Resolves to whether everything is saved, on a page that is up to date. */
async function isReadyToSubmit() {
  wantsToSubmit = true;
  await recheck();
  if (saver.overlong.length) show("problem", say("overlong", { parts: listParts(saver.overlong) }));
  if (!saver.isSaved) $("problem").scrollIntoView();
  return saver.isSaved && !isLeaving;
}

function listParts(names) {
  const collator = new Intl.Collator(locale, { numeric: true });
  return names.map(labelOf).sort(collator.compare).join(", ");
}

/** Returns what the student should know before they submit. */
function summary() {
  const names = [...new Set([...form.querySelectorAll("[name]")].map((control) => control.name))];
  const blank = names.filter((name) => !answerOf(form, name) && !saver.saved[name]);
  // A mock counts its unanswered questions, so it names only the gaps in the others.
  const gaps = palette ? blank.filter((name) => palette.isInAnswered(name)) : blank;
  const unclear = names.filter((name) => $(`${name}-cause`).textContent);
  const lines = [];
  if (hasAdopted) lines.push(say("adopted"));
  if ($("acknowledge")) lines.push(say("uncounted"));
  if (unclear.length) lines.push(say("unclear", { parts: listParts(unclear) }));
  if (gaps.length) lines.push(say("blank", { parts: listParts(gaps) }));
  return lines.join(" ") || (blank.length ? "" : say("complete"));
}

async function askToSubmit() {
  if (!(await isReadyToSubmit()) || $("confirm").open) return;
  $("summary").textContent = summary();
  palette?.showTallyIn($("tally"));
  $("confirm").returnValue = "";
  $("confirm").showModal();
  hasAdopted = false;
}

/** Submits, or asks again if an answer has come from another window since the student was asked. */
async function submit() {
  if (!(await isReadyToSubmit())) return;
  if (hasAdopted) await askToSubmit();
  else await act("submit");
}

function tick() {
  const left = secondsLeft();
  if (isOpen) showTimeLeft(left, Boolean(latest.sitting));
  if ($("offered")) showTimeOffered(clock.secondsUntil(shown.sitting.until), shown.sitting.seconds);
  if (left >= 0 && left <= LAST_SECONDS) saver.flush();
  if (clock.hasJumped()) lastPolled = -Infinity;
  // When time is up the server may have moved it, so it is asked before the page changes.
  const isUrgent = left < 0 || !$("offline").hidden;
  const pause = isUrgent ? URGENT_POLL_AFTER + URGENT_POLL_SCATTER * Math.random() : POLL_EVERY;
  if (!document.hidden && performance.now() - lastPolled >= pause) poll();
}

/** Saves each answer as it is entered, and shows any that this browser had still to send. */
function wireSaving() {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    if (!isAdopting) saver.change(target.name, answerOf(form, target.name));
    if (secondsLeft() <= LAST_SECONDS) saver.flushIn(0);
  });
  form.addEventListener("focusout", ({ target }) => {
    if (target.matches("textarea")) saver.flush();
  });
  report(saver.state);
  if (!saver.isSaved) show("restored", say("restored", { answers: listWaiting(LONGEST_REMINDER) }));
  for (const [name, { text }] of saver.waiting) display(name, text);
  addEventListener("beforeunload", (event) => {
    if (isLeaving || (saver.isSaved && $("offline").hidden)) return;
    saver.flush();
    event.preventDefault();
  });
}

/** Keeps rough work in this browser. It is never sent. */
function wireRoughWork() {
  const kept = recall(ROUGH_WORK_KEY);
  for (const box of form.querySelectorAll("[data-rough]")) {
    box.value = kept[box.dataset.rough] ?? "";
    box.addEventListener("input", () => {
      remember(ROUGH_WORK_KEY, { ...recall(ROUGH_WORK_KEY), [box.dataset.rough]: box.value });
    });
  }
}

function wireSubmitting() {
  $("finish").addEventListener("click", askToSubmit);
  $("confirm").addEventListener("close", () => {
    if ($("confirm").returnValue === "submit") submit();
  });
}

wireQuestions();
if (isOpen) {
  wireSaving();
  wireRoughWork();
  wireSubmitting();
  if (shown.mock) palette = new Palette({ form, api, code, onMove: () => saver.flush() });
}
$("start")?.addEventListener("click", () => act("start"));
$("again")?.addEventListener("click", () => act("attempt"));
$("uncounted").addEventListener("click", ({ target }) => {
  if (target.id === "acknowledge") acknowledge(target);
});
$("told").addEventListener("click", () => $("uncounted").focus());
addEventListener("focus", recheck);
addEventListener("online", recheck);
addEventListener("offline", () => showConnection(false));
addEventListener("pageshow", (event) => {
  if (event.persisted) recheck();
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden) saver.flush();
  else recheck();
});
tick();
setInterval(tick, TICK_EVERY);
if (!saver.isSaved) recheck();
switchOn();
