// The editor's small conveniences: lists that grow, and buttons that lead to a place.

/** Give a growing list a new empty row, once its last one is in use. */
function grow(list) {
  const last = list.lastElementChild;
  if (![...last.querySelectorAll("textarea")].some((box) => box.value)) return;
  const row = last.cloneNode(true);
  for (const box of row.querySelectorAll("[name]")) {
    box.name = box.name.replace(/:(\d+)(:\d+)$/, (_, number, column) => `:${Number(number) + 1}${column}`);
    if (box.type === "checkbox") box.checked = false;
    else box.value = "";
  }
  list.append(row);
}

function changed(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Open the folds around an element. */
export function reveal(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
}

function selectLine(box, number) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  box.scrollTop = (number - 5) * parseFloat(getComputedStyle(box).lineHeight);
}

const CLICKS = {
  "[data-removes]": (button) => {
    const row = button.closest("li");
    const next = row.nextElementSibling.querySelector("textarea");
    row.remove();
    next.focus();
    changed(next);
  },
  "[data-adopts]": (button) => {
    const box = document.getElementById(button.dataset.adopts);
    box.value ||= box.placeholder;
    box.focus();
    button.hidden = true;
    changed(box);
  },
  "[data-words-parts]": (button) => {
    const list = button.previousElementSibling;
    list.classList.add("is-wording");
    list.querySelector("li:has(:checked) textarea")?.focus();
    button.hidden = true;
  },
  "[data-reveals]": (link) => reveal(document.getElementById(link.hash.slice(1))),
  "[data-line]": (button) => selectLine(document.getElementById("toml"), Number(button.dataset.line)),
};

export function enliven(form) {
  form.addEventListener("input", (event) => {
    const list = event.target.closest("[data-grows]");
    if (list) grow(list);
  });
  form.addEventListener("click", (event) => {
    for (const [selector, act] of Object.entries(CLICKS)) {
      const pressed = event.target.closest(selector);
      if (pressed) act(pressed);
    }
  });
  if (form.querySelector("[data-line]")) {
    form.querySelector("[data-line]").click();
    // Nobody asked for a selection, and the first key would replace it.
    form.elements.toml.selectionStart = form.elements.toml.selectionEnd;
  }
}
