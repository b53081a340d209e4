// Marking one written answer by keyboard. Until the server has a marking, this browser keeps it.

import { switchOn } from "./question.js";
import { forget, recall, remember } from "./saving.js";

const $ = (id) => document.getElementById(id);
const form = $("marking");
const { zero, points, comment } = form.elements;
const criteria = [...form.querySelectorAll('[name="met"]')];
const { version } = form.dataset;
const DRAFT_KEY = `marking ${new URL(form.action).pathname}`;
const TIMEOUT = 60000;
const BAD_INPUT = 400;
const CONFLICT = 409;
const NOT_SIGNED_IN = 403;

let isSending = false;

/** Returns what the controls hold. */
function entered() {
  const met = criteria.map((box) => box.checked);
  return { met, zero: zero.checked, points: points.value, comment: comment.value };
}

function enter(marking) {
  criteria.forEach((box, position) => {
    box.checked = marking.met[position];
  });
  zero.checked = marking.zero;
  points.value = marking.points;
  comment.value = marking.comment;
}

const stored = entered();
const isStored = () => JSON.stringify(entered()) === JSON.stringify(stored);

function showProblem(text) {
  Object.assign($("problem"), { textContent: text, hidden: !text });
  if (text) $("problem").scrollIntoView({ block: "nearest" });
}

/** Shows about what the controls add up to. The server works out the mark itself. */
function showTotal() {
  const most = Number(form.dataset.points);
  const ticked = criteria.filter((box) => box.checked);
  const sum = ticked.reduce((total, box) => total + Number(box.dataset.points), 0);
  const byRubric = ticked.length || zero.checked ? String(Number(Math.min(Math.max(sum, 0), most).toFixed(2))) : "";
  const score = points.value.trim() || byRubric;
  $("total").textContent = score ? `${score} of ${most}` : "not marked";
}

/** Criteria, no marks and plain points rule each other out. */
function clearRivalsOf(control) {
  if (control === comment) return;
  if (control !== points) points.value = "";
  if (control !== zero) zero.checked = false;
  if (!criteria.includes(control)) for (const box of criteria) box.checked = false;
}

function keepDraft() {
  if (isStored()) forget(DRAFT_KEY);
  else remember(DRAFT_KEY, { marking: entered(), version });
}

function restoreDraft() {
  const draft = recall(DRAFT_KEY);
  if (!draft.marking) return;
  enter(draft.marking);
  if (isStored()) return forget(DRAFT_KEY);
  $("restored").hidden = false;
  $("overtaken").hidden = draft.version === version;
  showProblem(draft.refusal ?? "");
}

/** Resolves to the server's reply with its status, which is 0 if it could not be reached. */
async function send(body) {
  try {
    const response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(TIMEOUT) });
    return { status: response.status, ...(await response.json().catch(() => ({}))) };
  } catch {
    return { status: 0 };
  }
}

function refusalText(reply) {
  if (reply.status === NOT_SIGNED_IN) return "You are signed out, so that is not saved. It is kept in this browser: sign in, and come back to this page.";
  return reply.error ?? "The server did not answer, so that may not be saved. It is kept in this browser. Try again.";
}

function goTo(address) {
  const isThisPage = new URL(address, location).pathname === location.pathname;
  if (!isThisPage) return location.assign(address);
  history.replaceState(null, "", address);
  location.reload();
}

/** Saves any change, and goes where the button leads: by default, to the next unmarked answer. */
async function moveOn(button) {
  if (isSending) return;
  const isConfirming = button === $("onward") && "hasChanged" in form.dataset;
  const mustSave = !isStored() || isConfirming;
  if (!mustSave && button.dataset.to) return goTo(button.dataset.to);
  const body = new URLSearchParams(new FormData(form));
  if (mustSave) body.set("version", version);
  if (!button.dataset.to) body.set("onward", "yes");
  const focused = document.activeElement;
  // The controls are off meanwhile, or a key meant for the next answer would change this one.
  isSending = true;
  form.querySelector("fieldset").disabled = true;
  const reply = await send(body);
  if (reply.next !== undefined) {
    forget(DRAFT_KEY);
    return goTo(button.dataset.to ?? reply.next);
  }
  if (reply.status === CONFLICT) {
    remember(DRAFT_KEY, { marking: entered(), version, refusal: reply.error });
    // With storage switched off, a reload would lose what was entered.
    if (recall(DRAFT_KEY).marking) return location.reload();
  }
  isSending = false;
  form.querySelector("fieldset").disabled = false;
  showProblem(refusalText(reply));
  // Switching the controls off took the focus. Without it, a number that is typed again would tick a criterion.
  if (reply.status === BAD_INPUT && points.value) {
    points.focus();
    points.select();
  } else {
    focused.focus();
  }
}

/** Returns the key's name in data-key. A digit goes by its place, since some layouts shift it. */
function nameOf(event) {
  return /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
}

function onKey(event) {
  const { target, key } = event;
  const isTyping = target.matches('textarea, input[type="text"]');
  if (key === "Escape" && isTyping) return target.blur();
  if (key === "Enter") {
    const isOwn = target === comment ? event.ctrlKey || event.metaKey : target === document.body || target.matches("#marking input");
    if (!isOwn) return;
    event.preventDefault();
    // A key that is held down must not run through the class.
    if (!event.repeat) $("onward").click();
    return;
  }
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // In a tree's frame, the arrows scroll it.
  if (key.startsWith("Arrow") && target.matches(".scroll")) return;
  // With no rubric, a number is the mark itself.
  if (!criteria.length && /^\d$/.test(key)) {
    points.focus();
    return points.select();
  }
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === nameOf(event));
  if (!control) return;
  event.preventDefault();
  if (control === points || control === comment) control.focus();
  else control.click();
}

form.addEventListener("input", ({ target }) => {
  clearRivalsOf(target);
  keepDraft();
  showTotal();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  moveOn(event.submitter);
});
$("discard").addEventListener("click", () => {
  enter(stored);
  keepDraft();
  showTotal();
  showProblem("");
  $("restored").hidden = true;
});
for (const button of document.querySelectorAll("[data-more]")) {
  button.addEventListener("click", () => {
    button.previousElementSibling.src = button.dataset.more;
    button.remove();
  });
}
document.addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => {
  if (!isSending && !isStored() && !recall(DRAFT_KEY).marking) event.preventDefault();
});
// A page that Back brings out of the browser's memory shows a mark that may be out of date.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

restoreDraft();
showTotal();
switchOn();
if (location.hash === "#code") $("code").focus();
