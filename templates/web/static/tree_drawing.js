// The picture of a tree, with a box for each leaf and probability, and a button on each inner node.

import { CHANCE, isChance, isLeaf, placesOf, playerName } from "./tree_model.js";

// Lengths are in pixels. Every control is large enough for a finger.
const SYMBOL = 26;
const BUTTON = 40;
const BOX = { width: 38, height: 32, perCharacter: 9, padding: 12 };
const LABEL_PER_CHARACTER = 6.5;
const GAP = 6;
const LEVEL = 70;
const LEVEL_WITH_CHANCE = 96;
const MARGIN = 14;
// A probability's box sits upright above its node, where edges have spread apart.
const PROBABILITY_RISE = 42;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

const boxWidth = (text) => Math.max(BOX.width, BOX.padding + BOX.perCharacter * text.length);

function symbol(player, x, y) {
  const [left, right, top, bottom] = [x - SYMBOL / 2, x + SYMBOL / 2, y - SYMBOL / 2, y + SYMBOL / 2];
  if (player === "max") return [shape("polygon", { points: [x, top, right, bottom, left, bottom] })];
  if (player === "min") return [shape("polygon", { points: [left, top, right, top, x, bottom], class: "shaded" })];
  if (player === CHANCE) return [shape("circle", { cx: x, cy: y, r: SYMBOL / 2 })];
  const square = shape("rect", { x: left, y: top, width: SYMBOL, height: SYMBOL, class: "shaded" });
  return [square, shape("text", { x, y, class: "strong" }, player)];
}

function put(control, x, y, width, height) {
  const pixels = { left: x - width / 2, top: y - height / 2, width, height };
  for (const [name, length] of Object.entries(pixels)) control.style[name] = `${length}px`;
}

/**
 * Draws a tree in its `frame`. It calls the listener's `select(node)` when a node gets the focus,
 * `type(node, key, text)` when a box changes, and `leave()` when the keyboard asks for the tools.
 */
export class Drawing {
  constructor(listener) {
    this.listener = listener;
    this.canvas = element("div", { className: "tree-canvas" });
    this.frame = element("div", { className: "tree-frame", role: "group", ariaLabel: "Drawing of the tree" }, this.canvas);
    this.places = new Map();
  }

  /** Makes the controls afresh. The leaves come last and in order, so that Tab runs along them. */
  show(tree) {
    this.tree = tree;
    this.places = placesOf(tree);
    const nodes = [...this.places.keys()];
    this.controls = new Map(nodes.map((node) => [node, isLeaf(node) ? this.box(node, "value") : this.button(node)]));
    const outcomes = nodes.filter(isChance).flatMap((node) => node.children);
    this.odds = new Map(outcomes.map((node) => [node, this.box(node, "probability")]));
    this.picture = shape("svg", { "aria-hidden": "true" });
    const controlsOf = (some) => some.map((node) => this.controls.get(node));
    const inner = controlsOf(nodes.filter((node) => !isLeaf(node)));
    this.canvas.replaceChildren(this.picture, ...inner, ...this.odds.values(), ...controlsOf(nodes.filter(isLeaf)));
    this.arrange();
  }

  button(node) {
    const button = this.listening(element("button", { type: "button", className: "tree-node" }), node);
    button.addEventListener("click", (event) => {
      // Some browsers give a button no focus when it is pressed.
      button.focus();
      if (!event.detail) this.listener.leave();
    });
    return button;
  }

