// Checking handwriting, a screenful of boxes at a time.

import { LOOK_MILLISECONDS, Tile, keep, kept, nameOf, pictureOf, skipped } from "./checking_tiles.js";

const UNSAVED = "That may not have been saved, but what you typed is kept. Confirm again, or reload if you were signed out.";
const UNANSWERED = "A box with nothing typed keeps waiting. If it is empty, choose it and press Delete.";

const byId = (id) => document.getElementById(id);
const [form, grid, chooser, notice] = ["checking", "boxes", "group", "notice"].map(byId);
// The boxes saved from this page, which a list that was asked for earlier may still have.
const saved = new Set();
let groups = [];
let shown = null;
let tiles = [];
let isSaving = false;
let lastPressed = -Infinity;
// The screenful that the server has asked about. Sent again unchanged, it is confirmed.
let askedAbout = "";
let question = "";

const isOpen = (box) => !saved.has(nameOf(box)) && !skipped.has(nameOf(box));
const openGroups = () => groups.filter((group) => group.boxes.some(isOpen));
const leftIn = (group) => group.count - group.boxes.filter((box) => saved.has(nameOf(box))).length;
const focusedTile = () => tiles.find((tile) => tile.element.contains(document.activeElement));

async function ask(address, options) {
  const reply = await fetch(address, { redirect: "error", signal: AbortSignal.timeout(30_000), ...options });
  if (!reply.ok) throw new Error(reply.statusText);
  return reply.json();
}

/** Fetches the boxes again, which drops those that other people have checked. */
async function refresh() {
  ({ groups } = await ask(form.dataset.boxes));
}

/** Shows the next screenful of the group with this title, or else of the first that is left. */
function showNext(title) {
  const open = openGroups();
  const group = open.find((each) => each.title === title) ?? open[0];
  show(group ? { ...group, boxes: group.boxes.filter(isOpen) } : null);
}

function show(group) {
  shown = group;
  tiles = [];
  grid.replaceChildren();
  describe();
  if (!group) return;
  grid.classList.toggle("ids", group.boxes[0].isId);
  grid.classList.toggle("doubts", Boolean(group.boxes[0].doubt));
  form.scrollIntoView();
  fill(group);
  for (const tile of tiles) tile.showPicture();
  // On a phone, the keyboard would cover the boxes.
  if (!matchMedia("(pointer: coarse)").matches) tiles[0].input.focus({ preventScroll: true });
  const others = openGroups().filter((each) => each.title !== group.title);
  const coming = [...group.boxes.slice(tiles.length), ...others.flatMap((each) => each.boxes.filter(isOpen))];
  coming.slice(0, Math.max(tiles.length, 30)).forEach(pictureOf);
}

/** Adds boxes for as long as they fit the window. One that is gone back to is shown whole. */
function fill(group) {
  for (const box of group.boxes) {
    const tile = new Tile(box);
    tile.element.prepend(new Image());
    grid.append(tile.element);
    if (tiles.length && !group.isPrevious && grid.getBoundingClientRect().bottom > innerHeight) {
      tile.element.remove();
      return;
    }
    tiles.push(tile);
  }
}

function describe() {
  const left = groups.reduce((sum, group) => sum + leftIn(group), 0);
  const options = openGroups().map((group) => new Option(`${group.title} (${leftIn(group)})`, group.title));
  if (shown?.isPrevious) options.unshift(new Option(`Last screenful: ${shown.title}`, ""));
  chooser.replaceChildren(...options);
  chooser.value = shown?.isPrevious ? "" : shown?.title;
  chooser.hidden = byId("confirm").hidden = byId("how").parentElement.hidden = !shown;
  byId("left").textContent = `${left} left`;
  byId("previous").disabled = !kept.previous || Boolean(shown?.isPrevious);
  byId("confirm").textContent = shown?.oneByOne ? "Confirm this box" : "Confirm all";
  byId("how").textContent = shown?.oneByOne ? "Enter confirms one box, and saves after the last." : "Enter confirms them all.";
  byId("doubts").hidden = !shown?.boxes.some((box) => box.doubt);
  if (!shown) notice.append(left ? " The rest were skipped. Reload to see them again." : " No box is left here.");
}

function confirm(tile) {
  const now = performance.now();
  const isDoubled = now - lastPressed < LOOK_MILLISECONDS / 2;
  lastPressed = now;
  if (!shown) return;
  const wanted = () => tiles.filter((each) => !each.isLeftOut);
  const unpassed = () => wanted().filter((each) => !each.isPassed);
  const meant = shown.oneByOne ? [tile ?? unpassed()[0]].filter((each) => wanted().includes(each)) : wanted();
  // Going past a box that has no answer confirms nothing, so it may be done at any speed.
  const isGoingPast = meant.some((each) => each.isUnanswered);
  let hindrance = "";
  if (isSaving) hindrance = "the screenful is still being saved";
  else if (!meant.every((each) => each.isSeen(now))) hindrance = "a picture is still loading, is off the screen, or has only just appeared";
  else if (isDoubled && !isGoingPast) hindrance = "Enter came too soon after the last one. Look, and press it again";
  if (hindrance) {
    notice.textContent = `Not confirmed: ${hindrance}. ${question}`;
    return;
  }
  notice.textContent = isGoingPast ? UNANSWERED : "";
  if (shown.oneByOne) {
    for (const each of meant) {
      if (each.isUnanswered) each.toggleSkip();
      else each.pass();
    }
    if (unpassed().length) {
      unpassed()[0].input.focus();
      return;
    }
  }
  save(wanted());
}

