// Sizes each tree, puts its controls over their places, and shows times in the reader's own zone.

import { locale } from "./sentences.js";

// A tree is drawn at between these multiples of its size in points. Below the least, it scrolls.
const LEAST_SCALE = 0.82;
const GREATEST_SCALE = 1.7;
const FONT_POINTS = 10.5;
const ROUNDING_PIXELS = 2;

function layOut(board) {
  const [width, height] = board.dataset.size.split(" ").map(Number);
  board.style.minWidth = `${LEAST_SCALE * width}px`;
  board.style.maxWidth = `${GREATEST_SCALE * width}px`;
  for (const control of board.querySelectorAll("[data-box]")) {
    const [x, y, boxWidth, boxHeight] = control.dataset.box.split(" ").map(Number);
    Object.assign(control.style, {
      left: `${(100 * x) / width}%`,
      top: `${(100 * y) / height}%`,
      width: `${(100 * boxWidth) / width}%`,
      height: `${(100 * boxHeight) / height}%`,
      fontSize: `${(100 * FONT_POINTS) / width}cqw`,
    });
    // The root's box has room to its right, so it grows with a long answer.
    if (control.matches(".root") && CSS.supports("field-sizing", "content")) {
      Object.assign(control.style, { minWidth: control.style.width, width: "auto" });
    }
  }
}

/** Shows the hint under a tree's frame for as long as the tree is too wide for it. */
function hintWhenTooWide(frame) {
  const hint = frame.nextElementSibling;
  const observer = new ResizeObserver(() => {
    hint.hidden = frame.scrollWidth <= frame.clientWidth + ROUNDING_PIXELS;
  });
  observer.observe(frame);
}

/** Rewrites every time inside `root` in the reader's own zone and the page's language. */
export function showLocalTimes(root) {
  const format = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(locale, format);
  }
}

/**
 * The tree that is drawn inside `root`. An edge goes by the id of the node at its lower end.
 * An id is only a key: what a node is, and where, comes from its data attributes.
 */
export class Tree {
  constructor(root) {
    const elements = [...root.querySelectorAll("[data-edge]")];
    this.edges = new Map(elements.map((edge) => [edge.dataset.edge, edge]));
    this.ids = [...this.edges.keys()];
    this.leaves = this.ids.filter((id) => this.edges.get(id).hasAttribute("data-leaf"));
  }

  /** Returns this edge and all those between it and the root. */
  pathUp(id) {
    return this.edges.has(id) ? [id, ...this.above(id)] : [];
  }

  /** Returns the edges between this one and the root. */
  above(id) {
    return this.pathUp(this.edges.get(id).dataset.parent);
  }

  leavesUnder(id) {
    return this.leaves.filter((leaf) => this.pathUp(leaf).includes(id));
  }

  /** Draws this set of edges as cut, and all below them as pruned. */
  showCuts(cuts) {
    for (const [id, edge] of this.edges) {
      edge.classList.toggle("cut", cuts.has(id));
      edge.classList.toggle("pruned", this.pathUp(id).some((each) => cuts.has(each)));
    }
  }
}

for (const board of document.querySelectorAll(".board")) {
  hintWhenTooWide(board.parentElement);
  layOut(board);
}
showLocalTimes(document);