  box(node, key) {
    const properties = { type: "text", value: node[key], className: `tree-${key}`, enterKeyHint: "next" };
    const box = element("input", { ...properties, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    box.addEventListener("input", () => this.listener.type(node, key, box.value));
    box.addEventListener("focus", () => box.select());
    return this.listening(box, node);
  }

  listening(control, node) {
    control.addEventListener("focus", () => this.listener.select(node));
    control.addEventListener("keydown", (event) => this.onKey(event, control, node));
    return control;
  }

  onKey(event, control, node) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing) return;
    const isBox = control.matches("input");
    const { parent, depth } = this.places.get(node);
    const isInRow = (other) => (isLeaf(node) ? isLeaf(other) : this.places.get(other).depth === depth);
    const row = [...this.places.keys()].filter(isInRow);
    const beside = (step) => this.controls.get(row[row.indexOf(node) + step]);
    // Within a box, the sideways arrows first move the caret.
    const targets = {
      ArrowUp: this.controls.get(parent),
      ArrowDown: this.controls.get(control === this.odds.get(node) ? node : node.children[0]),
      ArrowLeft: (!isBox || control.selectionEnd === 0) && beside(-1),
      ArrowRight: (!isBox || control.selectionStart === control.value.length) && beside(1),
      Enter: isBox && (control.nextElementSibling ?? control),
    };
    if (event.key === "Escape") this.listener.leave();
    else if (targets[event.key]) targets[event.key].focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Lays the tree out again and names its controls, without disturbing one that is in use. */
  arrange() {
    this.places = placesOf(this.tree);
    const width = this.measure(this.tree.root) + 2 * MARGIN;
    this.locate(this.tree.root, MARGIN, MARGIN + BUTTON / 2);
    const height = Math.max(...[...this.places.values()].map((place) => place.y)) + BOX.height + MARGIN;
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    const nodes = [...this.places.keys()];
    this.picture.replaceChildren(...nodes.flatMap((node) => this.edge(node)), ...nodes.flatMap((node) => this.marks(node)));
    for (const [node, { x, y, parent }] of this.places) {
      const control = this.controls.get(node);
      control.ariaLabel = this.describe(node);
      if (isLeaf(node)) put(control, x, y, boxWidth(node.value), BOX.height);
      else put(control, x, y, BUTTON, BUTTON);
      if (!this.odds.has(node)) continue;
      this.odds.get(node).ariaLabel = `Probability of ${this.label(node)}, under ${this.label(parent)}`;
      put(this.odds.get(node), x, y - PROBABILITY_RISE, boxWidth(node.probability), BOX.height - GAP);
    }
  }

  label(node) {
    return node.name.trim() || this.places.get(node).id;
  }

  describe(node) {
    const { parent, player } = this.places.get(node);
    const where = parent ? `child ${parent.children.indexOf(node) + 1} of ${this.label(parent)}` : "the root";
    if (isLeaf(node)) return `Leaf ${this.label(node)}, ${where}`;
    const count = node.children.length;
    return `${this.label(node)}, ${playerName(player)} node with ${count} ${count > 1 ? "children" : "child"}, ${where}`;
  }

  /** Gives each node the room that it and those under it need. */
  measure(node) {
    const place = this.places.get(node);
    const label = LABEL_PER_CHARACTER * this.label(node).length;
    const own = isLeaf(node) ? Math.max(boxWidth(node.value), label) : BUTTON + 2 * label;
    place.below = node.children.reduce((sum, child) => sum + this.measure(child), 0);
    place.room = GAP + Math.max(own, place.below, boxWidth(node.probability ?? ""));
    return place.room;
  }

  locate(node, left, y) {
    const place = this.places.get(node);
    let next = left + (place.room - place.below) / 2;
    for (const child of node.children) {
      this.locate(child, next, y + (this.odds.size ? LEVEL_WITH_CHANCE : LEVEL));
      next += this.places.get(child).room;
    }
    Object.assign(place, { x: left + place.room / 2, y });
  }

  edge(node) {
    const { x, y, parent } = this.places.get(node);
    if (!parent) return [];
    const from = this.places.get(parent);
    const [top, bottom] = [from.y + SYMBOL / 2, y - SYMBOL / 2];
    if (this.odds.has(node)) {
      const bend = y - PROBABILITY_RISE - (BOX.height - GAP) / 2;
      return [shape("polyline", { points: [from.x, top, x, bend, x, bottom] })];
    }
    const line = shape("polyline", { points: [from.x, top, x, isLeaf(node) ? y - BOX.height / 2 : bottom] });
    if (from.parent) return [line];
    const middle = { x: (from.x + x) / 2, y: (top + bottom) / 2, class: "strong move" };
    return [line, shape("text", middle, parent.children.indexOf(node) + 1)];
  }

  marks(node) {
    const { x, y, player } = this.places.get(node);
    if (isLeaf(node)) return [shape("text", { x, y: y + BOX.height / 2 + 11 }, this.label(node))];
    return [...symbol(player, x, y), shape("text", { x: x - BUTTON / 2 - 2, y, class: "beside" }, this.label(node))];
  }

  /** Marks the selected node. Of the inner nodes, Tab stops only at it, or else at the root. */
  mark(selected) {
    const stop = isLeaf(selected) ? this.tree.root : selected;
    for (const [node, control] of this.controls) {
      control.ariaCurrent = node === selected ? "true" : null;
      if (!isLeaf(node)) control.tabIndex = node === stop ? 0 : -1;
    }
  }

  /** Marks the node at fault, or none. Its probability is marked too, since it may be that. */
  markFault(faulty) {
    for (const [node, control] of [...(this.controls ?? []), ...(this.odds ?? [])]) {
      control.classList.toggle("faulty", node === faulty);
      if (control.matches("input")) control.ariaInvalid = node === faulty ? "true" : null;
    }
  }

  focus(node) {
    this.controls.get(node).focus();
  }

  /** Scrolls the frame, and not the page, to put a node in its middle unless it is in view. */
  reveal(node) {
    const across = this.places.get(node).x - this.frame.scrollLeft;
    if (across < BUTTON || across > this.frame.clientWidth - BUTTON) this.frame.scrollLeft += across - this.frame.clientWidth / 2;
  }
}
