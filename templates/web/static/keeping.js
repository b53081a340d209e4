// Keeps what is typed into a form in this browser, until the server says that the form has acted.
//
// A form with data-own-keeping is left alone. Sending one with data-forgets-kept, as signing out
// does, clears all that is kept. Files that are over their input's data-most-bytes are refused.

const settings = document.getElementById("keeping").dataset;
const PREFIX = "kept ";
const OWN_PREFIX = `${PREFIX}${settings.scope} `;
const KEPT_FOR_MILLISECONDS = 7 * 24 * 3600 * 1000;
const NEVER_KEPT = ["hidden", "password", "file", "submit", "button", "reset", "image"];
// These hidden fields differ between two showings of one form.
const PASSING = ["csrf", "once", "list_page", "fingerprint", "seen"];
// For each form, what its fields held before anything was typed, where the page does not show that.
const storedValues = new WeakMap();

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isTicked = (control) => control.type === "checkbox" || control.type === "radio";
const isWatched = (form) => form?.matches('[method="post" i]:not([data-own-keeping])');

function isKept(control) {
  if (!control.name || !control.matches("input, select, textarea") || control.readOnly) return false;
  return !NEVER_KEPT.includes(control.type) && !control.autocomplete.includes("password");
}

/** Returns a short name for a text, so that no link or hidden field is itself kept (FNV-1a). */
function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}

/** Names a form by where it is sent and what it is about. After a refusal that is still the same. */
function keyOf(form) {
  const address = new URL(form.getAttribute("action") ?? "", location.href);
  const hidden = [...form.querySelectorAll('input[type="hidden"]')];
  const about = hidden.filter(({ name }) => !PASSING.includes(name)).map(({ name, value }) => [name, value]);
  return OWN_PREFIX + digest(JSON.stringify([address.pathname, address.search, form.getAttribute("id"), about]));
}

/** Runs something that uses the browser's storage, which may be full or switched off. */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// A record has `fields`, each with what it `was` and is `now`, and the `once` with which it was sent.
const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key))) ?? { fields: {} };
const forget = (key) => attempt(() => localStorage.removeItem(key));
const keysFrom = (prefix) => (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(prefix));

function write(key, record) {
  if (!Object.keys(record.fields).length) forget(key);
  else attempt(() => localStorage.setItem(key, JSON.stringify({ ...record, time: Date.now() })));
}

const controlsOf = (form, name) => [...form.elements].filter((control) => control.name === name && isKept(control));

function valuesOf(controls) {
  return controls.flatMap((control) => {
    if (control.options) return [...control.selectedOptions].map((option) => option.value);
    return isTicked(control) && !control.checked ? [] : [control.value];
  });
}

/** Returns the values that the server sent in these controls. */
function defaultsOf(controls) {
  const copy = document.createElement("form");
  copy.append(...controls.map((control) => control.cloneNode(true)));
  for (const control of copy.children) control.removeAttribute("form");
  copy.reset();
  return valuesOf([...copy.children]);
}

function fill(controls, values) {
  controls.forEach((control, position) => {
    if (control.options) for (const option of control.options) option.selected = values.includes(option.value);
    else if (isTicked(control)) control.checked = values.includes(control.value);
    else control.value = values[position] ?? "";
  });
}

/** Lets the page's other scripts know that these controls have changed. */
function announce(controls) {
  for (const control of controls) {
    for (const type of ["input", "change"]) control.dispatchEvent(new CustomEvent(type, { bubbles: true, detail: "keeping" }));
  }
}

function keep({ target, detail }) {
  const { form, name } = target;
  if (detail === "keeping" || !isWatched(form) || !isKept(target)) return;
  const key = keyOf(form);
  const controls = controlsOf(form, name);
  const { fields } = read(key);
  fields[name] = { was: storedValues.get(form)?.[name] ?? defaultsOf(controls), now: valuesOf(controls) };
  if (isSame(fields[name].was, fields[name].now)) delete fields[name];
  write(key, { fields });
}

