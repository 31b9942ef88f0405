const tieColumns = ["source", "target", "probability", "reason"];

/**
 * @param {People} people
 * @param {LikelyTie} tie
 */
function tieRow(people, { source, target, probability, reason }) {
  return tableRow([people.link(source), people.link(target), formatProbability(probability), reason]);
}

/**
 * Shows the table of a group's likeliest ties.
 * @param {Element} panel
 * @param {People} people
 */
function showTies(panel, people) {
  const { ids } = people.data;
  /** @type {Record<string, (a: LikelyTie, b: LikelyTie) => number>} */
  const orders = {
    source: (a, b) => compareText(ids[a.source], ids[b.source]),
    target: (a, b) => compareText(ids[a.target], ids[b.target]),
    probability: (a, b) => a.probability - b.probability,
    reason: (a, b) => compareText(a.reason, b.reason),
  };
  const filter = part(panel, ".filter", HTMLInputElement);
  const more = part(panel, ".more", HTMLButtonElement);
  const body = part(panel, "tbody", HTMLTableSectionElement);
  const headings = [...panel.querySelectorAll("th")];
  let [column, direction, limit] = ["probability", -1, 15];

  const matching = () => people.listedTies()
    .filter((tie) => folded(tie.reason).includes(folded(filter.value)))
    .sort((a, b) => direction * orders[column](a, b));
  const paint = () => {
    const found = matching();
    body.replaceChildren(...found.slice(0, limit).map((tie) => tieRow(people, tie)));
    headings.forEach((heading, i) => {
      heading.ariaSort = tieColumns[i] !== column ? null : direction > 0 ? "ascending" : "descending";
    });
    part(panel, "output", HTMLOutputElement).value =
      `Showing ${formatNumber(body.rows.length)} of ${formatNumber(found.length)}.`;
    more.hidden = found.length <= limit;
  };

  headings.forEach((heading, i) => {
    heading.onclick = () => {
      direction = tieColumns[i] === column ? -direction : tieColumns[i] === "probability" ? -1 : 1;
      column = tieColumns[i];
      paint();
    };
  });
  filter.oninput = paint;
  more.onclick = () => {
    const firstNew = limit;
    limit *= 4;
    paint();
    // The button may be gone, and the reader goes on from the first new row.
    part(body.rows[firstNew], "a", HTMLAnchorElement).focus();
  };
  offerSheets(panel, people, ["likely-ties"], () =>
    [{ name: "likely ties", columns: tieColumns, rows: matching().map((tie) => people.cells(tie)) }]);
  paint();
}
