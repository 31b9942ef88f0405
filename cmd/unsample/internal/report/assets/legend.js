/** @typedef {{name: string, colour: string, mark: keyof typeof legendMarks}} Key */

const legendMarks = {
  line: "M0,0h16",
  dash: "M0,0h6m4,0h6",
  dot: "M4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0",
  square: "M4,-4h8v8h-8z",
};

/**
 * Lays out a legend in rows. It goes inside the drawing, so that a download has it too.
 * @param {Key[]} keys
 * @param {number} width
 * @returns {{height: number, addTo: (svg: Element | null) => void}}
 */
function legend(keys, width) {
  let [x, y] = [8, 14];
  const placed = keys.map((key) => {
    const name = shorten(key.name, 40);
    const size = 38 + 6.8 * name.length;
    if (x > 8 && x + size > width) [x, y] = [8, y + 18];
    x += size;
    return { ...key, name, at: `translate(${x - size},${y})` };
  });
  return {
    height: keys.length > 0 ? y + 10 : 0,
    addTo(svg) {
      d3.select(svg).select(".legend").remove();
      const entries = d3.select(svg).append("g").attr("class", "legend")
        .selectAll("g").data(placed).join("g").attr("transform", (key) => key.at);
      entries.append("path").attr("d", (key) => legendMarks[key.mark])
        .attr("stroke", (key) => key.colour).attr("fill", (key) => key.colour).attr("stroke-width", 2);
      entries.append("text").attr("x", 21).attr("dy", "0.35em").attr("text-anchor", "start")
        .attr("font-size", 12).attr("fill", "currentColor").text((key) => key.name);
    },
  };
}
