// Shows each group's name in the exams' lists of groups, as it is typed.

function showNames() {
  for (const name of document.querySelectorAll("input[data-group]")) {
    for (const option of document.querySelectorAll(`.weighed option[value="${name.dataset.group}"]`)) {
      option.textContent = name.value.trim() || name.placeholder;
    }
  }
}

document.addEventListener("input", showNames);
showNames();
