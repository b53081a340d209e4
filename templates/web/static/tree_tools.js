// The controls above a drawing: those that change the selected node, and those that start a tree.

import { element } from "./tree_drawing.js";
import * as model from "./tree_model.js";

const LONGEST_NAME = 20;
const MOST_PAYOFFS = 8;
const KEYS =
  "Choose a node to change it. Tab runs along the leaves, the arrow keys move about the tree, " +
  "and Escape goes to the buttons and back. A leaf takes 7, 3/2, inf, payoffs such as 3, 1, 4, or a letter.";

/** Returns a button that keeps the focus when it is switched off, which a disabled one would lose. */
export function button(label, press) {
  const made = element("button", { type: "button", className: "plain" }, label);
  made.addEventListener("click", () => made.ariaDisabled === "true" || press());
  return made;
}

export const enable = (control, isOn) => (control.ariaDisabled = isOn ? null : "true");

const row = (label, ...children) => element("div", { className: "tree-row", role: "group", ariaLabel: label }, ...children);

/** The tools for the selected node. They act through the editor's `change` and `type`. */
export class NodeTools {
  constructor(editor) {
    this.editor = editor;
    const action = (label, done, change, entersNode = false) =>
      button(label, () => editor.change(done, () => change(editor.tree, editor.selected, this.parent), entersNode));
    this.actions = {
      child: action("Add child", "Added a child.", model.addChild, true),
      sibling: action("Add sibling", "Added a sibling.", model.addSibling, true),
      left: action("Move left", "Moved left.", (tree, node, parent) => model.move(node, parent, -1)),
      right: action("Move right", "Moved right.", (tree, node, parent) => model.move(node, parent, 1)),
      remove: action("Delete", "Deleted.", model.remove),
    };
    this.swap = action("Swap players", "The players have swapped turns.", model.swapPlayers);
    this.name = element("input", { type: "text", maxLength: LONGEST_NAME, autocomplete: "off", spellcheck: false });
    this.name.addEventListener("input", () => editor.type(editor.selected, "name", this.name.value));
    this.subject = element("strong", { className: "tree-subject" });
    this.players = row("Who moves here");
    this.element = element(
      "div",
      { className: "tree-tools" },
      row("Change the selected node", this.subject, ...Object.values(this.actions)),
      row("The selected node's player and name", this.players, this.swap, element("label", {}, "Name ", this.name)),
    );
    this.hint = element("p", { className: "hint" }, KEYS);
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      editor.drawing.focus(editor.selected);
    });
  }

  focus() {
    this.actions.child.focus();
  }

  update() {
    const { tree, selected: node, drawing } = this.editor;
    const { parent, depth, id } = drawing.places.get(node);
    const at = parent?.children.indexOf(node);
    const room = model.MOST_NODES - drawing.places.size;
    this.parent = parent;
    this.subject.textContent = id;
    this.name.placeholder = id;
    if (this.name.value !== node.name) this.name.value = node.name;
    enable(this.actions.child, room >= (model.isLeaf(node) ? 2 : 1) && depth < model.MOST_LEVELS);
    enable(this.actions.sibling, parent && room >= 1);
    enable(this.actions.left, at > 0);
    enable(this.actions.right, parent && at < parent.children.length - 1);
    enable(this.actions.remove, parent && (parent !== tree.root || parent.children.length > 1));
    this.swap.hidden = !this.editor.field("turns") || tree.players.length !== 2;
    this.updatePlayers(drawing.places.get(node));
  }

  updatePlayers({ player, turn }) {
    const { editor } = this;
    const choices = [...editor.tree.players, model.CHANCE];
    if (this.choices?.join() !== choices.join()) {
      this.choices = choices;
      this.players.replaceChildren(...choices.map((choice) => this.playerButton(choice)));
    }
    // With no field for the turns, a node can only be chance's, or that of the player whose turn it is.
    const usual = [editor.tree.turns[turn % editor.tree.turns.length], model.CHANCE];
    const isInner = !model.isLeaf(editor.selected);
    choices.forEach((choice, at) => {
      this.players.children[at].ariaPressed = String(isInner && choice === player);
      enable(this.players.children[at], isInner && (editor.field("turns") || usual.includes(choice)));
    });
  }

  playerButton(player) {
    const { editor } = this;
    const isChance = player === model.CHANCE;
    const done = isChance ? "It is a chance node." : `Every node of this turn is ${model.playerName(player)}.`;
    const choose = () => editor.change(done, () => model.setPlayer(editor.tree, editor.selected, player));
    return button(isChance ? "Chance" : model.playerName(player), choose);
  }
}

function counter(label, least, most, chosen) {
  const counts = Array.from({ length: most - least + 1 }, (_, at) => least + at);
  const select = element("select", {}, ...counts.map((count) => new Option(count, count, count === chosen, count === chosen)));
  return [element("label", {}, `${label} `, select), select];
}

/** Returns the controls that start a full tree. They call `start(root, payoffs)` or `refuse(message)`. */
export function starter(start, refuse) {
  const counters = [counter("Branching", 2, 9, 2), counter("Depth", 1, 8, 2), counter("Numbers in a leaf", 1, MOST_PAYOFFS, 1)];
  const draw = button("Draw it", () => {
    const [branching, depth, payoffs] = counters.map(([, select]) => Number(select.value));
    const size = model.sizeOfShape(branching, depth);
    if (size <= model.MOST_NODES) return start(model.fullShape(branching, depth, payoffs), payoffs);
    const [has, most] = [size, model.MOST_NODES].map((count) => count.toLocaleString("en"));
    return refuse(`That shape has ${has} nodes, and a drawing holds ${most}. Choose a lower branching or depth.`);
  });
  const controls = row("Shape", ...counters.map(([label]) => label), draw);
  return element("details", { className: "tree-starter" }, element("summary", {}, "Start from a shape"), controls);
}