/** Puts a kept field back if that is safe, and returns how it stands. */
function restoreField(controls, { was, now }) {
  const shown = defaultsOf(controls);
  if (isSame(shown, now)) return "shown";
  if (!isSame(shown, was)) return "outdated";
  fill(controls, now);
  if (isSame(valuesOf(controls), now)) return "restored";
  // The choice is no longer on offer.
  fill(controls, shown);
  return "outdated";
}

function restore(form) {
  const key = keyOf(form);
  const record = read(key);
  const [restored, outdated] = [[], []];
  for (const [name, field] of Object.entries(record.fields)) {
    const controls = controlsOf(form, name);
    const state = controls.length ? restoreField(controls, field) : "absent";
    if (state === "restored") restored.push(controls);
    if (state === "outdated") outdated.push(field.now.join(", "));
    if (state !== "shown") continue;
    // A refused form comes back with what was typed. On any other page, that is now what is stored.
    if ("refused" in settings) storedValues.set(form, { ...storedValues.get(form), [name]: field.was });
    else write(key, withoutField(record, name));
  }
  if (!restored.length && !outdated.length) return;
  showNote(form, sentencesFor(record, restored, outdated), () => discard(form, restored));
  for (const control of [form, ...restored.flat()]) unfold(control);
  announce(restored.flat());
  form.dispatchEvent(new Event("restored"));
}

function withoutField(record, name) {
  delete record.fields[name];
  return record;
}

function sentencesFor(record, restored, outdated) {
  const sentences = outdated.map((text) => settings.outdated.replace("{text}", () => text));
  if (restored.length) sentences.unshift(record.once && !("refused" in settings) ? settings.unanswered : settings.restored);
  return sentences;
}

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function showNote(form, sentences, onDiscard) {
  const note = Object.assign(document.createElement("p"), { className: "note kept", role: "status" });
  const button = Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent: settings.discard });
  button.addEventListener("click", () => {
    onDiscard();
    note.remove();
    [...form.elements].find(isKept)?.focus();
  });
  note.append(`${sentences.join(" ")} `, button);
  const heading = form.querySelector(":scope > h2");
  if (heading) heading.after(note);
  else form.prepend(note);
}

function discard(form, restored) {
  for (const controls of restored) fill(controls, defaultsOf(controls));
  announce(restored.flat());
  form.dispatchEvent(new Event("discarded"));
  // Whatever was typed since into other fields is still on the page, and stays kept.
  forget(keyOf(form));
  for (const target of form.elements) keep({ target });
}

/** Returns whether an input's files are small enough to send. If not, the browser says why. */
function checkSize(input) {
  const megabytes = (bytes) => `${(Math.ceil(bytes / 1e4) / 100).toLocaleString("en")} MB`;
  const most = Number(input.dataset.mostBytes);
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const what = input.files.length > 1 ? "These files come to" : "This file is";
  input.setCustomValidity(size > most ? `${what} ${megabytes(size)}, and the limit is ${megabytes(most)}. Nothing was sent.` : "");
  return size <= most || input.reportValidity();
}

function beforeSending(event) {
  const form = event.target;
  if (![...form.querySelectorAll("input[data-most-bytes]")].every(checkSize)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (form.matches("[data-forgets-kept]")) {
    keysFrom(OWN_PREFIX).forEach(forget);
  } else if (isWatched(form)) {
    write(keyOf(form), { ...read(keyOf(form)), once: form.querySelector('[name="once"]')?.value });
  }
}

function start() {
  const acted = settings.acted.split(" ").filter(Boolean);
  for (const key of keysFrom(PREFIX)) {
    const { once, time } = read(key);
    if (acted.includes(once) || Date.now() - time > KEPT_FOR_MILLISECONDS) forget(key);
  }
  if (keysFrom(OWN_PREFIX).length) [...document.forms].filter(isWatched).forEach(restore);
}

document.addEventListener("input", keep);
document.addEventListener("change", ({ target }) => target.matches("input[data-most-bytes]") && checkSize(target));
document.addEventListener("submit", beforeSending, { capture: true });
// By then the page's other scripts are listening.
document.addEventListener("DOMContentLoaded", start);
