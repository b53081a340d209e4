// The states that a tree's editor has been in, for undoing and redoing.

const MOST_STEPS = 200;

export class History {
  constructor(present) {
    this.past = [];
    this.present = present;
    this.future = [];
    this.run = null;
  }

  /** Records a new state. Those of one `run`, such as typing in one box, are undone together. */
  record(state, run = null) {
    if (run === null || run !== this.run) this.past = [...this.past, this.present].slice(-MOST_STEPS);
    Object.assign(this, { present: state, future: [], run });
  }

  /** Goes back, or forward, and returns the state there. Returns nothing if there is none. */
  travel(isBack) {
    const [from, to] = isBack ? [this.past, this.future] : [this.future, this.past];
    if (!from.length) return undefined;
    to.push(this.present);
    Object.assign(this, { present: from.pop(), run: null });
    return this.present;
  }
}
