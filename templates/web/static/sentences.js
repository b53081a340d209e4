// The sentences that a script shows. The server puts them in the page, in the exam's language.

const sentences = {};
for (const block of document.querySelectorAll("[data-sentences]")) {
  Object.assign(sentences, JSON.parse(block.dataset.sentences));
}

/** The page's language, as the reader's region has it if their browser is set to that language. */
export const locale = (() => {
  const { lang } = document.documentElement;
  return navigator.languages.find((tag) => tag.startsWith(`${lang}-`)) ?? lang;
})();

/** Returns the sentence of this name, with `values` in its gaps. */
export function say(name, values = {}) {
  return sentences[name].replace(/\{(\w+)\}/g, (gap, key) => values[key] ?? gap);
}
