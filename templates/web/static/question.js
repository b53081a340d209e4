// Lets a tree fill in the answers under it. Only controls with a name hold answers.

import { edgesOf } from "./board.js";

const named = (root, name) => [...root.querySelectorAll("[name]")].filter((c) => c.name === name);

export function answerOf(root, name) {
  const controls = named(root, name).filter((c) => c.type === "text" || c.checked);
  return controls.map((control) => control.value.trim()).join(" ");
}

/** Switches on the controls that need a script. Call it last, once all else has worked. */
export function switchOn() {
  for (const element of document.querySelectorAll("[data-needs-script]")) element.disabled = element.hidden = false;
  document.getElementById("starting")?.remove();
}

export function setAnswer(root, name, text) {
  const controls = named(root, name);
  for (const control of controls) {
    if (control.type === "text") control.value = text;
    else control.checked = text.split(" ").includes(control.value);
  }
  controls[0]?.dispatchEvent(new Event("input", { bubbles: true }));
}

// The server reads more spellings than this page does. The tree must not rewrite one of those.
function standAside(section, controls, isTyped) {
  for (const control of controls) control.disabled = isTyped;
  section.querySelector(".aloof").hidden = !isTyped;
}

function wireCuts(section, { edges, above, showCuts }) {
  const byLeaves = section.querySelector('[data-role="leaves"] input');
  const byEdges = section.querySelector('[data-role="edges"] input');
  const leaves = [...edges.keys()].filter((label) => label[0] === "L");
  const under = (label) => leaves.filter((leaf) => above(leaf).includes(label));
  let pruned = new Set();

  // A cut is the topmost edge whose leaves are all pruned, as in the search itself.
  const isGone = (label) => under(label).every((leaf) => pruned.has(leaf));
  const cuts = () => [...edges.keys()].filter((n) => isGone(n) && !above(n).slice(1).some(isGone));

  function show() {
    const topmost = new Set(cuts());
    showCuts(topmost);
    for (const knob of section.querySelectorAll(".knob")) {
      knob.checked = isGone(knob.dataset.cut);
      knob.classList.toggle("covered", knob.checked && !topmost.has(knob.dataset.cut));
    }
  }

  const labelsIn = (input) => input.value.toUpperCase().split(/[\s,]+/).filter(Boolean);
  const isPlain = (input) => {
    const labels = labelsIn(input);
    const known = input === byLeaves ? leaves : [...edges.keys()];
    const nests = labels.some((label) => above(label).slice(1).some((n) => labels.includes(n)));
    return labels.join() === "NONE" || (labels.every((label) => known.includes(label)) && !nests);
  };
  const inputs = [byLeaves, byEdges].filter(Boolean);

  let isWriting = false;

  function read() {
    if (isWriting) return;
    const [first = [], ...rest] = inputs.filter((input) => input.value.trim()).map((input) => labelsIn(input).flatMap(under).sort());
    const isTyped = !inputs.every(isPlain) || rest.some((other) => other.join() !== first.join());
    section.classList.toggle("is-typed", isTyped);
    standAside(section, section.querySelectorAll(".knob"), isTyped);
    pruned = new Set(isTyped ? [] : first);
    show();
  }

  for (const knob of section.querySelectorAll(".knob")) {
    const edge = edges.get(knob.dataset.cut);
    edge.classList.add("can-click");
    edge.addEventListener("click", () => knob.click());
    knob.addEventListener("change", () => {
      for (const leaf of under(knob.dataset.cut)) pruned[knob.checked ? "add" : "delete"](leaf);
      const texts = [leaves.filter((leaf) => pruned.has(leaf)), cuts()].map((list) => list.join(" "));
      isWriting = true;
      [byLeaves, byEdges].forEach((input, n) => input && setAnswer(section, input.name, texts[n]));
      isWriting = false;
      read();
    });
  }
  for (const input of inputs) input.addEventListener("input", read);
  if (inputs.length) read();
}

function wireMove(section, { edges }) {
  const name = section.querySelector('[data-role="move"] input')?.name;
  if (!name) return;
  const show = () => {
    for (const edge of edges.values()) edge.classList.toggle("chosen", edge.dataset.move === answerOf(section, name));
  };
  for (const edge of edges.values()) {
    if (edge.dataset.move !== "0" && !edge.classList.contains("can-click")) {
      edge.classList.add("can-click");
      edge.addEventListener("click", () => named(section, name)[edge.dataset.move - 1].click());
    }
  }
  section.addEventListener("input", show);
  show();
}

// The root's box repeats the value, and a construction's leaves are the entries of one list.
function wireMirrors(section, role) {
  const input = section.querySelector(`[data-role="${role}"] input`);
  const boxes = [...section.querySelectorAll(`[data-mirror="${role}"]`)];
  if (!input || !boxes.length) return;
  let isWriting = false;
  const show = () => {
    if (isWriting) return;
    const texts = boxes.length > 1 ? input.value.trim().split(input.value.includes(",") ? "," : /\s+/) : [input.value];
    const isTyped = boxes.length > 1 && (texts.length > boxes.length || !texts.every((text) => /^ *[-−+]?[\d./]* *$/.test(text)));
    if (boxes.length > 1) standAside(section, boxes, isTyped);
    boxes.forEach((box, n) => (box.value = isTyped ? "" : (texts[n] ?? "").trim()));
  };
  for (const box of boxes) {
    box.addEventListener("input", () => {
      if (boxes.length > 1 && box.value.includes(",")) box.value = box.value.replaceAll(",", ".");
      const texts = boxes.map((each) => each.value);
      isWriting = true;
      setAnswer(section, input.name, texts.some(Boolean) ? texts.join(", ") : "");
      isWriting = false;
    });
  }
  input.addEventListener("input", show);
  show();
}

export function wireQuestions() {
  for (const section of document.querySelectorAll(".question")) {
    const tree = edgesOf(section);
    wireCuts(section, tree);
    wireMove(section, tree);
    wireMirrors(section, "root");
    wireMirrors(section, "values");
    for (const button of section.querySelectorAll("[data-set]")) {
      const name = button.closest("li").querySelector("[name]").name;
      button.addEventListener("click", () => setAnswer(section, name, button.dataset.set));
    }
    // "None" and any other tick rule each other out.
    for (const box of section.querySelectorAll('[type="checkbox"][name]')) {
      box.addEventListener("click", () => {
        const rivals = named(section, box.name).filter((other) => (other.value === "none") !== (box.value === "none"));
        for (const rival of rivals) rival.checked = false;
      });
    }
  }
}
