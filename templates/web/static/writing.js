// Text areas for written answers: their height, and their limit, which never cuts a text short.

import { locale, say } from "./sentences.js";

// The length is shown from this share of the limit on.
const SHOWN_FROM = 0.8;

/** Returns a text's length as the server counts it, in which an emoji is one character. */
export const lengthOf = (text) => [...text].length;

function showLength(area, line) {
  const length = lengthOf(area.value.trim());
  const most = Number(area.dataset.longest);
  const numbers = { length: length.toLocaleString(locale), most: most.toLocaleString(locale) };
  const warning = length > most ? say("tooLong", numbers) : "";
  line.textContent = warning || (length >= SHOWN_FROM * most ? say("length", numbers) : "");
  line.classList.toggle("cause", Boolean(warning));
  area.setCustomValidity(warning);
}

/** Wires the text areas of a question. Each has at least its rows, and grows with its text. */
export function wireWriting(section) {
  for (const area of section.querySelectorAll("textarea[data-longest]")) {
    area.style.minHeight = `calc(${area.rows}lh + 1rem)`;
    // It is looked up now, since practice takes the question off the page to show a result.
    const line = section.getRootNode().getElementById(`${area.name}-length`);
    area.addEventListener("input", () => showLength(area, line));
    showLength(area, line);
  }
}
