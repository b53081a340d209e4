// Small helps on the staff's account pages: copying a link, showing a password, sending once.

const RESEND_AFTER = 5000;

for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", async () => {
    const box = document.getElementById(button.dataset.copies);
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: copy it now";
    }
  });
}

for (const tick of document.querySelectorAll("[data-shows-password]")) {
  const box = tick.form.elements.password;
  tick.addEventListener("change", () => {
    box.type = tick.checked ? "text" : "password";
  });
}

// These forms make a new sign-in. A second click would drop the reply that holds its cookie.
for (const { form } of document.querySelectorAll("[data-sent-once]")) {
  let sent = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sent < RESEND_AFTER) event.preventDefault();
    else sent = event.timeStamp;
  });
}
