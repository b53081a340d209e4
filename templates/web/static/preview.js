// Keeps the preview of a draft up to date. See studio/preview_pane.html.

import { placeBoards } from "./board.js";
import { wireQuestions } from "./question.js";

const LAST_VARIANT = 9999;
// The server gives up on a sample long before this.
const PATIENCE_MS = 60_000;
const UNREACHED = "The preview could not be loaded, so it may be out of date.";

const pane = document.getElementById("preview");
const state = document.getElementById("preview-state");
const fault = document.getElementById("preview-fault");
const tabs = [...pane.querySelectorAll('[role="tab"]')];

/** One tab's panel. It is a shadow tree, so its controls belong to no form of the page. */
class Side {
  #html = "";

  constructor(name) {
    this.name = name;
    this.panel = document.getElementById(`preview-${name}`);
    this.root = this.panel.attachShadow({ mode: "open" });
    this.root.append(document.getElementById("preview-styles").content.cloneNode(true));
    const sheets = [...this.root.querySelectorAll("link")];
    this.styled = Promise.all(sheets.map((sheet) => new Promise((done) => (sheet.onload = sheet.onerror = done))));
    this.body = this.root.appendChild(document.createElement("div"));
    // A trial answer must not pass for an edit of the draft.
    this.root.addEventListener("input", (event) => event.stopPropagation());
  }

  /** Shows this HTML. If it is what is shown already, trial answers stay. */
  show(html) {
    if (html === this.#html) return;
    this.body.innerHTML = this.#html = html;
    placeBoards(this.root);
    wireQuestions(this.root);
  }
}

const sides = tabs.map((tab) => new Side(tab.dataset.side));

// The variant and the tab last through a reload, and from one question's form to the next.
const memoryKey = `preview ${pane.dataset.draft}`;
const choice = { variant: 1, side: "page", ...recalled() };

function recalled() {
  try {
    return JSON.parse(sessionStorage.getItem(memoryKey));
  } catch {
    return {};
  }
}

function choose(changes) {
  Object.assign(choice, changes);
  try {
    sessionStorage.setItem(memoryKey, JSON.stringify(choice));
  } catch {
    // A browser that keeps nothing starts each page at the first variant.
  }
  for (const tab of tabs) {
    const isChosen = tab.dataset.side === choice.side;
    tab.setAttribute("aria-selected", isChosen);
    tab.tabIndex = isChosen ? 0 : -1;
  }
  for (const side of sides) side.panel.hidden = side.name !== choice.side;
  for (const link of pane.querySelectorAll("[data-printed]")) link.search = `variant=${choice.variant}`;
}

async function fetchSample() {
  const address = new URL(pane.dataset.sample, location);
  address.searchParams.set("variant", choice.variant);
  try {
    const reply = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (reply.ok) return await reply.json();
  } catch {
    // It is reported below, like any other failure.
  }
  return { fault: UNREACHED };
}

/** Shows a sample. With a fault, the last good one stays, dimmed. */
function show(sample) {
  const [words, retry] = fault.children;
  fault.hidden = !sample.fault;
  words.textContent = sample.fault ?? "";
  retry.hidden = sample.fault !== UNREACHED;
  for (const side of sides) {
    side.panel.inert = Boolean(sample.fault);
    if (!sample.fault) side.show(sample[side.name]);
  }
  const isEmpty = !sides[0].body.hasChildNodes();
  pane.classList.toggle("is-empty", isEmpty);
  if (sample.fault) state.textContent = isEmpty ? "" : "Out of date";
  else state.textContent = `Variant ${choice.variant}`;
}

let isLoading = false;
let isWanted = false;

/** Loads the preview. Only one request is ever under way, and an overtaken one's reply is dropped. */
async function refresh() {
  isWanted = true;
  if (isLoading) return;
  isLoading = true;
  pane.setAttribute("aria-busy", "true");
  let sample;
  while (isWanted) {
    isWanted = false;
    [sample] = await Promise.all([fetchSample(), ...sides.map((side) => side.styled)]);
  }
  isLoading = false;
  pane.removeAttribute("aria-busy");
  show(sample);
}

for (const tab of tabs) {
  tab.addEventListener("click", () => choose({ side: tab.dataset.side }));
  tab.addEventListener("keydown", ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const other = tabs.find((each) => each !== tab);
    other.focus();
    other.click();
  });
}
document.getElementById("preview-another").addEventListener("click", () => {
  choose({ variant: (choice.variant % LAST_VARIANT) + 1 });
  refresh();
});
fault.querySelector("button").addEventListener("click", refresh);
document.addEventListener("draft-saved", refresh);
window.addEventListener("online", refresh);

choose({});
refresh();
