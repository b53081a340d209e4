// The draft editor: saves the form as it is typed, then shows what the check of the draft finds.

import { enliven, reveal } from "./editor_controls.js";
import { Edits, Refused } from "./editor_saving.js";

const PAUSE = 600;
const RETRY = 3000;

const form = document.getElementById("editor");
const status = document.getElementById("status");
const csrf = form.elements.csrf.value;
const edits = Edits.of(form);
// The page asks whose change to keep, and nothing is saved until that is answered.
const isAsking = Boolean(document.getElementById("clash"));
let timer, sending, checks = 0, isLeaving = false, reopen = "";
// The last edit was refused for what it holds, so sending it later would not help.
let isHopeless = false;

function show(text, state = "") {
  if (status) Object.assign(status, { textContent: text, className: state });
}

function noteEdit() {
  const entries = [...new FormData(form)].filter(([name, value]) => typeof value === "string" && name !== "once" && name !== "csrf");
  edits.note(Object.fromEntries(entries));
}

function leaveFor(address) {
  isLeaving = true;
  location.assign(address);
}

function takeAnswer(answer) {
  form.elements.seen.value = answer.seen;
  reopen = answer.reopen;
  for (const [name, cause] of Object.entries(answer.unsaved)) {
    const fault = document.getElementById(`f-${name}-fault`);
    fault.textContent = cause;
    reveal(fault);
  }
}

async function send() {
  try {
    await edits.deliver(csrf, takeAnswer);
  } catch (error) {
    isHopeless = error instanceof Refused && error.status !== 403;
    if (error.status === 409) {
      isLeaving = true;
      edits.handOver(csrf);
    } else if (error instanceof Refused) {
      show(error.message, "failed");
    } else {
      show("No connection. Your edit is kept here, and will be sent.", "failed");
      timer = setTimeout(saveAndCheck, RETRY);
    }
    return false;
  }
  show("Saved", "saved");
  return true;
}

/** Send what is waiting, and say whether all of it is stored. */
function save() {
  clearTimeout(timer);
  sending ??= send().finally(() => (sending = undefined));
  return sending;
}

async function saveAndCheck() {
  if (isAsking || !(await save()) || isLeaving) return;
  if (reopen) return leaveFor(reopen);
  document.dispatchEvent(new Event("draft-saved"));
  check();
}

/** Copy what may have changed from a fresh page, and never touch what a box holds. */
function copyLiveParts(fresh) {
  for (const element of document.querySelectorAll("[data-live]")) {
    const twin = fresh.getElementById(element.id);
    if (!twin) continue;
    if (!element.contains(document.activeElement)) element.hidden = twin.hidden;
    for (const name of ["placeholder", "aria-invalid"]) {
      if (twin.hasAttribute(name)) element.setAttribute(name, twin.getAttribute(name));
    }
    if (element.dataset.live === "text" && element.innerHTML !== twin.innerHTML) {
      element.replaceChildren(...twin.childNodes);
      if (element.matches(".field-error:not(:empty)")) reveal(element);
    }
  }
}

/** Have the draft checked. A long one takes several requests. */
async function check() {
  const number = ++checks;
  const reply = await fetch(form.dataset.check).catch(() => null);
  const text = reply?.ok ? await reply.text().catch(() => "") : "";
  if (!text || number !== checks || edits.isWaiting) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  const outline = fresh.getElementById("outline");
  // After a rearrangement elsewhere, this address may show another question.
  if (outline?.dataset.order !== document.getElementById("outline")?.dataset.order) return;
  if (fresh.getElementById("editor").dataset.parts !== form.dataset.parts) return leaveFor(form.dataset.check);
  copyLiveParts(fresh);
  if (outline?.hasAttribute("data-unchecked")) check();
}

/** Send what an earlier page could not, and then show the draft with it. */
async function sendLeftovers() {
  const leftovers = Edits.leftBehind(form.dataset.draft);
  for (const leftover of leftovers) {
    try {
      await leftover.deliver(csrf, () => {});
    } catch (error) {
      if (error.status === 413) leftover.forget();
      else if (error instanceof Refused && error.status !== 403) leftover.handOver(csrf);
      else show("An earlier edit is still waiting to be sent.", "failed");
      return;
    }
  }
  if (leftovers.length && !edits.isWaiting) leaveFor(form.dataset.check);
}

form.addEventListener("input", (event) => {
  if (event.target.closest("[data-not-saved]")) return;
  noteEdit();
  if (isAsking) return;
  show("Saving…");
  clearTimeout(timer);
  timer = setTimeout(saveAndCheck, PAUSE);
});

// A button acts only once all typing is stored, and so does a link.
form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (isAsking) edits.forget();
  else if (button?.matches("[data-saves], [aria-pressed='true']")) {
    event.preventDefault();
    saveAndCheck();
  } else if (edits.isWaiting) {
    event.preventDefault();
    if (await save()) form.requestSubmit(button);
  }
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || !edits.isWaiting || isAsking || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await save()) link.click();
  else if (!isLeaving && confirm("Your last edit is not saved. Leave this page?")) {
    if (isHopeless) edits.forget();
    leaveFor(link.href);
  }
});

addEventListener("beforeunload", (event) => {
  if (edits.isWaiting && !isLeaving) event.preventDefault();
});
addEventListener("online", () => edits.isWaiting && saveAndCheck());

document.body.classList.add("has-script");
enliven(form);
if ("unsaved" in form.dataset) {
  show("Not saved", "failed");
  noteEdit();
} else {
  show("Saved", "saved");
  sendLeftovers();
  if (document.querySelector("#outline[data-unchecked]")) check();
}
