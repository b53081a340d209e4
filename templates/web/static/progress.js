// A student's progress by topic. It is kept in this browser, and is never sent anywhere.

import { locale, say } from "./sentences.js";

const STORAGE_KEY = "autograde-practice";
// The most exercises that are remembered as counted.
const MOST_COUNTED = 1000;

const titles = JSON.parse(document.querySelector("[data-mistake-titles]").dataset.mistakeTitles);

const isTally = ({ tried, right, toBeat }) => [tried, right].every(Number.isInteger) && toBeat instanceof Object;

/**
 * Returns what is stored: the exercises that were `counted`, and a tally for each of the `topics`.
 * A tally's `toBeat` has, for each mistake, the address of an exercise that catches it.
 */
function load() {
  try {
    const { topics, counted } = JSON.parse(localStorage.getItem(STORAGE_KEY));
    if (Object.values(topics).every(isTally) && Array.isArray(counted)) return { topics, counted };
  } catch {
    // Nothing is stored, or storage is switched off.
  }
  return { topics: {}, counted: [] };
}

function save(progress) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(progress));
  } catch {
    // Storage is full or switched off. Practice works without it.
  }
}

/**
 * Counts the `Outcome` of an exercise, unless it has been counted: by then its key has been seen.
 * `following` has the `address` of the next exercise, and the `trap` that it catches, if any.
 */
export function record(exercise, outcome, following) {
  const { topics, counted } = load();
  if (counted.includes(exercise)) return;
  const tally = (topics[outcome.topic] ??= { tried: 0, right: 0, toBeat: {} });
  tally.tried += 1;
  if (outcome.is_right) tally.right += 1;
  // A follow-up may be on another topic than the one in which the mistake was made.
  for (const { toBeat } of Object.values(topics)) {
    delete toBeat[outcome.beaten];
    if (following.trap in toBeat) toBeat[following.trap] = following.address;
  }
  if (outcome.made && outcome.made === following.trap) tally.toBeat[outcome.made] = following.address;
  save({ topics, counted: [...counted, exercise].slice(-MOST_COUNTED) });
}

export function hasProgress() {
  return load().counted.length > 0;
}

export function clearProgress() {
  localStorage.removeItem(STORAGE_KEY);
}

/** Returns an exercise's address for this page. One that was stored may be for a frame, or not. */
function fromHere(address) {
  const root = new URL("..", import.meta.url).pathname;
  return root + address.slice(address.indexOf("practice/"));
}

function linkTo([mistake, address]) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("a"), { href: fromHere(address), textContent: titles[mistake] }));
  return item;
}

/** Fills in each topic's progress on the page, and hides that of a topic that is untried. */
export function showProgress() {
  const { topics } = load();
  for (const panel of document.querySelectorAll("[data-progress]")) {
    const tally = topics[panel.dataset.progress];
    panel.hidden = !tally;
    if (!tally) continue;
    const [tried, right] = [tally.tried, tally.right].map((count) => count.toLocaleString(locale));
    panel.querySelector(".tally").textContent = say("tally", { tried, right });
    Object.assign(panel.querySelector("progress"), { max: tally.tried, value: tally.right });
    const mistakes = Object.entries(tally.toBeat).filter(([mistake]) => mistake in titles);
    panel.querySelector(".to-beat").hidden = mistakes.length === 0;
    panel.querySelector(".to-beat ul").replaceChildren(...mistakes.map(linkTo));
  }
}
