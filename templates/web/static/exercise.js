// A practice exercise.

import { switchOn, wireQuestions } from "./question.js";

wireQuestions();

// Enter in a box on the tree would check the answers, and show the solution, too soon.
for (const board of document.querySelectorAll(".board")) {
  board.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
}

switchOn();
