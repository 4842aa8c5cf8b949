"use strict";

// Scrolls the pane alone, where scrollIntoView would move the page too.
function reveal(line) {
  const pane = line?.closest(".pane");
  if (pane) pane.scrollTop = line.offsetTop - pane.clientHeight / 3;
}

// A line of source, an instruction and a finding's link all name a source line, and mark all that belongs to it.
document.addEventListener("click", (event) => {
  const clicked = event.target.closest("[data-line]");
  if (!clicked) return;
  const { line, listing } = clicked.dataset;
  if (listing) {
    event.preventDefault();
    for (const each of document.querySelectorAll("details")) each.open = each.id === listing;
    document.getElementById("code").scrollIntoView();
  }
  for (const each of document.querySelectorAll(".line")) each.classList.toggle("marked", each.dataset.line === line);
  if (clicked.id !== line) reveal(document.getElementById(line));
  if (!clicked.closest("details")) reveal(document.querySelector("details[open] .marked"));
});
