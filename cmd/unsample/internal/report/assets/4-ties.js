/** @typedef {{source: string, target: string, probability: number, reason: string}} Tie */

/**
 * Marks text that a spreadsheet would run as a formula. A plain number is safe.
 * @param {string} text
 * @returns {string}
 */
function asText(text) {
  return /^[=+\-@\t\r]/.test(text) && !/^-\d+$/.test(text) ? `'${text}` : text;
}

/** @param {Element} panel */
function showTies(panel) {
  const { rows } = /** @type {{rows: Tie[]}} */ (dataOf(panel));
  const search = part(panel, ".search", HTMLInputElement);
  const more = part(panel, ".more", HTMLButtonElement);
  const headings = [...panel.querySelectorAll("th button")].filter((heading) => heading instanceof HTMLButtonElement);
  /** @type {keyof Tie} */
  let key = "probability";
  let [direction, limit] = [-1, 15];

  const matching = () => {
    const wanted = search.value.trim().toLowerCase();
    return rows.filter((tie) => [tie.source, tie.target, tie.reason].some((text) => text.toLowerCase().includes(wanted)))
      .sort((a, b) => direction * (key === "probability" ? a[key] - b[key] : compareText(a[key], b[key])));
  };
  const paint = () => {
    const found = matching();
    d3.select(panel).select("tbody").selectAll("tr").data(found.slice(0, limit)).join("tr")
      .selectAll("td").data((tie) => [tie.source, tie.target, tie.probability.toPrecision(2), tie.reason]).join("td").text(String);
    for (const heading of headings) d3.select(heading.parentElement).attr("aria-sort", heading.dataset.key !== key ? null : direction > 0 ? "ascending" : "descending");
    part(panel, "output", HTMLOutputElement).value = `Showing ${Math.min(limit, found.length)} of ${found.length.toLocaleString("en")}.`;
    more.hidden = found.length <= limit;
  };

  for (const heading of headings) {
    heading.addEventListener("click", () => {
      const chosen = /** @type {keyof Tie} */ (heading.dataset.key);
      direction = chosen === key ? -direction : chosen === "probability" ? -1 : 1;
      key = chosen;
      paint();
    });
  }
  search.addEventListener("input", paint);
  more.addEventListener("click", () => {
    limit *= 4;
    paint();
  });
  part(panel, ".save", HTMLButtonElement).addEventListener("click", () => {
    const lines = matching().map((tie) => [asText(tie.source), asText(tie.target), String(tie.probability), asText(tie.reason)]);
    // The byte order mark tells Excel that the file is UTF-8.
    download("likely-ties.csv", "text/csv", `\ufeff${d3.csvFormatRows([["source", "target", "probability", "reason"], ...lines])}\n`);
  });
  paint();
}
