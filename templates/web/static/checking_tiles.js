// The boxes on the checking page: their pictures, and what is typed for them until it is saved.

const form = document.getElementById("checking");
const template = document.getElementById("tile");
// keeping.js clears what starts with "kept " on signing out, and after a week.
const KEY = `kept ${document.getElementById("keeping").dataset.scope} ${form.dataset.boxes}`;
const pictures = new Map();

// A picture must have been on the screen this long, so that a doubled key cannot confirm it.
export const LOOK_MILLISECONDS = 500;
export const nameOf = (box) => `${box.scan}:${box.column}`;
// The names of the boxes that this person has chosen to leave waiting.
export const skipped = new Set();
// `fields` has each text that is typed but not saved, and `previous` the last screenful saved.
// `sent` has each box's texts that were sent with no word that they were saved.
export const kept = { fields: {}, sent: {}, previous: null };

try {
  Object.assign(kept, JSON.parse(localStorage.getItem(KEY)));
} catch {
  // The browser's storage is switched off, so typing lasts only as long as the page.
}

export function keep() {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...kept, time: Date.now() }));
  } catch {
    // As above.
  }
}

/** Returns a box's picture, which starts to load the first time that it is asked for. */
export function pictureOf(box) {
  const name = nameOf(box);
  if (!pictures.has(name)) {
    const picture = new Image();
    picture.alt = `The writing in ${box.column} on scan ${box.scan}`;
    picture.addEventListener("error", () => pictures.delete(name));
    picture.src = `${form.dataset.cutting}?${new URLSearchParams({ scan: box.scan, column: box.column })}`;
    pictures.set(name, picture);
  }
  return pictures.get(name);
}

/** One box on the screen. A box that this person has saved before has that text as `was`. */
export class Tile {
  constructor(box) {
    this.box = box;
    this.name = nameOf(box);
    this.element = template.content.firstElementChild.cloneNode(true);
    this.input = this.element.querySelector("input");
    this.cause = this.element.querySelector(".cause");
    this.skipper = this.element.querySelector("button");
    this.element.querySelector("a").href = `${form.dataset.scans}/${box.scan}/picture`;

    this.cause.id = `cause-${this.name}`;
    this.explain(box.doubt);
    this.input.setAttribute("aria-label", `${box.column} on scan ${box.scan}`);
    this.input.setAttribute("aria-describedby", this.cause.id);
    this.input.value = kept.fields[this.name] ?? box.was ?? (box.doubt ? "" : box.read);
    // With a doubt the read is only a guess, so the box has no answer until a person gives one.
    this.isUnanswered = Boolean(box.doubt) && (kept.fields[this.name] ?? box.was) === undefined;
    this.input.addEventListener("focus", () => this.input.select());
    this.input.addEventListener("mousedown", (event) => {
      // The browser would put a caret in the read, and typing would add to it.
      event.preventDefault();
      this.choose();
    });
    this.input.addEventListener("input", () => this.noteTyping());
    this.skipper.addEventListener("click", () => this.toggleSkip());
    this.paint();
  }

  choose() {
    this.input.focus();
    this.input.select();
  }

  /** Adds the picture. It is seen once it has loaded and then stayed on the screen. */
  showPicture() {
    this.picture = pictureOf(this.box);
    this.element.querySelector("img")?.remove();
    this.element.prepend(this.picture);
    this.picture.onclick = () => this.choose();
    this.element.dataset.lacks = "Loading the picture…";
    this.seenAt = Infinity;
    const watcher = new IntersectionObserver(
      (entries) => {
        const now = performance.now();
        if (this.isSeen(now)) watcher.disconnect();
        else this.seenAt = entries.at(-1).intersectionRatio >= 0.9 ? now : Infinity;
      },
      { threshold: 0.9 },
    );
    this.picture.decode().then(
      () => {
        delete this.element.dataset.lacks;
        watcher.observe(this.picture);
      },
      () => {
        this.element.dataset.lacks = "No picture";
        this.isBroken = true;
        this.explain("its picture did not load, so it keeps waiting");
      },
    );
  }

  isSeen(now) {
    return now - this.seenAt >= LOOK_MILLISECONDS;
  }

  get isLeftOut() {
    return this.isBroken || skipped.has(this.name);
  }

  get text() {
    return this.input.value.trim().split(/\s+/).join(" ");
  }

  /** The texts of this person's own that the server may hold for the box. */
  get sentBefore() {
    return [this.box.was ?? [], kept.sent[this.name] ?? []].flat();
  }

  noteSending(text) {
    kept.sent[this.name] = [...new Set(kept.sent[this.name]).add(text)];
    keep();
  }

  explain(cause) {
    this.cause.textContent = cause.charAt(0).toUpperCase() + cause.slice(1);
  }

  answer(text) {
    this.input.value = text;
    this.noteTyping();
  }

  noteTyping() {
    this.isUnanswered = false;
    kept.fields[this.name] = this.input.value;
    keep();
    skipped.delete(this.name);
    this.paint();
  }

  toggleSkip() {
    if (!skipped.delete(this.name)) skipped.add(this.name);
    this.paint();
    this.input.focus();
  }

  pass() {
    this.isPassed = true;
    this.element.classList.add("passed");
  }

  paint() {
    this.input.placeholder = this.isUnanswered ? "type it" : "empty";
    this.element.classList.toggle("changed", !this.isUnanswered && this.text !== this.box.read);
    this.element.classList.toggle("skipped", skipped.has(this.name));
    this.skipper.setAttribute("aria-pressed", skipped.has(this.name));
  }

  /** Drops what was held for a box that has been saved. */
  forget() {
    delete kept.fields[this.name];
    delete kept.sent[this.name];
    pictures.delete(this.name);
  }
}
