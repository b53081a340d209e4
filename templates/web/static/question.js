// Lets a tree fill in the answers under it. Only controls with a name hold answers.

import { Tree } from "./board.js";
import { wireFitting } from "./fitting.js";
import { withIds, withNames } from "./names.js";
import { wireWriting } from "./writing.js";

// The answer in which nothing is picked or cut.
const NONE = "none";
// A number, or the start of one, as a box on the tree can hold it.
const PLAIN_NUMBER = /^ *[-−+]?[\d./]* *$/;

const isTypedInto = (control) => control.matches('textarea, [type="text"]');

function controlsNamed(root, name) {
  return [...root.querySelectorAll("[name]")].filter((control) => control.name === name);
}

/** Returns the answer that the controls of this name hold, as it is saved. */
export function answerOf(root, name) {
  const filled = controlsNamed(root, name).filter((control) => isTypedInto(control) || control.checked);
  const text = filled.map(withIds).join(" ");
  // The server would refuse half of a character, and with it the whole save.
  return text.toWellFormed?.() ?? text;
}

/** Puts an answer into the controls of this name, as if it had been entered there. */
export function setAnswer(root, name, text) {
  const controls = controlsNamed(root, name);
  for (const control of controls) {
    if (isTypedInto(control)) control.value = withNames(control, text);
    else control.checked = text.split(" ").includes(control.value);
  }
  controls[0]?.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Switches on the controls that need a script. Call it last, once all else has worked. */
export function switchOn() {
  for (const element of document.querySelectorAll("[data-needs-script]")) {
    element.disabled = false;
    element.hidden = false;
  }
  document.getElementById("starting")?.remove();
}

/** Returns the first control of the item that the tree helps with in this way, if there is one. */
function controlFor(section, role) {
  return section.querySelector(`[data-role="${role}"] input`);
}

/**
 * Switches these controls on the tree off while the answer is typed in a way that they cannot show.
 * The server reads more spellings than this page does, and the tree must not rewrite one of those.
 */
function standAside(section, controls, isTyped) {
  for (const control of controls) control.disabled = isTyped;
  section.querySelector(".aloof").hidden = !isTyped;
}

/** Returns the leaves that a list of ids prunes, or null unless it is a plain list of the `allowed`. */
function leavesListed(text, allowed, tree) {
  const words = text.toUpperCase().split(/[\s,]+/).filter(Boolean);
  if (words.join() === NONE.toUpperCase()) return [];
  const ids = words.map((word) => allowed.find((id) => id.toUpperCase() === word));
  if (ids.includes(undefined)) return null;
  const isNested = ids.some((id) => tree.above(id).some((upper) => ids.includes(upper)));
  return isNested ? null : ids.flatMap((id) => tree.leavesUnder(id)).sort();
}

/** Keeps the knobs on the edges in step with the list of pruned leaves and the list of cut edges. */
function wireCuts(section, tree) {
  const knobs = section.querySelectorAll(".knob");
  let pruned = new Set();
  let isWriting = false;

  const isGone = (id) => tree.leavesUnder(id).every((leaf) => pruned.has(leaf));
  const prunedLeaves = () => tree.leaves.filter((leaf) => pruned.has(leaf));
  // A cut is the topmost edge whose leaves are all pruned, as in the search itself.
  const cuts = () => tree.ids.filter((id) => isGone(id) && !tree.above(id).some(isGone));
  const lists = [
    { input: controlFor(section, "leaves"), allowed: tree.leaves, members: prunedLeaves },
    { input: controlFor(section, "edges"), allowed: tree.ids, members: cuts },
  ].filter(({ input }) => input);
  if (!lists.length) return;

  function showOnTree() {
    const topmost = new Set(cuts());
    tree.showCuts(topmost);
    for (const knob of knobs) {
      knob.checked = isGone(knob.dataset.cut);
      knob.classList.toggle("covered", knob.checked && !topmost.has(knob.dataset.cut));
    }
  }

  function readLists() {
    if (isWriting) return;
    const filled = lists.filter(({ input }) => input.value.trim());
    const readings = filled.map(({ input, allowed }) => leavesListed(withIds(input), allowed, tree));
    const [first = []] = readings;
    const isTyped = readings.includes(null) || readings.some((other) => other.join() !== first.join());
    section.classList.toggle("is-typed", isTyped);
    standAside(section, knobs, isTyped);
    pruned = new Set(isTyped ? [] : first);
    showOnTree();
  }

  function writeLists() {
    isWriting = true;
    for (const { input, members } of lists) setAnswer(section, input.name, members().join(" "));
    isWriting = false;
  }

  for (const knob of knobs) {
    const edge = tree.edges.get(knob.dataset.cut);
    edge.classList.add("can-click");
    edge.addEventListener("click", () => knob.click());
    knob.addEventListener("change", () => {
      for (const leaf of tree.leavesUnder(knob.dataset.cut)) {
        if (knob.checked) pruned.add(leaf);
        else pruned.delete(leaf);
      }
      writeLists();
      readLists();
    });
  }
  for (const { input } of lists) {
    input.value = withNames(input, input.value);
    input.addEventListener("input", readLists);
  }
  readLists();
}

/** Shows the chosen move on the tree. A click on an edge chooses it, unless that cuts the edge. */
function wireMove(section, tree) {
  const name = controlFor(section, "move")?.name;
  if (!name) return;
  const moves = [...tree.edges.values()].filter((edge) => edge.dataset.move !== "0");

  function showOnTree() {
    const chosen = answerOf(section, name);
    for (const edge of moves) edge.classList.toggle("chosen", edge.dataset.move === chosen);
  }

  for (const edge of moves) {
    if (edge.classList.contains("can-click")) continue;
    const option = controlsNamed(section, name).find((control) => control.value === edge.dataset.move);
    edge.classList.add("can-click");
    edge.addEventListener("click", () => option.click());
  }
  section.addEventListener("input", showOnTree);
  showOnTree();
}

/** Ties the boxes in the leaves to the list of their values below. */
function wireLeafValues(section) {
  const input = controlFor(section, "values");
  const boxes = [...section.querySelectorAll("[data-mirror]")];
  if (!input || !boxes.length) return;
  let isWriting = false;

  function fillBoxes(texts) {
    boxes.forEach((box, position) => {
      box.value = (texts[position] ?? "").trim();
    });
  }

  function showOnTree() {
    if (isWriting) return;
    const separator = input.value.includes(",") ? "," : /\s+/;
    const texts = input.value.trim().split(separator);
    const isTyped = texts.length > boxes.length || !texts.every((text) => PLAIN_NUMBER.test(text));
    standAside(section, boxes, isTyped);
    fillBoxes(isTyped ? [] : texts);
  }

  for (const box of boxes) {
    box.addEventListener("input", () => {
      // A decimal comma would split one entry of the list in two.
      if (box.value.includes(",")) box.value = box.value.replaceAll(",", ".");
      const texts = boxes.map((each) => each.value);
      isWriting = true;
      setAnswer(section, input.name, texts.some(Boolean) ? texts.join(", ") : "");
      isWriting = false;
    });
  }
  input.addEventListener("input", showOnTree);
  showOnTree();
}

/** Wires the buttons that set a whole answer, such as "Clear". */
function wireButtons(section) {
  for (const button of section.querySelectorAll("[data-set]")) {
    const { name } = button.closest("li").querySelector("[name]");
    button.addEventListener("click", () => setAnswer(section, name, button.dataset.set));
  }
}

/** Makes "None" and any other tick rule each other out. */
function wireNone(section) {
  const isNone = (box) => box.value === NONE;
  for (const box of section.querySelectorAll('[type="checkbox"][name]')) {
    box.addEventListener("click", () => {
      for (const other of controlsNamed(section, box.name)) {
        if (isNone(other) !== isNone(box)) other.checked = false;
      }
    });
  }
}

/** Wires every question inside `root`. */
export function wireQuestions(root = document) {
  for (const section of root.querySelectorAll(".question")) {
    if (section.querySelector(".board")) {
      const tree = new Tree(section);
      wireCuts(section, tree);
      wireMove(section, tree);
      wireLeafValues(section);
    }
    wireFitting(section);
    wireWriting(section);
    wireButtons(section);
    wireNone(section);
  }
}
