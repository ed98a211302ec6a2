"use strict";

// The page reads without this script. It listens on the document, since the
// body may still be arriving.

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("button.copy")) return;
  const markdown = target.nextElementSibling;
  const label = (target.dataset.label ??= target.textContent);
  try {
    await navigator.clipboard.writeText(markdown.value);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = label), 2000);
  } catch {
    // Over plain HTTP there is no clipboard to write to.
    markdown.hidden = false;
    markdown.focus();
    markdown.select();
  }
});

function hideTips() {
  for (const tip of document.querySelectorAll(".tip:not([hidden])")) tip.hidden = true;
}

function showTip({ target }) {
  hideTips();
  const bar = target.closest?.("[data-tip]");
  if (!bar) return;
  const timeline = bar.closest(".timeline");
  const tip = timeline.querySelector(".tip");
  tip.textContent = bar.dataset.tip;
  tip.hidden = false;
  const at = bar.getBoundingClientRect();
  const frame = timeline.getBoundingClientRect();
  tip.style.top = `${at.top - frame.top - 4}px`;
  tip.style.left = `${Math.min(at.left - frame.left, frame.width - tip.offsetWidth)}px`;
}

document.addEventListener("pointerover", showTip);
document.addEventListener("focusin", showTip);
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideTips());
