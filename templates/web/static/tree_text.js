// A drawn tree to and from its text. Only the server reads the notation; this only writes it.

import { isChance, isLeaf, playerName } from "./tree_model.js";

// A longer tree gets a line for each move at its root.
const LONGEST_LINE = 60;
// It stands for an empty box, which would otherwise vanish from the tree.
const MISSING = "?";
const PATIENCE_MILLISECONDS = 20_000;

/** Returns the server's reading of a textarea: its `tree` and its `fault`, of which either may be null. */
export async function read(textarea, { text, turns, branching }) {
  const { parse, csrf, kind = "" } = textarea.dataset;
  const body = new URLSearchParams({ csrf, kind, text, turns, branching });
  const reply = await fetch(parse, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
  if (!reply.ok) throw Object.assign(new Error(reply.statusText), { status: reply.status });
  const reading = await reply.json();
  if (reading.tree) adopt(reading.tree.root);
  return reading;
}

function adopt(node) {
  node.probability ||= null;
  node.children.forEach(adopt);
}

/** Returns a tree's text, and sets the `start` of each node to where it begins in that. */
export function write(tree) {
  const text = written(tree, ", ");
  const isLong = text.length > LONGEST_LINE && !tree.root.children.every(isLeaf);
  return isLong ? written(tree, ",\n ") : text;
}

function written(tree, rootSeparator) {
  // The notation takes `tree =` only at the very start.
  const [before, after] = tree.assignment ? [[], tree.comments] : [tree.comments, []];
  const pieces = [];
  let length = 0;
  function add(piece) {
    pieces.push(piece);
    length += [...piece].length;
  }
  function addNode(node, separator) {
    node.start = length;
    if (node.probability !== null) add(`${node.probability.trim() || MISSING}: `);
    const label = labelOf(node);
    if (label) add(`(${JSON.stringify(label)}, `);
    if (isLeaf(node)) add(leafText(node.value));
    else {
      add(isChance(node) ? "{" : "[");
      node.children.forEach((child, at) => {
        if (at) add(separator);
        addNode(child, ", ");
      });
      add(isChance(node) ? "}" : "]");
    }
    if (label) add(")");
  }
  add([...before, tree.assignment].join("\n"));
  addNode(tree.root, rootSeparator);
  return [pieces.join(""), ...after].join("\n");
}

function labelOf(node) {
  const [name, player] = [node.name.trim(), playerName(node.player)];
  return name && player ? `${name} (${player})` : name || player;
}

/** Returns what a leaf's box holds, with brackets round payoffs that were typed without them. */
function leafText(value) {
  const text = value.trim() || MISSING;
  return text.includes(",") && !/^[([{]/.test(text) ? `(${text})` : text;
}
