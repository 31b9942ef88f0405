/** @param {Element} quote */
function showQuote(quote) {
  const button = part(quote, ".copy", HTMLButtonElement);
  const text = part(quote, "blockquote", HTMLElement);
  button.addEventListener("click", () => {
    getSelection()?.selectAllChildren(text);
    navigator.clipboard.writeText(text.textContent ?? "").then(() => (button.textContent = "Copied"), () => (button.textContent = "Selected: press Ctrl+C"));
  });
}

/** @type {WeakSet<Element>} */
const shownPanels = new WeakSet();

/**
 * Shows one group's panels and those common to all. Each is drawn when it is first shown.
 * @param {string} group
 */
function showGroup(group) {
  for (const picker of document.querySelectorAll("select")) {
    if (picker.matches(".group")) picker.value = group;
  }
  for (const panel of document.querySelectorAll("div")) {
    if (!panel.matches(".panel")) continue;
    panel.hidden = (panel.dataset.group ?? group) !== group;
    if (panel.hidden || shownPanels.has(panel)) continue;
    shownPanels.add(panel);
    for (const [selector, show] of Object.entries({ ".chart": showChart, ".network": showNetwork, ".ties": showTies, ".quote": showQuote })) {
      panel.querySelectorAll(selector).forEach(show);
    }
  }
  dispatchEvent(new Event("resize")); // a panel may have been hidden while the window changed
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.matches(".group")) showGroup(target.value);
});
showGroup("1");
