/** @typedef {{name: string, numeric: boolean, values: string[]}} Attribute */
/** @typedef {{ids: string[], sampled: boolean[] | null, observed: number[][], predicted: number[][], attributes: Attribute[]}} Network */
/** @typedef {import("d3").SimulationNodeDatum & {x: number, y: number}} Place */

/**
 * Places the nodes by a force-directed layout, in which a predicted tie pulls by its probability.
 * @param {Network} network
 * @returns {Place[]}
 */
function layOut(network) {
  const places = /** @type {Place[]} */ (network.ids.map(() => ({})));
  const links = [...network.observed, ...network.predicted].map(([source, target, chance]) => ({ source, target, chance: chance ?? 1 }));
  const ties = places.map(() => 0);
  for (const link of links) for (const end of [link.source, link.target]) ties[end] += link.chance;
  const strengths = links.map((link) => link.chance / Math.max(1, Math.min(ties[link.source], ties[link.target])));
  d3.forceSimulation(places).stop()
    .force("links", d3.forceLink(links).distance(24).strength((_, i) => strengths[i]))
    .force("apart", d3.forceManyBody().strength(-45))
    .force("touch", d3.forceCollide(7))
    .force("x", d3.forceX().strength(0.09))
    .force("y", d3.forceY().strength(0.13))
    .alphaDecay(0.035).tick(200);
  return places;
}

/**
 * @param {Attribute | undefined} attribute
 * @returns {{of: (node: number) => string | undefined, keys: Key[]}}
 */
function colouring(attribute) {
  if (!attribute) return { of: () => undefined, keys: [] };
  const known = attribute.values.filter((value) => value !== "");
  /** @type {Key[]} */
  let keys;
  /** @type {(value: string) => string | undefined} */
  let colourOf;
  if (attribute.numeric) {
    const [least = 0, most = 1] = d3.extent(known, Number);
    const scale = d3.scaleSequential([least, most], (t) => d3.interpolateViridis(0.2 + 0.75 * t));
    keys = d3.ticks(least, most, 4).map((value) => ({ name: String(value), colour: scale(value), mark: "dot" }));
    colourOf = (value) => scale(Number(value));
  } else {
    const choice = palette.filter((_, i) => i !== 1); // that one marks predicted ties
    const commonest = d3.groupSort(known, (same) => -same.length, (value) => value).slice(0, choice.length).sort(compareText);
    keys = commonest.map((name, i) => ({ name, colour: choice[i], mark: "dot" }));
    colourOf = (value) => choice[commonest.indexOf(value)];
  }
  const colours = attribute.values.map((value) => (value === "" ? undefined : colourOf(value)) ?? grey);
  if (colours.includes(grey)) keys.push({ name: "other or missing", colour: grey, mark: "dot" });
  return { of: (node) => colours[node], keys };
}

const compareText = new Intl.Collator("en", { numeric: true }).compare;

