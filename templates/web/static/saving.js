// Gets answers to the server. Until it confirms one, the answer is also kept in this browser.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage may be switched off. The page then still warns before it is left.
  }
}

export async function post(url, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(15000),
  });
  if (response.status === 429 || response.status >= 500) throw new Error("Try again.");
  return { ok: response.ok, ...(await response.json()) };
}

export class Saver {
  /**
   * `saved` is what the server holds. `report` is told each new state, with the server's reply, and
   * `adopt` each answer that was saved elsewhere, with any entry from here that it would displace.
   * `adopt` returns true to keep that entry.
   */
  constructor(api, key, saved, report, adopt) {
    Object.assign(this, { api, key, saved, report, adopt, page: String(Math.random()), sequence: 0, failures: 0 });
    // An unsent answer has its `text`, when it was typed, and the saved texts that it may replace.
    this.unsent = Object.fromEntries(Object.entries(recall(key)).filter(([name, { text }]) => text !== (saved[name] ?? "")));
    remember(key, this.unsent);
  }

  get isSaved() {
    return Object.keys(this.unsent).length === 0;
  }

  change(name, text) {
    if (text === (this.unsent[name]?.text ?? this.saved[name] ?? "")) return;
    const over = this.unsent[name]?.over ?? [this.saved[name] ?? ""];
    this.unsent[name] = { text, over, at: Date.now() };
    this.store(name);
    if (!this.failures) {
      this.report("saving");
      clearTimeout(this.timer);
      this.due ??= Date.now() + 2500;
      this.timer = setTimeout(() => this.flush(), Math.min(600, this.due - Date.now()));
    }
  }

  // One answer at a time, so that a second tab's unsent answers are left alone.
  store(name, at = this.unsent[name].at) {
    const kept = recall(this.key);
    if (!(kept[name]?.at > at)) remember(this.key, { ...kept, [name]: this.unsent[name] });
  }

  /** Resolves to whether everything is saved. Only one request is under way at a time. */
  flush() {
    clearTimeout(this.timer);
    this.due = undefined;
    this.queue = (this.queue ?? Promise.resolve()).then(() => this.send());
    return this.queue;
  }

  /** Saves, and then takes up what was saved elsewhere. Resolves to the paper, if it can be had. */
  sync() {
    this.queue = this.flush().then(async () => {
      const response = await fetch(this.api, { signal: AbortSignal.timeout(15000) }).catch(() => null);
      const paper = response?.ok ? await response.json().catch(() => null) : null;
      for (const name of paper ? Object.keys({ ...this.saved, ...paper.answers }) : []) {
        const text = paper.answers[name] ?? "";
        if (!this.unsent[name] && text !== (this.saved[name] ?? "")) this.adopt(name, (this.saved[name] = text), paper);
      }
      return paper;
    });
    return this.queue;
  }

  async send() {
    if (this.isSaved || this.isPaused) return this.isSaved;
    const [answers, over] = [{}, {}];
    for (const [name, entry] of Object.entries(this.unsent)) {
      answers[name] = entry.text;
      over[name] = entry.over = [...new Set([...entry.over, entry.text])];
      this.store(name);
    }
    let reply;
    try {
      reply = await post(this.api, { answers, over, page: this.page, sequence: ++this.sequence });
    } catch {
      this.failures += 1;
      this.report("offline");
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), Math.min(this.failures, 5) * (700 + 600 * Math.random()));
      return false;
    }
    this.failures = 0;
    if (!reply.ok) {
      this.report("refused", reply);
      return false;
    }
    for (const [name, text] of Object.entries(answers)) {
      const [entry, held] = [this.unsent[name], (this.saved[name] = reply.conflicts[name] ?? text)];
      delete this.unsent[name];
      const stays = name in reply.conflicts ? this.adopt(name, held, reply, entry) : entry.text !== text;
      if (stays) this.unsent[name] = { ...entry, over: [held] };
      this.store(name, entry.at);
    }
    this.report(this.isSaved ? "saved" : "saving", reply);
    return this.send();
  }
}
