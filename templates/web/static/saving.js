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
  /** `saved` is what the server holds. `report` is told each new state, with the server's reply. */
  constructor(api, key, saved, report) {
    Object.assign(this, { api, key, saved, report, page: String(Math.random()), sequence: 0, failures: 0 });
    // An unsent answer lists what the server may hold under it. Anything else came from elsewhere, later.
    const kept = Object.entries(recall(key));
    this.unsent = Object.fromEntries(
      kept.filter(([name, { text, over }]) => over.includes(saved[name] ?? "") && text !== (saved[name] ?? "")),
    );
  }

  get isSaved() {
    return Object.keys(this.unsent).length === 0;
  }

  change(name, text) {
    const over = this.unsent[name]?.over ?? [this.saved[name] ?? ""];
    this.unsent[name] = { text, over };
    this.store(name);
    if (!this.failures) {
      this.report("saving");
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.flush(), 600);
    }
  }

  // One answer at a time, so that a second tab's unsent answers are left alone.
  store(name) {
    remember(this.key, { ...recall(this.key), [name]: this.unsent[name] });
  }

  /** Resolves to whether everything is saved. Only one request is under way at a time. */
  flush() {
    clearTimeout(this.timer);
    this.queue = (this.queue ?? Promise.resolve()).then(() => this.send());
    return this.queue;
  }

  async send() {
    if (this.isSaved) return true;
    const answers = {};
    for (const [name, entry] of Object.entries(this.unsent)) {
      answers[name] = entry.text;
      entry.over = [...new Set([...entry.over, entry.text])];
      this.store(name);
    }
    let reply;
    try {
      reply = await post(this.api, { answers, page: this.page, sequence: ++this.sequence });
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
      this.saved[name] = text;
      if (this.unsent[name].text === text) delete this.unsent[name];
      this.store(name);
    }
    this.report(this.isSaved ? "saved" : "saving", reply);
    return this.send();
  }
}
