// Filters the bank's cards in place. The address keeps the filters and the ticks, for Back and reload.

const TYPING_PAUSE_MS = 200;

const filters = document.getElementById("filters");
const form = document.getElementById("recipes");
const cards = [...form.querySelectorAll("[data-recipe]")];
const boxes = [...form.querySelectorAll('[name="recipe"]')];
const shown = document.getElementById("shown");
const untick = document.getElementById("untick");

const filterQuery = () => new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));

function keepInAddress() {
  const query = filterQuery();
  // A refusal shows this page again, with the filters that the form was sent under.
  form.action = `${location.pathname}?${query}`;
  for (const box of boxes.filter((each) => each.checked)) query.append("recipe", box.value);
  history.replaceState(null, "", `${location.pathname}?${query}`);
}

function showTicks() {
  const ticked = boxes.filter((box) => box.checked);
  const outOfSight = ticked.filter((box) => box.closest("[hidden]")).length;
  const hidden = outOfSight ? `, ${outOfSight} of them hidden by the filters` : "";
  document.getElementById("ticked").textContent = `${ticked.length || "None"} ticked${hidden}`;
  untick.hidden = !ticked.length;
}

let latest = 0;

async function applyFilters() {
  const turn = ++latest;
  const names = await fetch(`${filters.dataset.matches}?${filterQuery()}`)
    .then((reply) => (reply.ok ? reply.json() : null))
    .catch(() => null);
  if (turn !== latest) return;
  shown.classList.toggle("field-error", !names);
  if (!names) {
    shown.textContent = "The server did not answer, so the filters are not applied. Try again.";
    return;
  }
  for (const card of cards) card.hidden = !names.includes(card.dataset.recipe);
  shown.textContent = `Showing ${names.length} of ${cards.length}.`;
  document.getElementById("no-matches").hidden = names.length > 0;
  showTicks();
}

let pause;

function onFiltering(event) {
  event.preventDefault();
  keepInAddress();
  clearTimeout(pause);
  pause = setTimeout(applyFilters, event.target.matches("input") ? TYPING_PAUSE_MS : 0);
}

function onTicking() {
  keepInAddress();
  showTicks();
}

filters.addEventListener("input", onFiltering);
filters.addEventListener("submit", onFiltering);
document.getElementById("clear-filters").addEventListener("click", (event) => {
  for (const control of filters.querySelectorAll('select, [type="search"]')) control.value = "";
  filters.elements.words.focus();
  onFiltering(event);
});
form.addEventListener("change", onTicking);
untick.addEventListener("click", () => {
  for (const box of boxes) box.checked = false;
  document.getElementById("take").focus();
  onTicking();
});
onTicking();
