// Gets answers to the server. Until one counts there, it is also kept in this browser.

import { lengthOf } from "./writing.js";

// Times are in milliseconds.
const TIMEOUT = 15000;
// A change is sent after a pause in typing, or after the longest wait if there is no pause.
const PAUSE = 600;
const LONGEST_WAIT = 2500;
// Each save stores the whole of a written answer, so those wait longer.
const WRITING_PAUSE = 1500;
const WRITING_LONGEST_WAIT = 10000;
const RETRY_STEP = 1000;
const MOST_RETRY_STEPS = 5;
const LONGEST_KEEPALIVE_BODY = 5000;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;
// A browser opens only six connections to a server.
const MOST_UNDER_WAY = 3;
// A save names this many of an answer's earlier texts, beside the one that it started from.
const MOST_EARLIER_TEXTS = 200;
const CRC32_POLYNOMIAL = 0xedb88320;

/** Returns the object that this browser keeps under a key, or an empty one. */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

/** Keeps an object in this browser, if it can. */
export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage may be switched off. The page then still warns before it is left.
  }
}

/** Removes what this browser keeps under a key. */
export function forget(key) {
  try {
    localStorage.removeItem(key);
  } catch {
    // With storage switched off, nothing was kept.
  }
}

/** Resolves to the server's reply, or to null if there is none and it is worth trying again. */
async function call(url, options, controller = new AbortController()) {
  const timer = setTimeout(() => controller.abort(), TIMEOUT);
  try {
    const response = await fetch(url, { ...options, signal: controller.signal });
    if (response.status === TOO_MANY_REQUESTS || response.status >= FIRST_SERVER_ERROR) return null;
    return { ok: response.ok, ...(await response.json()) };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

export const get = (url) => call(url, {});

export function post(url, content, controller) {
  const body = JSON.stringify(content);
  // This lets a small request outlive a page that is being closed. It also keeps it from being aborted.
  const keepalive = document.hidden && body.length < LONGEST_KEEPALIVE_BODY;
  return call(url, { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive }, controller);
}

/** Returns a wait that grows with each failure. It is uneven, so that a class does not retry as one. */
function retryDelay(failures) {
  const scatter = 0.7 + 0.6 * Math.random();
  return Math.min(failures, MOST_RETRY_STEPS) * RETRY_STEP * scatter;
}

/** Returns what may stand for a text in a save's `over`. */
function checksum(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ CRC32_POLYNOMIAL : crc >>> 1;
  }
  return `crc32:${(~crc >>> 0).toString(16).padStart(8, "0")}`;
}

/** Sends a paper's answers as they change, and keeps trying until the server has each. */
export class Saver {
  /**
   * `saved` is what the server holds, and `isOpen` whether the paper takes answers. `report` is told
   * each new state, with the server's reply, and `adopt` each answer that was saved elsewhere.
   * `longest` has the limit of each written answer.
   */
  constructor({ api, key, saved, isOpen, longest, report, adopt }) {
    Object.assign(this, { api, key, saved, isOpen, longest, report, adopt });
    // The server orders this page's saves by its name and their sequence.
    this.page = String(Math.random());
    this.sequence = 0;
    this.failures = 0;
    // A way to abort each request that is under way, and the promise of the latest.
    this.underWay = [];
    this.sending = undefined;
    // Whether an answer has changed since the last request, and by when it must be sent.
    this.hasNews = false;
    this.due = undefined;
    // An unsent answer has its `text`, when it was typed (`at`), and the saved texts that it may
    // replace (`over`). It `isListed` if the server has it among the entries that do not count.
    this.unsent = {};
    for (const [name, entry] of Object.entries(recall(key))) {
      if (entry.text !== this.savedText(name)) this.unsent[name] = entry;
    }
    remember(key, this.unsent);
  }

  savedText(name) {
    return this.saved[name] ?? "";
  }

  /** The answers to send. One that came too late is sent again only if the paper has reopened. */
  get waiting() {
    return Object.entries(this.unsent).filter(([, entry]) => this.isOpen || !entry.isListed);
  }

  /** The names of the waiting answers that the server would refuse. They stay here until shortened. */
  get overlong() {
    const entries = this.waiting.filter(([name, { text }]) => lengthOf(text) > this.longest[name]);
    return entries.map(([name]) => name);
  }

  get sendable() {
    const { overlong } = this;
    return this.waiting.filter(([name]) => !overlong.includes(name));
  }

  /** How saving stands, while the server can be reached. */
  get state() {
    if (this.overlong.length) return "refused";
    return this.isSaved ? "saved" : "saving";
  }

  /** Returns a text as `over` holds it. Whole written answers would make retries ever larger. */
  inShort(name, text) {
    return name in this.longest ? checksum(text) : text;
  }

  get isSaved() {
    return this.waiting.length === 0;
  }

  /** Whether leaving the page would lose no answer. */
  get canLeave() {
    const kept = recall(this.key);
    return Object.entries(this.unsent).every(([name, entry]) => entry.isListed || name in kept);
  }

  /** Takes an answer that the student has entered, and sees that it is sent soon. */
  change(name, text) {
    if (text === (this.unsent[name]?.text ?? this.savedText(name))) return;
    const over = this.unsent[name]?.over ?? [this.inShort(name, this.savedText(name))];
    this.unsent[name] = { text, over, at: Date.now() };
    this.hasNews = true;
    this.store(name);
    if (!this.failures) this.report(this.state);
    const [pause, longestWait] = name in this.longest ? [WRITING_PAUSE, WRITING_LONGEST_WAIT] : [PAUSE, LONGEST_WAIT];
    this.due = Math.min(this.due ?? Infinity, Date.now() + longestWait);
    this.flushIn(Math.min(pause, this.due - Date.now()));
  }

  /** Updates one answer in the browser's storage, so that a second tab's others are left alone. */
  store(name, at = this.unsent[name].at) {
    const kept = recall(this.key);
    const isLaterInAnotherTab = kept[name]?.at > at;
    if (!isLaterInAnotherTab) remember(this.key, { ...kept, [name]: this.unsent[name] });
  }

  flushIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), milliseconds);
  }

  /** Sends what is waiting. A new answer never waits for a slow reply to an earlier one. */
  flush() {
    clearTimeout(this.timer);
    this.due = undefined;
    if (this.sendable.length && (this.hasNews || !this.sending)) this.sending = this.send();
    return this.sending;
  }

  /** Saves, and then takes up what was saved elsewhere. Resolves to the server's reply, if any. */
  async sync() {
    await this.flush();
    const sequence = this.sequence;
    const wasSending = Boolean(this.sending);
    const paper = await get(this.api);
    if (!paper?.ok) return paper;
    this.noteListed(paper.uncounted);
    // If this page has saved meanwhile, the reply may be older than what it holds.
    if (!wasSending && sequence === this.sequence) this.adoptChanges(paper);
    return paper;
  }

  /** Notes which unsent answers the server has among those that do not count. */
  noteListed(uncounted) {
    for (const [name, entry] of Object.entries(this.unsent)) {
      if (uncounted.some(({ column, text }) => column === name && text === entry.text)) {
        entry.isListed = true;
        this.store(name);
      }
    }
  }

  /** Takes up the answers that were saved elsewhere, except where one is waiting here. */
  adoptChanges(paper) {
    for (const name of Object.keys({ ...this.saved, ...paper.answers })) {
      const text = paper.answers[name] ?? "";
      if (this.unsent[name] || text === this.savedText(name)) continue;
      this.saved[name] = text;
      this.adopt(name, text, paper);
    }
  }

  /** Returns the next save, with all that is waiting. Each answer may then replace its own text. */
  nextRequest() {
    this.sequence += 1;
    this.hasNews = false;
    const request = { answers: {}, over: {}, ages: {}, page: this.page, sequence: this.sequence };
    for (const [name, entry] of this.sendable) {
      const [start, ...earlier] = new Set([...entry.over, this.inShort(name, entry.text)]);
      entry.over = [start, ...earlier.slice(-MOST_EARLIER_TEXTS)];
      request.answers[name] = entry.text;
      request.over[name] = entry.over;
      request.ages[name] = (Date.now() - entry.at) / 1000;
      this.store(name);
    }
    return request;
  }

  async send() {
    const request = this.nextRequest();
    const controller = new AbortController();
    if (this.underWay.length >= MOST_UNDER_WAY) this.underWay.pop().abort();
    this.underWay.push(controller);
    const reply = await post(this.api, request, controller);
    this.underWay = this.underWay.filter((other) => other !== controller);
    // A later request holds all that this one did, so only its reply matters.
    if (request.sequence !== this.sequence) return this.sending;
    this.sending = undefined;
    this.failures = reply ? 0 : this.failures + 1;
    if (!reply) {
      this.report("offline");
      this.flushIn(retryDelay(this.failures));
    } else if (!reply.ok) {
      this.report("refused", reply);
    } else {
      this.confirm(request.answers, reply);
      this.report(this.state, reply);
      return this.flush();
    }
  }

  /** Takes note that the server has dealt with these answers. */
  confirm(answers, reply) {
    for (const [name, text] of Object.entries(answers)) {
      const entry = this.unsent[name];
      this.saved[name] = reply.conflicts[name] ?? text;
      if (entry.text === text) {
        delete this.unsent[name];
        if (name in reply.conflicts) this.adopt(name, this.saved[name], reply);
      } else {
        entry.over = [this.inShort(name, text)];
      }
      this.store(name, entry.at);
    }
  }
}
