// Typing in answers from scans. Enter goes to the next box, and saves after the last.

const form = document.getElementById("typing");
const boxes = [...(form?.querySelectorAll('input[type="text"]') ?? [])];
// The boxes that the typist has gone through.
const done = new Set(boxes.filter((box) => box.hasAttribute("data-unsaved")));

boxes.forEach((box, position) => {
  box.addEventListener("input", () => {
    done.add(box);
    if (box.hasAttribute("data-in-doubt")) box.placeholder = "empty";
  });
  box.addEventListener("keydown", (event) => {
    // A box in doubt has no answer until one is typed, or Delete says that it is empty.
    const isUnanswered = box.hasAttribute("data-in-doubt") && !done.has(box);
    if (isUnanswered && ["Delete", "Backspace"].includes(event.key)) {
      box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (event.key !== "Enter") return;
    // A key that is held down must not run through the boxes and store them as empty.
    if (event.repeat) {
      event.preventDefault();
      return;
    }
    if (!isUnanswered) done.add(box);
    const next = boxes[position + 1];
    if (next) {
      event.preventDefault();
      next.focus();
      next.select();
    }
  });
  box.addEventListener("focus", () => box.parentElement.scrollIntoView({ block: "center" }));
});

// A box that nobody went through is no answer, and must not replace another typist's.
form?.addEventListener("formdata", ({ formData }) => {
  for (const box of boxes) {
    if (!done.has(box) && box.value === box.defaultValue) formData.delete(box.name);
  }
});
if (form?.hasAttribute("data-starts") && !done.size) {
  boxes[0].focus();
  boxes[0].select();
}

// keeping.js puts back what was typed before a reload, and the typist goes on from there.
form?.addEventListener("restored", () => {
  if (form.hasAttribute("data-starts")) boxes[Math.min(boxes.findLastIndex((box) => done.has(box)) + 1, boxes.length - 1)].focus();
});
form?.addEventListener("discarded", () => {
  for (const box of boxes) {
    if (box.value === box.defaultValue && !box.hasAttribute("data-unsaved")) done.delete(box);
  }
});