async function save(wanted) {
  const sent = new Map(wanted.map((tile) => [tile, tile.text]));
  const body = new URLSearchParams(new FormData(form));
  for (const [tile, text] of sent) {
    body.set(tile.name, text);
    for (const was of tile.sentBefore) if (was !== text) body.append(`was ${tile.name}`, was);
  }
  const screenful = body.toString();
  if (screenful === askedAbout) body.set("confirmed", "yes");
  setSaving(true);
  for (const [tile, text] of sent) tile.noteSending(text);
  try {
    const reply = sent.size ? await ask(form.action, { method: "POST", body }) : { saved: true, notices: [] };
    notice.textContent = reply.notices.join(" ");
    askedAbout = reply.asks ? screenful : "";
    question = reply.asks ? notice.textContent : "";
    if (reply.saved) await goOn(sent);
    else pointOut(reply.causes);
  } catch {
    notice.textContent = UNSAVED;
  }
  setSaving(false);
}

function setSaving(value) {
  isSaving = value;
  for (const tile of tiles) tile.input.readOnly = value;
}

function pointOut(causes) {
  // A doubled key must not also dismiss the warning.
  lastPressed = performance.now();
  for (const tile of tiles) tile.explain(causes[tile.name] ?? tile.box.doubt);
  tiles.find((tile) => tile.name in causes)?.input.focus();
}

async function goOn(sent) {
  for (const tile of tiles) {
    if (sent.has(tile)) {
      saved.add(tile.name);
      tile.forget();
    } else skipped.add(tile.name);
  }
  const boxes = tiles.map((tile) => ({ ...tile.box, was: sent.get(tile) ?? tile.box.was }));
  if (sent.size) kept.previous = { title: shown.title, oneByOne: shown.oneByOne, boxes, isPrevious: true };
  keep();
  // If this fails, the list that is here will do.
  const refreshed = refresh().catch(() => {});
  if (!openGroups().length) await refreshed;
  showNext(shown.title);
}

function move(tile, key) {
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  tiles[tiles.indexOf(tile) + step]?.input.focus();
}

document.addEventListener("keydown", (event) => {
  const tile = focusedTile();
  const isInBox = event.target === tile?.input;
  if (event.key === "Enter" && (event.repeat || isInBox || event.target === document.body)) {
    event.preventDefault();
    if (!event.repeat) confirm(tile);
  } else if (isInBox && event.key === "Escape" && !event.repeat) {
    tile.toggleSkip();
  } else if (isInBox && tile.isUnanswered && !isSaving && ["Delete", "Backspace", "="].includes(event.key)) {
    event.preventDefault();
    tile.answer(event.key === "=" ? tile.box.read : "");
    lastPressed = -Infinity;
  } else if (isInBox && event.key === " " && tile.input.selectionStart === 0) {
    // Meant to scroll, a space would replace the read with nothing.
    event.preventDefault();
  } else if (isInBox && event.key.startsWith("Arrow") && !event.altKey && !event.shiftKey) {
    event.preventDefault();
    move(tile, event.key);
  }
});
// An Enter that follows typing is not a doubled key.
grid.addEventListener("input", () => {
  lastPressed = -Infinity;
});
form.addEventListener("submit", (event) => event.preventDefault());
// The button leaves the focus in the box that it confirms.
byId("confirm").addEventListener("mousedown", (event) => event.preventDefault());
byId("confirm").addEventListener("click", () => confirm(focusedTile()));
byId("previous").addEventListener("click", () => {
  notice.textContent = "";
  if (!isSaving) show(kept.previous);
});
chooser.addEventListener("change", () => isSaving || showNext(chooser.value));
addEventListener("resize", () => {
  const isCutOff = grid.getBoundingClientRect().bottom > innerHeight;
  const hasBegun = tiles.some((tile) => tile.isPassed || tile.isLeftOut || tile.name in kept.fields);
  if (shown && isCutOff && !hasBegun && !isSaving && !focusedOnTouch()) show(shown);
});

/** Whether a phone's keyboard may be what has made the window smaller. */
function focusedOnTouch() {
  return matchMedia("(pointer: coarse)").matches && Boolean(focusedTile());
}

try {
  await refresh();
  const hasTyping = (group) => group?.boxes.some((box) => nameOf(box) in kept.fields);
  if (hasTyping(kept.previous)) show(kept.previous);
  else showNext(groups.find(hasTyping)?.title);
} catch {
  notice.textContent = "The boxes could not be fetched. Reload to try again.";
}
