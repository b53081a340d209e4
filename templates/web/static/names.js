// A list of cuts shows the nodes' names, and is saved with their ids.

/** Returns each id, and "none", with how this control shows it. Most controls have no such list. */
const spellingsOf = (control) => new Map(Object.entries(JSON.parse(control.dataset.spellings ?? "{}")));

/** Returns a saved answer as this control shows it. Only a plain list of ids is changed. */
export function withNames(control, text) {
  const spellings = spellingsOf(control);
  const names = text.split(" ").map((id) => spellings.get(id));
  if (names.includes(undefined)) return text;
  return names.join(names.some((name) => name.includes(" ")) ? ", " : " ");
}

/** Returns what a control holds, as it is saved. Only a plain list of names is changed. */
export function withIds(control) {
  const text = control.value.trim();
  const ids = new Map([...spellingsOf(control)].map(([id, name]) => [name, id]));
  if (!ids.size) return text;
  // A name may hold a space, and then commas set it apart.
  const pieces = text.split(",").map((piece) => piece.trim());
  const names = pieces.flatMap((piece) => (ids.has(piece) ? [piece] : piece.split(/\s+/)));
  return names.every((name) => ids.has(name)) ? names.map((name) => ids.get(name)).join(" ") : text;
}