/** @param {Element} figure */
function showNetwork(figure) {
  const network = /** @type {Network} */ (dataOf(figure));
  const canvas = part(figure, ".canvas", HTMLElement);
  const search = part(figure, ".search", HTMLInputElement);
  const slider = maybe(figure, ".threshold", HTMLInputElement);
  const colour = maybe(figure, ".colour", HTMLSelectElement);
  const places = layOut(network);
  const nodes = d3.range(places.length);
  /** @param {number} node */
  const isEgo = (node) => network.sampled?.[node] ?? false;

  const svg = d3.select(canvas).append("svg").attr("role", "img").attr("aria-label", "The network");
  const view = svg.append("g");
  const observed = view.append("g").attr("class", "observed").attr("stroke", grey).selectAll("line").data(network.observed).join("line");
  const predicted = view.append("g").attr("class", "predicted").attr("stroke", palette[1]).attr("stroke-dasharray", "4,2").selectAll("line").data(network.predicted).join("line").attr("stroke-width", (tie) => 1 + 1.5 * tie[2]);
  const marks = view.append("g").attr("class", "nodes").selectAll("path").data(nodes).join("path").attr("d", (v) => d3.symbol(isEgo(v) ? d3.symbolSquare : d3.symbolCircle, isEgo(v) ? 70 : 45)());
  marks.append("title").text((v) => [network.ids[v], ...network.attributes.map((a) => `${a.name}: ${a.values[v] || "missing"}`)].join("\n"));
  const labels = view.append("g").attr("class", "labels").attr("font-size", 12).attr("font-weight", 600).attr("fill", "currentColor").attr("pointer-events", "none");

  // The wheel and one finger still scroll the page.
  const zoom = /** @type {import("d3").ZoomBehavior<SVGSVGElement, unknown>} */ (d3.zoom()).scaleExtent([0.5, 12])
    .filter((event) => (event.type === "wheel" ? event.ctrlKey : event.type !== "touchstart" || event.touches.length > 1))
    .on("zoom", (event) => view.attr("transform", event.transform));
  svg.call(zoom);
  part(figure, ".zoom-in", HTMLButtonElement).addEventListener("click", () => zoom.scaleBy(svg, 1.5));
  part(figure, ".zoom-out", HTMLButtonElement).addEventListener("click", () => zoom.scaleBy(svg, 1 / 1.5));

  let pointedAt = -1;
  let [width, top] = [0, 0];
  let at = places;

  /** @param {number} room the height of the legend */
  const position = (room) => {
    const height = Math.max(380, Math.min(580, 0.62 * width)) + (top = room);
    const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => d3.scaleLinear(
      /** @type {number[]} */ (d3.extent(places, (p) => p[axis])), axis === "x" ? [16, width - 16] : [top + 14, height - 14]));
    at = places.map((p) => ({ x: x(p.x), y: y(p.y) }));
    svg.attr("width", width).attr("height", height).attr("viewBox", [0, 0, width, height]);
    for (const lines of [observed, predicted]) lines.attr("x1", (t) => at[t[0]].x).attr("y1", (t) => at[t[0]].y).attr("x2", (t) => at[t[1]].x).attr("y2", (t) => at[t[1]].y);
    marks.attr("transform", (v) => `translate(${at[v].x},${at[v].y}) scale(${width < 500 ? 0.7 : 1})`);
  };

  const paint = (resized = false) => {
    const colours = colouring(network.attributes[Number(colour?.value ?? -1)]);
    /** @type {Key[]} */
    const keys = network.sampled ? [{ name: "sampled", colour: colours.keys.length ? "currentColor" : palette[0], mark: "square" }, { name: "not sampled", colour: grey, mark: "dot" }] : [];
    keys.push({ name: "observed tie", colour: grey, mark: "line" });
    if (slider) keys.push({ name: "predicted tie", colour: palette[1], mark: "dash" });
    const key = legend([...keys, ...colours.keys], width);
    if (resized || key.height !== top) position(key.height);
    key.addTo(/** @type {SVGSVGElement} */ (svg.node()));

    const least = (slider?.valueAsNumber ?? 0) - 1e-9;
    const shown = network.predicted.filter((tie) => tie[2] >= least);
    const wanted = search.value.trim().toLowerCase();
    const found = wanted ? nodes.filter((v) => network.ids[v].toLowerCase().includes(wanted)) : [];
    const chosen = new Set(pointedAt >= 0 ? [pointedAt] : found);
    /** @param {number[]} tie */
    const stands = (tie) => chosen.size === 0 || chosen.has(tie[0]) || chosen.has(tie[1]);
    const near = new Set([...chosen, ...[...network.observed, ...shown].filter(stands).flatMap((tie) => tie.slice(0, 2))]);
    observed.attr("stroke-opacity", (tie) => (!stands(tie) ? 0.06 : chosen.size ? 0.9 : 0.4));
    predicted.attr("display", (tie) => (tie[2] >= least ? null : "none")).attr("stroke-opacity", (tie) => (stands(tie) ? 0.9 : 0.08));
    marks.attr("fill", (v) => colours.of(v) ?? (isEgo(v) || !network.sampled ? palette[0] : grey)).attr("opacity", (v) => (chosen.size === 0 || near.has(v) ? 1 : 0.15))
      .attr("stroke", (v) => (chosen.has(v) || (isEgo(v) && colours.keys.length) ? "currentColor" : null));
    labels.selectAll("text").data([...chosen].slice(0, 20)).join("text").attr("y", (v) => at[v].y - 9).attr("x", (v) => at[v].x)
      .attr("text-anchor", (v) => (at[v].x > width / 2 ? "end" : "start")).text((v) => network.ids[v]);

    if (slider) part(figure, "output", HTMLOutputElement).value = slider.valueAsNumber.toPrecision(2);
    part(figure, "figcaption", HTMLElement).textContent = `${nodes.length} people, ${network.observed.length} observed ties` +
      (slider ? `, ${shown.length} predicted ties.` : ".") + (wanted ? ` The search finds ${found.length}.` : "");
  };

  if (slider) {
    const chances = network.predicted.map((tie) => tie[2]);
    Object.assign(slider, { min: chances[chances.length - 1], max: chances[0], value: chances[Math.min(chances.length - 1, Math.floor(nodes.length / 3))] });
  }
  /** @param {number} node */
  const pointAt = (node) => {
    pointedAt = node;
    paint();
  };
  marks.on("pointerenter", (_, v) => pointAt(v)).on("pointerleave", () => pointAt(-1));
  for (const control of [slider, colour, search]) control?.addEventListener("input", () => paint());
  colour?.addEventListener("change", () => paint());
  offerSVG(figure, "network");
  whenSized(canvas, (available) => {
    width = available;
    paint(true);
  });
}
