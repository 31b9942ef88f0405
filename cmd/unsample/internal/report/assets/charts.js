/** @typedef {{label: string, log: boolean, percent: boolean}} Axis */
/** @typedef {{name: string, points: number[][] | null, dots: boolean, muted: boolean}} Series */
/** @typedef {{name: string, value: number}} Bar */
/**
 * @typedef {object} Chart
 * @property {string} name
 * @property {string} title
 * @property {Axis} x
 * @property {Axis} y
 * @property {boolean} diagonal
 * @property {Series[] | null} series
 * @property {Bar[] | null} bars
 */

const chartStyle = { fontSize: "12px" };

/**
 * @param {Axis} axis
 * @returns {(value: number) => string}
 */
function formatOf(axis) {
  return new Intl.NumberFormat("en", { style: axis.percent ? "percent" : "decimal", maximumSignificantDigits: 4 }).format;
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
  const powers = d3.range(Math.floor(Math.log10(least)), Math.log10(most) + 1);
  const ticks = d3.cross(powers, steps, (power, step) => step * 10 ** power).filter((t) => t >= least && t <= most);
  return { ...common, type: "log", clamp: true, domain: [least, most], ticks };
}

/**
 * @param {Chart} chart
 * @param {Bar[]} bars
 * @param {number} width
 */
function plotBars(chart, bars, width) {
  const names = bars.map((bar) => shorten(bar.name, width < 420 ? 22 : 30));
  const values = bars.map((bar) => bar.value);
  const rows = d3.range(bars.length);
  const labels = values.map((value) => formatOf(chart.x)(+value.toPrecision(2)));
  return Plot.plot({
    width, height: 60 + 28 * bars.length, style: chartStyle,
    marginLeft: 14 + 7 * Math.max(...names.map((name) => name.length)), marginRight: 50, marginBottom: 40,
    x: { ...scaleOf(chart.x, values), grid: true, ticks: 3, labelAnchor: "center" },
    y: { domain: rows, tickFormat: (/** @type {number} */ row) => names[row], label: null, tickSize: 0 },
    marks: [
      Plot.barX(rows, { x: values, y: rows, fill: palette[0] }),
      Plot.text(rows, { x: values, y: rows, text: labels, textAnchor: "start", dx: 4 }),
    ],
  });
}

/**
 * Gives each series its colour, and drops the points that have no value.
 * @param {Series[]} all
 */
function styled(all) {
  let next = 0;
  return all.map((series) => ({
    ...series,
    points: (series.points ?? []).filter((point) => point[1] !== null),
    dashed: series.muted || next >= palette.length / 2,
    colour: series.muted ? grey : palette[next++ % palette.length],
  }));
}

/**
 * Draws a series. Intervals are bars where it has dots, and otherwise a band.
 * @param {ReturnType<typeof styled>[0]} series
 */
function marksOf({ points, colour, dashed, dots }) {
  const bounded = points.filter((point) => point.length > 2);
  const bounds = { x: "0", y1: "2", y2: "3" };
  return [
    dots ? Plot.ruleX(bounded, { ...bounds, stroke: colour })
      : Plot.areaY(bounded, { ...bounds, fill: colour, fillOpacity: 0.22 }),
    Plot.line(points, { x: "0", y: "1", stroke: colour, strokeWidth: 2, strokeDasharray: dashed ? "5,3" : undefined }),
    dots ? Plot.dot(points, { x: "0", y: "1", fill: colour, r: 2.5 }) : null,
  ];
}

/**
 * @param {Chart} chart
 * @param {number} width
 */
function plotSeries(chart, width) {
  const series = styled(chart.series ?? []);
  /** @type {Key[]} */
  const keys = series.map(({ name, colour, dashed }) => ({ name, colour, mark: dashed ? "dash" : "line" }));
  const key = legend(series.length > 1 ? keys : [], width);
  const [formatX, formatY] = [formatOf(chart.x), formatOf(chart.y)];
  const points = series.flatMap(({ name, points }) =>
    points.map(([x, y, , high]) => ({ x, y, high: high ?? y, tip: `${name}: ${formatY(y)} at ${formatX(x)}` })));
  const [xs, ys] = [points.map((point) => point.x), points.flatMap((point) => [point.y, point.high])];
  const corner = d3.max([...xs, ...ys]) ?? 1;
  const y = scaleOf(chart.y, chart.diagonal ? [corner] : ys);
  const marginLeft = chart.y.log ? 66 : 46;
  const svg = Plot.plot({
    width, height: 270 + key.height, marginTop: 28 + key.height, marginLeft, marginBottom: 40, style: chartStyle,
    x: { ...scaleOf(chart.x, chart.diagonal ? [corner] : xs), labelAnchor: "center" },
    y: { ...y, axis: null },
    marks: [
      Plot.gridY({ ticks: y.ticks }),
      Plot.axisY({ ticks: y.ticks, tickFormat: formatY, label: null }),
      Plot.text([chart.y.label], { frameAnchor: "top-left", dy: -22, dx: 8 - marginLeft }),
      chart.diagonal ? Plot.line([[0, 0], [corner, corner]], { stroke: grey, strokeDasharray: "2,4" }) : null,
      series.flatMap(marksOf),
      Plot.tip(points, Plot.pointer({ x: "x", y: "y", title: "tip" })),
    ],
  });
  key.addTo(svg);
  return svg;
}

/**
 * @param {Element} figure
 * @param {string} group
 */
function showChart(figure, group) {
  const chart = /** @type {Chart} */ (JSON.parse(part(figure, "script", HTMLScriptElement).text));
  offerSVG(figure, [chart.name, group]);
  whenSized(figure, (width) => {
    const svg = chart.bars ? plotBars(chart, chart.bars, width) : plotSeries(chart, width);
    d3.select(svg).attr("role", "img").attr("aria-label", chart.title);
    part(figure, ".canvas", HTMLElement).replaceChildren(svg);
  });
}
