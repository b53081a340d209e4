// A tree that is being drawn, and the changes that can be made to it.
//
// A tree has a `root`, the `players` of its game and their repeating `turns`. A node has `children`
// or a `value`, and perhaps a `name` and the `player` that its text names. Each child of a chance
// node has a `probability`, which is null for any other node. Numbers are kept as they were typed.

export const CHANCE = "chance";
export const MOST_NODES = 1000;
export const MOST_LEVELS = 50;

export const isLeaf = (node) => !node.children.length;
export const isChance = (node) => !isLeaf(node) && node.children[0].probability !== null;
export const playerName = (player) => (player === CHANCE ? player : player.toUpperCase());

const newNode = (value, children = []) => ({ name: "", player: "", probability: null, value, children });
const zero = (payoffs) => (payoffs > 1 ? `(${Array(payoffs).fill(0).join(", ")})` : "0");

/**
 * Returns a map from each node to its place, from left to right with parents first.
 * A place has the node's `id`, `parent`, `depth`, `path`, `turn`, and the `player` who moves there.
 */
export function placesOf(tree) {
  const places = new Map();
  function visit(node, parent, path, turn) {
    const player = isChance(node) ? CHANCE : tree.turns[turn % tree.turns.length];
    places.set(node, { parent, path, depth: path.length, turn, player });
    node.children.forEach((child, at) => visit(child, node, [...path, at], turn + (isChance(node) ? 0 : 1)));
  }
  visit(tree.root, null, [], 0);
  const nodes = [...places.keys()];
  const inner = nodes.filter((node) => !isLeaf(node)).sort((a, b) => places.get(a).depth - places.get(b).depth);
  inner.forEach((node, at) => (places.get(node).id = `N${at + 1}`));
  nodes.filter(isLeaf).forEach((node, at) => (places.get(node).id = `L${at + 1}`));
  return places;
}

/** Returns the node that a path of child numbers leads to, or the last one on the way. */
export const nodeAt = (tree, path) => path.reduce((node, at) => node.children[at] ?? node, tree.root);

export function isSameShape(one, other) {
  const children = other.children;
  return one.children.length === children.length && one.children.every((child, at) => isSameShape(child, children[at]));
}

export function sizeOfShape(branching, depth) {
  return depth ? 1 + branching * sizeOfShape(branching, depth - 1) : 1;
}

/** Returns the root of a full tree whose leaves are all 0. */
export function fullShape(branching, depth, payoffs) {
  if (!depth) return newNode(zero(payoffs));
  return newNode("", Array.from({ length: branching }, () => fullShape(branching, depth - 1, payoffs)));
}

/** Makes a change, after which each player that the text names rightly is still right. */
export function keepingPlayers(tree, change) {
  const named = [...placesOf(tree)].filter(([node, place]) => !isLeaf(node) && node.player === place.player);
  const result = change();
  const places = placesOf(tree);
  for (const [node] of named) {
    const player = isLeaf(node) ? "" : places.get(node)?.player;
    node.player = ["max", "min", CHANCE].includes(player) ? player : "";
  }
  return result;
}

function shareEqually(node) {
  const count = node.children.length;
  for (const child of node.children) child.probability = count > 1 ? `1/${count}` : "1";
}

/** Changes a node's children. Probabilities that were equal stay so, and others are not guessed. */
function splice(parent, at, removed, added) {
  const [first] = parent.children;
  const wasChance = isChance(parent);
  const wasEven = wasChance && parent.children.every((child) => child.probability === first.probability);
  for (const node of added) node.probability = wasChance ? "" : null;
  parent.children.splice(at, removed, ...added);
  if (wasEven) shareEqually(parent);
}

// Each of the changes below returns the node to select next.

/** Adds a last child. A leaf gets two, of which the first takes its value. */
export function addChild(tree, node) {
  const leaf = newNode(zero(tree.payoffs));
  const added = isLeaf(node) ? [newNode(node.value), leaf] : [leaf];
  splice(node, node.children.length, 0, added);
  node.value = "";
  return leaf;
}

export function addSibling(tree, node, parent) {
  const leaf = newNode(zero(tree.payoffs));
  splice(parent, parent.children.indexOf(node) + 1, 0, [leaf]);
  return leaf;
}

/** Removes a node and all that is under it. A parent with no other child becomes a leaf. */
export function remove(tree, node, parent) {
  const at = parent.children.indexOf(node);
  splice(parent, at, 1, []);
  if (isLeaf(parent)) parent.value = isLeaf(node) ? node.value : zero(tree.payoffs);
  return parent.children[at] ?? parent.children.at(-1) ?? parent;
}

export function move(node, parent, step) {
  const at = parent.children.indexOf(node);
  parent.children.splice(at, 1);
  parent.children.splice(at + step, 0, node);
  return node;
}

/** Makes a node a chance node or a player's. Every node of the same turn gets that player too. */
export function setPlayer(tree, node, player) {
  if (player === CHANCE) {
    if (!isChance(node)) shareEqually(node);
    return node;
  }
  for (const child of node.children) child.probability = null;
  const places = placesOf(tree);
  if (places.get(node).player === player) return node;
  const count = Math.max(tree.turns.length, ...[...places.values()].map((place) => place.turn));
  const turns = Array.from({ length: count }, (_, turn) => tree.turns[turn % tree.turns.length]);
  turns[places.get(node).turn] = player;
  const repeatsAfter = (length) => turns.every((each, turn) => each === turns[turn % length]);
  tree.turns = turns.slice(0, 1 + turns.findIndex((_, last) => repeatsAfter(last + 1)));
  return node;
}

/** Gives each of two players the other's turns. */
export function swapPlayers(tree, node) {
  tree.turns = tree.turns.map((player) => tree.players.find((other) => other !== player));
  return node;
}
