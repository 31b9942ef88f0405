/** @typedef {{label: string, log: boolean, percent: boolean}} Axis */
/** @typedef {{name: string, points: number[][] | null, dots: boolean, muted: boolean}} Series */
/** @typedef {{name: string, value: number}} Bar */
/** @typedef {{name: string, title: string, x: Axis, y: Axis, diagonal: boolean, series: Series[] | null, bars: Bar[] | null}} Chart */

/**
 * @param {Axis} axis
 * @returns {(value: number) => string}
 */
function formatOf(axis) {
  return axis.percent ? (value) => `${+(100 * value).toPrecision(3)}%` : d3.format(",.4~r");
}

/**
 * @param {Axis} axis
 * @param {number[]} values those that must fit
 * @returns {import("@observablehq/plot").ScaleOptions}
 */
function scaleOf(axis, values) {
  const common = { label: axis.label, labelArrow: false, labelOffset: 34, tickFormat: formatOf(axis) };
  const most = axis.log && axis.percent ? 1 : d3.max(values) || 1;
  if (!axis.log) return { ...common, domain: [0, most], nice: true, ticks: 5 };
  const least = Math.min(d3.min(values) || 1, most / 2);
  const steps = most / least > 300 ? [1] : most / least > 40 ? [1, 3] : [1, 2, 5];
  const ticks = d3.cross(d3.range(Math.floor(Math.log10(least)), Math.log10(most) + 1), steps, (power, step) => step * 10 ** power);
  return { ...common, type: "log", clamp: true, domain: [least, most], ticks: ticks.filter((t) => t >= least && t <= most) };
}

/**
 * @param {Chart} chart
 * @param {Bar[]} bars
 * @param {number} width
 */
function plotBars(chart, bars, width) {
  /** @param {string} name */
  const short = (name) => (name.length > 20 ? `${name.slice(0, 19)}…` : name);
  return Plot.plot({
    width, height: 60 + 28 * bars.length, marginLeft: 14 + 7 * Math.max(...bars.map((b) => short(b.name).length)), marginRight: 50, marginBottom: 40, style: { fontSize: "12px" },
    x: { ...scaleOf(chart.x, bars.map((b) => b.value)), grid: true, ticks: 4, labelAnchor: "center" },
    y: { domain: bars.map((_, i) => i), tickFormat: (/** @type {number} */ i) => short(bars[i].name), label: null, tickSize: 0 },
    marks: [
      Plot.barX(bars, { x: "value", y: (_, i) => i, fill: palette[0] }),
      Plot.text(bars, { x: "value", y: (_, i) => i, text: (/** @type {Bar} */ b) => formatOf(chart.x)(+b.value.toPrecision(2)), textAnchor: "start", dx: 4 }),
    ],
  });
}

/**
 * @param {Chart} chart
 * @param {number} width
 */
function plotSeries(chart, width) {
  let next = 0;
  const series = (chart.series ?? []).map((s) => ({ ...s, points: (s.points ?? []).filter((p) => p[1] !== null), colour: s.muted ? grey : palette[next++ % palette.length] }));
  const keys = legend(series.length > 1 ? series.map((s) => ({ name: s.name, colour: s.colour, mark: s.muted ? "dash" : "line" })) : [], width);
  const all = series.flatMap((s) => s.points.map((p) => ({ x: p[0], y: p[1], high: p[3] ?? p[1], name: s.name })));
  const [xs, ys] = [all.map((p) => p.x), all.map((p) => p.high).concat(all.map((p) => p.y))];
  const corner = d3.max([...xs, ...ys]) ?? 1;
  const svg = Plot.plot({
    width, height: 270 + keys.height, marginTop: 28 + keys.height, marginLeft: chart.y.log ? 62 : 46, marginBottom: 40, style: { fontSize: "12px" },
    x: { ...scaleOf(chart.x, chart.diagonal ? [corner] : xs), labelAnchor: "center" },
    y: { ...scaleOf(chart.y, chart.diagonal ? [corner] : ys), axis: null },
    marks: [
      Plot.gridY({ ticks: scaleOf(chart.y, ys).ticks }),
      Plot.axisY({ ticks: scaleOf(chart.y, ys).ticks, tickFormat: formatOf(chart.y), label: null }),
      Plot.text([chart.y.label], { frameAnchor: "top-left", dy: -22, dx: chart.y.log ? -54 : -38 }),
      chart.diagonal ? Plot.line([[0, 0], [corner, corner]], { stroke: grey, strokeDasharray: "2,4" }) : null,
      series.flatMap((s) => [
        Plot.areaY(s.points.filter((p) => p.length > 2), { x: "0", y1: "2", y2: "3", fill: s.colour, fillOpacity: 0.22 }),
        Plot.line(s.points, { x: "0", y: "1", stroke: s.colour, strokeWidth: 2, strokeDasharray: s.muted ? "5,3" : undefined }),
        s.dots ? Plot.dot(s.points, { x: "0", y: "1", fill: s.colour, r: 2.5 }) : null,
      ]),
      Plot.tip(all, Plot.pointer({ x: "x", y: "y", title: (/** @type {typeof all[0]} */ p) => `${p.name}: ${formatOf(chart.y)(p.y)} at ${formatOf(chart.x)(p.x)}` })),
    ],
  });
  if (svg instanceof SVGSVGElement) keys.addTo(svg);
  return svg;
}

/** @param {Element} figure */
function showChart(figure) {
  const chart = /** @type {Chart} */ (dataOf(figure));
  const canvas = part(figure, ".canvas", HTMLElement);
  offerSVG(figure, chart.name);
  whenSized(canvas, (width) => {
    const svg = chart.bars ? plotBars(chart, chart.bars, width) : plotSeries(chart, width);
    d3.select(svg).attr("role", "img").attr("aria-label", chart.title);
    canvas.replaceChildren(svg);
  });
}
