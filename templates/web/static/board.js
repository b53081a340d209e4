// Sizes each tree, puts its controls over their places, and shows times in the reader's own zone.

for (const board of document.querySelectorAll(".board")) {
  const [width, height] = board.dataset.size.split(" ").map(Number);
  const frame = board.parentElement;
  new ResizeObserver(() => (frame.nextElementSibling.hidden = frame.scrollWidth <= frame.clientWidth + 2)).observe(frame);
  board.style.minWidth = `${0.82 * width}px`;
  board.style.maxWidth = `${1.7 * width}px`;
  for (const control of board.querySelectorAll("[data-box]")) {
    const [x, y, wide, high] = control.dataset.box.split(" ").map(Number);
    Object.assign(control.style, {
      left: `${(100 * x) / width}%`,
      top: `${(100 * y) / height}%`,
      width: `${(100 * wide) / width}%`,
      height: `${(100 * high) / height}%`,
      fontSize: `${1050 / width}cqw`,
    });
  }
}

export function showLocalTimes(root) {
  const parts = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of root.querySelectorAll("time")) time.textContent = new Date(time.dateTime).toLocaleString([], parts);
}

showLocalTimes(document);

/** The edges of the tree inside `root`, each by the label of its lower node. */
export function edgesOf(root) {
  const edges = new Map([...root.querySelectorAll("[data-edge]")].map((g) => [g.dataset.edge, g]));
  const above = (label) => (edges.has(label) ? [label, ...above(edges.get(label).dataset.parent)] : []);

  /** Draws these edges as cut, and all below them as pruned. */
  function showCuts(cuts) {
    for (const [label, edge] of edges) {
      edge.classList.toggle("cut", cuts.has(label));
      edge.classList.toggle("pruned", above(label).some((node) => cuts.has(node)));
    }
  }
  return { edges, above, showCuts };
}
