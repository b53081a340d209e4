// A mock: one question at a time, and the palette that shows how each one stands.

import { answerOf, setAnswer } from "./question.js";
import { post, recall, remember } from "./saving.js";
import { say } from "./sentences.js";

const $ = (id) => document.getElementById(id);
const RETRY_AFTER_MILLISECONDS = 5000;
const IN_ADDRESS = /^#question-(\d+)$/;

/** The questions that were visited or marked for review. A change waits here until the server has it. */
class Notes {
  constructor({ api, key, stored, onChange }) {
    Object.assign(this, { api, key, stored, onChange });
    this.unsent = { visited: [], review: {}, ...recall(key) };
    this.isSending = false;
    this.requests = 0;
  }

  isVisited(id) {
    return this.stored.visited.includes(id) || this.unsent.visited.includes(id);
  }

  isForReview(id) {
    return Object.hasOwn(this.unsent.review, id) ? this.unsent.review[id] : this.stored.review.includes(id);
  }

  visit(id) {
    if (!this.isVisited(id)) this.unsent.visited.push(id);
    this.send();
  }

  markForReview(id, isMarked) {
    this.unsent.review[id] = isMarked;
    this.send();
  }

  /** Sends what is waiting, one request at a time, so that changes arrive in order. */
  async send() {
    remember(this.key, this.unsent);
    const change = structuredClone(this.unsent);
    if (this.isSending || !(change.visited.length || Object.keys(change.review).length)) return;
    this.isSending = true;
    this.requests += 1;
    const reply = await post(`${this.api}/palette`, change);
    this.isSending = false;
    if (!reply) return setTimeout(() => this.send(), RETRY_AFTER_MILLISECONDS);
    if (reply.ok) this.stored = reply;
    this.unsent.visited = this.unsent.visited.filter((id) => !change.visited.includes(id));
    for (const [id, isMarked] of Object.entries(change.review)) {
      if (this.unsent.review[id] === isMarked) delete this.unsent.review[id];
    }
    this.onChange();
    this.send();
  }

  /** Takes up other devices' changes from the paper, unless one of ours may be newer than it. */
  async follow(fetchingPaper) {
    const { requests, isSending } = this;
    const paper = await fetchingPaper;
    if (paper?.palette && !isSending && requests === this.requests) this.stored = paper.palette;
    this.onChange();
  }
}

function namesIn(section) {
  return [...new Set([...section.querySelectorAll("[name]")].map((control) => control.name))];
}

const isAnswered = (section) => namesIn(section).some((name) => answerOf(section, name).trim());

export class Palette {
  /** `onMove` is called as the student leaves a question. */
  constructor({ form, api, code, onMove }) {
    this.onMove = onMove;
    this.placeKey = `question ${code}`;
    this.sections = [...form.querySelectorAll(".question")];
    this.buttons = [...$("palette").querySelectorAll(".numbers button")];
    const stored = JSON.parse(form.dataset.palette);
    this.notes = new Notes({ api, key: `palette ${code}`, stored, onChange: () => this.draw() });
    // The answers that "Clear response" has just removed, by name.
    this.cleared = null;

    this.buttons.forEach((button, position) => button.addEventListener("click", () => this.go(position)));
    $("previous").addEventListener("click", () => this.go(this.position - 1));
    $("next").addEventListener("click", () => this.go(this.position + 1));
    $("clear").addEventListener("click", () => this.clearOrUndo());
    $("review").addEventListener("input", () => this.notes.markForReview(this.id, $("review").checked));
    form.addEventListener("input", ({ target }) => {
      if (target.name) this.cleared = null;
      this.draw();
    });
    addEventListener("popstate", () => this.show(this.positionInAddress() ?? this.position));

    this.show(this.positionInAddress() ?? recall(this.placeKey).position ?? 0);
    history.replaceState(null, "", this.address);
  }

  get id() {
    return this.sections[this.position].dataset.question;
  }

  get address() {
    return `#question-${this.position + 1}`;
  }

  positionInAddress() {
    const found = location.hash.match(IN_ADDRESS);
    return found ? Number(found[1]) - 1 : undefined;
  }

  show(position) {
    this.position = this.sections[position] ? position : 0;
    this.cleared = null;
    this.sections.forEach((section, each) => section.classList.toggle("current", each === this.position));
    remember(this.placeKey, { position: this.position });
    this.notes.visit(this.id);
    this.draw();
  }

  /** Goes to a question, and puts the keyboard at its start. Back returns to the one before. */
  go(position) {
    this.onMove();
    this.show(position);
    if (location.hash !== this.address) history.pushState(null, "", this.address);
    const heading = this.sections[this.position].querySelector("h2");
    heading.tabIndex = -1;
    heading.focus();
  }

  clearOrUndo() {
    const section = this.sections[this.position];
    const held = namesIn(section).map((name) => [name, answerOf(section, name)]);
    const { cleared } = this;
    for (const [name, text] of cleared ?? held) setAnswer(section, name, cleared ? text : "");
    this.cleared = !cleared && held.some(([, text]) => text) ? held : null;
    this.draw();
  }

  /** Returns whether a question is answered, unanswered or unvisited, and then any mark for review. */
  statusesOf(section) {
    const id = section.dataset.question;
    const seen = this.notes.isVisited(id) ? "unanswered" : "unvisited";
    return [isAnswered(section) ? "answered" : seen, ...(this.notes.isForReview(id) ? ["review"] : [])];
  }

  draw() {
    const all = this.sections.map((section) => this.statusesOf(section));
    this.buttons.forEach((button, position) => {
      button.className = `sign ${all[position].join(" ")}`;
      button.setAttribute("aria-label", [button.dataset.name, ...all[position].map((each) => say(each))].join(", "));
      button.setAttribute("aria-current", position === this.position);
    });
    for (const line of $("palette").querySelectorAll("[data-status]")) {
      line.lastElementChild.textContent = all.filter((each) => each.includes(line.dataset.status)).length;
    }
    $("review").checked = this.notes.isForReview(this.id);
    $("previous").disabled = this.position === 0;
    $("next").disabled = this.position === this.sections.length - 1;
    $("clear").textContent = say(this.cleared ? "undoClear" : "clear");
  }

  follow(fetchingPaper) {
    this.notes.follow(fetchingPaper);
  }

  /** Whether the part of this name is in a question that has some answer. */
  isInAnswered(name) {
    return isAnswered(this.sections.find((section) => namesIn(section).includes(name)));
  }

  /** Puts the number of questions in each status into an element. */
  showTallyIn(element) {
    element.replaceChildren($("palette").querySelector(".key").cloneNode(true));
  }
}
