// A practice exercise. Its answers are kept with this entry of the browser's history.

import { answerOf, setAnswer, switchOn, wireQuestions } from "./question.js";

const form = document.querySelector("main form");

wireQuestions();

for (const [name, text] of Object.entries(history.state ?? {})) setAnswer(form, name, text);
form.addEventListener("input", ({ target }) => {
  if (target.name) history.replaceState({ ...history.state, [target.name]: answerOf(form, target.name) }, "");
});

// Enter in a box would check the answers, and show the solution, too soon.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});

switchOn();
