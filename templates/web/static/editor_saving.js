// Sends a form as it is typed, and keeps in the browser whatever the server has not confirmed.

const PREFIX = "draft-edit:";

/** The server will not take an edit. With `status` 409 a person must decide what happens. */
export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const REFUSALS = {
  403: "You are signed out. Sign in and open this draft again: your edit is kept.",
  404: "This draft has been issued or deleted.",
  413: "This is too long to save. Shorten it.",
};

/**
 * The edits of one form. `sent` is a body that got no answer, and `latest` a newer one.
 * `sent` always goes first, since its answer tells what the server has seen.
 */
export class Edits {
  constructor(key, { save, page, sent = null, latest = null }) {
    Object.assign(this, { key, save, page, sent, latest });
  }

  static of(form) {
    const key = `${PREFIX}${form.dataset.draft}:${Math.random()}`;
    return new Edits(key, { save: form.dataset.save, page: form.getAttribute("action") });
  }

  /** Return what earlier pages of this draft left unsent. */
  static leftBehind(draft) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}${draft}:`));
      return keys.map((key) => new Edits(key, JSON.parse(localStorage.getItem(key))));
    } catch {
      return [];
    }
  }

  get isWaiting() {
    return Boolean(this.sent ?? this.latest);
  }

  note(body) {
    this.latest = body;
    this.#store();
  }

  forget() {
    this.sent = this.latest = null;
    this.#store();
  }

  /** Send all that is waiting, and give each answer to `onAnswer`. Throws if one does not come. */
  async deliver(csrf, onAnswer) {
    while (this.isWaiting) {
      if (!this.sent) [this.sent, this.latest] = [this.latest, null];
      this.#store();
      const body = this.sent;
      const answer = await this.#post({ ...body, csrf });
      this.sent = null;
      if (this.latest) this.latest.seen = answer.seen;
      const isPartial = !this.latest && Object.keys(answer.unsaved).length > 0;
      if (isPartial) this.latest = { ...body, seen: answer.seen };
      this.#store();
      onAnswer(answer);
      if (isPartial) throw new Refused(422, "Not saved: see the marked field.");
    }
  }

  async #post(body) {
    const signal = AbortSignal.timeout(20_000);
    const reply = await fetch(this.save, { method: "POST", body: new URLSearchParams(body), signal });
    if (reply.ok) return reply.json();
    if (reply.status >= 500 || reply.status === 429) throw new Error("no answer");
    const said = await reply.json().catch(() => ({}));
    // It was not stored, so a newer body can take its place.
    [this.sent, this.latest] = [null, this.latest ?? this.sent];
    throw new Refused(reply.status, said.error ?? REFUSALS[reply.status] ?? "Not saved.");
  }

  #store() {
    const { save, page, sent, latest } = this;
    try {
      if (this.isWaiting) localStorage.setItem(this.key, JSON.stringify({ save, page, sent, latest }));
      else localStorage.removeItem(this.key);
    } catch {
      // Storage is full or switched off. The page still warns before it is left.
    }
  }

  /** Send the edit as an ordinary form, so that the page that answers can explain and ask. */
  handOver(csrf) {
    const form = Object.assign(document.createElement("form"), { method: "post", action: this.page });
    for (const [name, value] of Object.entries({ ...(this.latest ?? this.sent), csrf })) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    document.body.append(form);
    this.forget();
    form.submit();
  }
}
