// Puts a drawing above each textarea that has data-tree-editor, and keeps the two in step.
//
// The text is the truth. The drawing rewrites it only while it shows that very text, and each
// change fires `input` on the textarea. The form's fields `turns` and `branching`, or those whose
// ids are in data-turns and data-branching, are read with the text, and may be changed with it.

import { Drawing, element } from "./tree_drawing.js";
import { History } from "./tree_history.js";
import { MOST_NODES, isLeaf, isSameShape, keepingPlayers, nodeAt } from "./tree_model.js";
import { read, write } from "./tree_text.js";
import { NodeTools, button, enable, starter } from "./tree_tools.js";

const PAUSE_MILLISECONDS = 300;
const NOT_DRAWN = `This text is fine as it is. A drawing holds only one tree, of up to ${MOST_NODES.toLocaleString("en")} nodes.`;
const UNREAD = {
  403: "The tree cannot be checked, because you are no longer signed in. Sign in again, and reload this page.",
  413: "The text is too long to be checked here.",
  otherwise: "The studio cannot be reached, so the tree is not checked. Its text is still here.",
};

class TreeEditor {
  constructor(textarea) {
    Object.assign(this, { textarea, tree: null, selected: null, isInStep: false, isWriting: false, readings: 0 });
    this.drawing = new Drawing(this);
    this.tools = new NodeTools(this);
    this.history = new History(this.state());
    this.build();
    for (const name of ["text", "turns", "branching"]) {
      this.field(name)?.addEventListener("input", () => this.isWriting || this.onTyping(name));
    }
    this.check(0);
  }

  build() {
    this.starter = starter((root, payoffs) => this.start(root, payoffs), (message) => this.tell(message));
    this.undo = button("Undo", () => this.travel(true));
    this.redo = button("Redo", () => this.travel(false));
    this.board = element("div", { className: "tree-board" }, this.tools.element, this.drawing.frame, this.tools.hint);
    this.notice = element("div", { className: "tree-notice", role: "status" });
    this.said = element("p", { className: "unseen", role: "status" });
    const top = element("div", { className: "tree-top" }, this.starter, element("div", { className: "tree-row" }, this.undo, this.redo));
    this.panel = element("div", { className: "tree-editor", role: "group", ariaLabel: "Draw the tree" }, top, this.board, this.notice, this.said);
    // The form hears only of its own fields, and Enter in one of our boxes does not send it.
    for (const type of ["input", "change"]) this.panel.addEventListener(type, (event) => event.stopPropagation());
    this.panel.addEventListener("keydown", (event) => this.onKey(event));
    this.textarea.before(this.panel);
    this.refresh();
  }

  field(name) {
    if (name === "text") return this.textarea;
    const id = this.textarea.dataset[name];
    return id ? document.getElementById(id) : this.textarea.form?.elements.namedItem(name);
  }

  /** Returns what the fields hold, with a copy of the drawing if it shows that. */
  state() {
    const [text, turns, branching] = ["text", "turns", "branching"].map((name) => this.field(name)?.value ?? "");
    const path = this.drawing.places.get(this.selected)?.path ?? [];
    return { text, turns, branching, path, tree: this.isInStep ? structuredClone(this.tree) : null };
  }

  /** Fills in the fields, all of them before any event, so that the form never sees half a change. */
  fill(values) {
    const changed = Object.entries(values).filter(([name, value]) => this.field(name) && this.field(name).value !== value);
    for (const [name, value] of changed) this.field(name).value = value;
    this.isWriting = true;
    for (const field of new Set([...changed.map(([name]) => this.field(name)), this.textarea])) {
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    this.isWriting = false;
  }

  onKey(event) {
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) this.travel(key === "z" && !event.shiftKey);
    else if (!(key === "enter" && event.target.matches("input, select"))) return;
    event.preventDefault();
  }

  onTyping(name) {
    this.isInStep = false;
    this.history.record(this.state(), name);
    this.refresh();
    this.check(PAUSE_MILLISECONDS);
  }

  // What the drawing and the tools ask for.

  select(node) {
    this.selected = node;
    this.history.present.path = this.drawing.places.get(node).path;
    this.refresh();
  }

  leave() {
    this.tools.focus();
  }

  type(node, key, text) {
    node[key] = text;
    this.drawing.arrange();
    this.commit({}, `${key} ${this.drawing.places.get(node).id}`);
  }

  /** Makes a change, which returns the node to select. With `entersNode`, that gets the focus. */
  change(done, makeChange, entersNode = false) {
    const before = this.tree.turns.join();
    this.selected = keepingPlayers(this.tree, makeChange);
    const turns = this.tree.turns.join();
    this.drawing.show(this.tree);
    this.commit(turns === before ? {} : { turns: turns === this.tree.players.join() ? "" : turns });
    this.drawing.reveal(this.selected);
    this.said.textContent = `${done} Selected: ${this.drawing.describe(this.selected)}.`;
    if (entersNode) this.drawing.focus(this.selected);
  }

