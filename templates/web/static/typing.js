// Enter goes to the next box, and saves after the last.

const boxes = [...document.querySelectorAll('#typing input[type="text"]')];

boxes.forEach((box, position) => {
  box.addEventListener("keydown", (event) => {
    // A key that is held down must not run through the boxes and store them as empty.
    if (event.key === "Enter" && (event.repeat || boxes[position + 1])) {
      event.preventDefault();
      if (!event.repeat) boxes[position + 1].focus();
    }
  });
  box.addEventListener("focus", () => box.parentElement.scrollIntoView({ block: "center" }));
});
boxes[0]?.focus();
