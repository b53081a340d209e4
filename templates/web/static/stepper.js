// Plays a search. Each frame is drawn afresh from the first step, so going back is exact.

import { edgesOf } from "./board.js";

const $ = (id) => document.getElementById(id);

function start(root) {
  const steps = JSON.parse(root.dataset.steps);
  const { edges, showCuts } = edgesOf(root);
  let timer = null;

  function show(count) {
    const position = Math.max(0, Math.min(steps.length, count));
    const [latest, cuts, read] = [new Map(), new Set(), new Set()];
    let path = [];
    for (const step of steps.slice(0, position)) {
      latest.set(step.node, step);
      read.add(step.child);
      step.skipped.forEach((label) => cuts.add(label));
      path = path.includes(step.node) ? path.slice(0, path.indexOf(step.node) + 1) : [...(step.event === "backup" ? [] : path), step.node];
    }
    const step = steps[position - 1];
    showCuts(cuts);
    for (const [label, edge] of edges) {
      edge.classList.toggle("chosen", path.includes(label) || label === step?.child);
      edge.classList.toggle("read", read.has(label));
    }
    for (const box of root.querySelectorAll("[data-node]")) {
      const own = latest.get(box.dataset.node);
      box.textContent = own?.value ?? "";
      box.classList.toggle("current", Boolean(own) && own === step);
      if (own?.alpha) box.dataset.window = `α = ${own.alpha}, β = ${own.beta}`;
    }
    $("path").replaceChildren();
    for (const { node, alpha, beta, value } of path.map((label) => latest.get(label))) {
      const row = $("path").insertRow();
      for (const text of [node, alpha, beta, value]) row.insertCell().textContent = text;
    }
    $("said").textContent = step?.text ?? "Press Next to start the search.";
    $("position").value = position;
    if (position === steps.length) play(false);
  }

  const move = (by) => show(Number($("position").value) + by);

  function play(wanted) {
    clearInterval(timer);
    timer = wanted ? setInterval(move, 1400, 1) : null;
    $("play").textContent = wanted ? "Pause" : "Play";
  }

  $("back").addEventListener("click", () => move(-1));
  $("forward").addEventListener("click", () => move(1));
  $("position").addEventListener("input", () => move(0));
  $("play").addEventListener("click", () => {
    if (!timer && Number($("position").value) === steps.length) show(0);
    play(!timer);
  });
  show(0);
}

if ($("stepper")) start($("stepper"));
