// The pages that follow a launch from a learning system.

import "./board.js"; // It shows times in the reader's zone.

// The reply to the learning system. A second sending could add the activity twice.
const RESEND_AFTER = 5000;
const reply = document.querySelector("form[data-sends-itself]");
if (reply) {
  const button = reply.querySelector("button");
  button.disabled = true;
  setTimeout(() => (button.disabled = false), RESEND_AFTER);
  reply.submit();
}

// A learning system takes each login once, so a second window would show only its error.
for (const link of document.querySelectorAll("a[data-works-once]")) {
  link.addEventListener("click", () => {
    link.parentElement.hidden = true;
    document.getElementById(link.dataset.worksOnce).hidden = false;
  });
}
