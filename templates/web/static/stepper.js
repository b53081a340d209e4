// Plays a search. Each frame is drawn afresh from the first step, so going back is exact.

import { Tree } from "./board.js";

const MILLISECONDS_A_STEP = 1400;

const $ = (id) => document.getElementById(id);

/**
 * Returns where a search stands after these steps: the `latest` step of each node, the edges that
 * are cut and read, and the `path` of nodes that are being searched.
 */
function stateAfter(steps) {
  const state = { latest: new Map(), cuts: new Set(), read: new Set(), path: [] };
  for (const step of steps) {
    state.latest.set(step.node, step);
    state.read.add(step.child);
    for (const id of step.skipped) state.cuts.add(id);
    state.path = pathAfter(step, state.path);
  }
  return state;
}

function pathAfter(step, path) {
  if (path.includes(step.node)) return path.slice(0, path.indexOf(step.node) + 1);
  // A search that does not prune reports only finished nodes, so it has no path to show.
  return step.event === "backup" ? [step.node] : [...path, step.node];
}

function showEdges(tree, { cuts, read, path }, step) {
  tree.showCuts(cuts);
  for (const [id, edge] of tree.edges) {
    edge.classList.toggle("chosen", path.includes(id) || id === step?.child);
    edge.classList.toggle("read", read.has(id));
  }
}

function showValues(root, { latest }, step) {
  for (const box of root.querySelectorAll("[data-node]")) {
    const own = latest.get(box.dataset.node);
    box.textContent = own?.value ?? "";
    box.classList.toggle("current", Boolean(own) && own === step);
    if (own?.alpha) box.dataset.window = `α = ${own.alpha}, β = ${own.beta}`;
  }
}

function showPath({ latest, path }) {
  $("path").replaceChildren();
  for (const id of path) {
    const { node, alpha, beta, value } = latest.get(id);
    const row = $("path").insertRow();
    for (const text of [node, alpha, beta, value]) row.insertCell().textContent = text;
  }
}

function start(root) {
  const steps = JSON.parse(root.dataset.steps);
  const tree = new Tree(root);
  let timer = null;

  function show(count) {
    const position = Math.max(0, Math.min(steps.length, count));
    const taken = steps.slice(0, position);
    const state = stateAfter(taken);
    const step = taken.at(-1);
    showEdges(tree, state, step);
    showValues(root, state, step);
    showPath(state);
    $("said").textContent = step?.text ?? "Press Next to start the search.";
    $("position").value = position;
    if (position === steps.length) pause();
  }

  const move = (by) => show(Number($("position").value) + by);

  function play() {
    if (Number($("position").value) === steps.length) show(0);
    timer = setInterval(() => move(1), MILLISECONDS_A_STEP);
    $("play").textContent = "Pause";
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    $("play").textContent = "Play";
  }

  $("back").addEventListener("click", () => move(-1));
  $("forward").addEventListener("click", () => move(1));
  $("position").addEventListener("input", () => move(0));
  $("play").addEventListener("click", () => (timer ? pause() : play()));
  show(0);
}

if ($("stepper")) start($("stepper"));
