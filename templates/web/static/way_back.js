// Leads from a paper back to the student's course page, if this tab came from there.
//
// A paper's link may have been handed out on its own, so the server never tells it the course's.

const keyOf = (paper) => `course page of ${paper.pathname}`;

/** Runs something that uses the tab's storage, which may be switched off. */
function attempt(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

for (const link of document.querySelectorAll("a[data-leads-back]")) {
  link.addEventListener("click", () => attempt((kept) => kept.setItem(keyOf(link), location.pathname)));
}

const wayBack = document.getElementById("way-back");
const coursePage = attempt((kept) => kept.getItem(keyOf(location)));
if (wayBack && coursePage) {
  wayBack.querySelector("a").href = coursePage;
  wayBack.hidden = false;
}
