// Tells the learning system that its registration window can be closed.

const button = document.getElementById("close");
const system = window.opener ?? window.parent;

if (button) {
  button.hidden = system === window;
  button.addEventListener("click", () => {
    for (const origin of button.dataset.origins.split(" ")) {
      system.postMessage({ subject: "org.imsglobal.lti.close" }, origin);
    }
  });
}