  start(root, payoffs) {
    const { assignment = "", comments = [], ...old } = this.isInStep ? this.tree : {};
    const players = payoffs > 1 ? [..."ABCDEFGH".slice(0, payoffs)] : ["max", "min"];
    const hasOtherPlayers = old.payoffs !== undefined && old.payoffs !== payoffs;
    this.show({ root, payoffs, players, assignment, comments, turns: (!hasOtherPlayers && old.turns) || players }, []);
    this.commit(hasOtherPlayers ? { turns: "" } : {});
    this.starter.open = false;
    this.drawing.focus([...this.drawing.places.keys()].find(isLeaf));
  }

  travel(isBack) {
    const state = this.history.travel(isBack);
    if (!state) return;
    const { text, turns, branching, tree, path } = state;
    const hadFocus = this.board.contains(document.activeElement);
    this.fill({ text, turns, branching });
    this.isInStep = false;
    if (tree) this.show(structuredClone(tree), path);
    this.refresh();
    if (hadFocus && tree) this.drawing.focus(this.selected);
    else if (hadFocus) this.undo.focus();
    this.said.textContent = isBack ? "Undone." : "Redone.";
    this.check(0);
  }

  /** Writes the drawing into the text. With its brackets, that needs no branching. */
  commit(others, run = null) {
    this.fill({ text: write(this.tree), branching: "", ...others });
    this.history.record(this.state(), run);
    this.refresh();
    this.check(PAUSE_MILLISECONDS);
  }

  // Following the text.

  /** Has the server read the text, after a pause in which it does not change. */
  check(pause) {
    const number = ++this.readings;
    clearTimeout(this.timer);
    this.panel.dataset.state = "reading";
    this.timer = setTimeout(async () => {
      const state = this.state();
      const reading = state.text.trim() ? await read(this.textarea, state).catch((error) => ({ error })) : { isEmpty: true };
      if (number !== this.readings) return;
      this.follow(reading, state);
      this.panel.dataset.state = "read";
    }, pause);
  }

  follow({ tree, fault, error, isEmpty }, { text, path }) {
    if (isEmpty) {
      this.tree = null;
      this.starter.open = true;
    } else if (tree && this.isInStep && isSameShape(tree.root, this.tree.root)) {
      // The boxes stay just as they were typed. Their number of payoffs decides who plays.
      Object.assign(this.tree, { payoffs: tree.payoffs, players: tree.players, turns: tree.turns });
      this.drawing.arrange();
    } else if (tree) {
      const hadFocus = this.drawing.frame.contains(document.activeElement);
      this.show(tree, path);
      if (hadFocus) this.drawing.focus(this.selected);
    } else if (!fault && !error) {
      Object.assign(this, { tree: null, isInStep: false });
    }
    this.history.present = this.state();
    this.refresh();
    if (error) this.tell(UNREAD[error.status] ?? UNREAD.otherwise, button("Try again", () => this.check(0)));
    else if (fault) this.showFault(fault, text);
    else this.tell(tree || isEmpty ? "" : NOT_DRAWN);
    this.notice.classList.toggle("faulty", Boolean(fault));
  }

  show(tree, path) {
    if (!this.tree) this.starter.open = false;
    Object.assign(this, { tree, selected: nodeAt(tree, path), isInStep: true });
    this.drawing.show(tree);
    this.refresh();
    this.drawing.reveal(this.selected);
  }

  showFault({ message, place }, text) {
    const nodes = this.isInStep ? [...this.drawing.places.keys()] : [];
    const empty = nodes.find((node) => node.probability?.trim() === "" || (isLeaf(node) && !node.value.trim()));
    if (empty) {
      const box = empty.probability?.trim() === "" ? "probability" : "value";
      this.tell(`Type a ${box} for ${this.drawing.label(empty)}.`);
    } else if (place) {
      const line = element("code", { className: "as-typed" }, place.before, element("mark", {}, place.at), place.after);
      const point = button("Show it in the text", () => {
        this.textarea.focus();
        this.textarea.setSelectionRange(place.start, place.end);
      });
      this.tell(message, element("p", { className: "excerpt" }, line), point);
    } else this.tell(message);
    const offset = place ? [...text.slice(0, place.start)].length : -1;
    const begun = nodes.filter((node) => node.start <= offset).sort((a, b) => a.start - b.start);
    this.drawing.markFault(empty ?? begun.at(-1));
  }

  tell(message, ...more) {
    this.drawing.markFault(null);
    this.notice.replaceChildren(...(message ? [element("p", {}, message), ...more] : []));
  }

  refresh() {
    this.board.hidden = !this.tree;
    this.board.inert = !this.isInStep;
    enable(this.undo, this.history.past.length);
    enable(this.redo, this.history.future.length);
    if (!this.isInStep) return;
    this.drawing.mark(this.selected);
    this.tools.update();
  }
}

const enhanced = new WeakSet();

function enhanceAll() {
  for (const textarea of document.querySelectorAll("textarea[data-tree-editor]")) {
    if (enhanced.has(textarea)) continue;
    enhanced.add(textarea);
    new TreeEditor(textarea);
  }
}

new MutationObserver(enhanceAll).observe(document.body, { childList: true, subtree: true });
enhanceAll();
