// Starts the audit of a draft that has no current one, so that one click on its link is enough.

document.querySelector("form.at-once")?.requestSubmit();
