/**
 * Places people by a force-directed layout, in which a predicted tie pulls by its probability.
 * @param {number[]} shown
 * @param {DrawnTie[]} ties
 */
function layOut(shown, ties) {
  const nodes = shown.map((person) => ({ person, x: NaN, y: NaN }));
  const degrees = new Map(shown.map((person) => [person, 0]));
  const degree = (/** @type {number} */ person) => degrees.get(person) ?? 0;
  for (const { source, target, probability = 1 } of ties) {
    for (const end of [source, target]) degrees.set(end, degree(end) + probability);
  }
  const strengths = ties.map(({ source, target, probability = 1 }) =>
    probability / Math.max(1, Math.min(degree(source), degree(target))));
  const links = d3.forceLink(ties.map(({ source, target }) => ({ source, target })))
    .id((_, i) => shown[i]).distance(24).strength((_, i) => strengths[i]);
  d3.forceSimulation(nodes).stop()
    .force("links", links)
    .force("apart", d3.forceManyBody().strength(-45))
    .force("touch", d3.forceCollide(7))
    .force("x", d3.forceX().strength(0.09))
    .force("y", d3.forceY().strength(0.13))
    .alphaDecay(0.045).tick(150);
  return nodes;
}

/** The picture of a group's network. */
class NetworkFigure {
  static mostTies = 4000;

  /**
   * @param {Element} figure
   * @param {People} people
   */
  constructor(figure, people) {
    this.figure = figure;
    this.people = people;
    this.shown = people.data.drawn;
    const isShown = new Set(this.shown);
    /** @type {DrawnTie[]} */
    this.observed = this.shown.flatMap((source) =>
      people.data.ties[source].filter((target) => isShown.has(target)).map((target) => ({ source, target })));
    this.predicted = people.listedTies().filter((tie) => isShown.has(tie.source) && isShown.has(tie.target));
    this.thinned = new Set(d3.shuffler(d3.randomLcg(0))([...this.observed]).slice(0, NetworkFigure.mostTies));
    this.layout = layOut(this.shown, [...this.thinned, ...this.predicted]);
    /** @type {Place[]} */
    this.places = [];
    /** The person whose view is open, and the one under the pointer; -1 is nobody. */
    this.chosen = -1;
    this.pointedAt = -1;
    this.width = 0;

    this.slider = maybe(figure, ".threshold", HTMLInputElement);
    this.svg = d3.select(part(figure, ".canvas", HTMLElement)).append("svg").attr("tabindex", 0)
      .attr("role", "application").attr("aria-label", "The network. Arrow keys move it, and plus and minus zoom.");
    this.view = this.svg.append("g");
    this.tieLayer = this.view.append("g");
    this.nodeLayer = this.view.append("g").attr("class", "nodes");
    this.label = this.view.append("text").attr("class", "label").attr("font-size", 12).attr("font-weight", 600)
      .attr("fill", "currentColor").attr("pointer-events", "none");
    this.zoom = /** @type {import("d3").ZoomBehavior<SVGSVGElement, unknown>} */ (d3.zoom());
    this.connectZoom();
    this.connectControls();
    offerSVG(figure, ["network", people.group]);
    whenSized(figure, (width) => {
      this.width = width;
      this.draw();
    });
  }

  connectZoom() {
    const { svg, zoom, figure } = this;
    // The wheel and one finger still scroll the page.
    svg.call(zoom.scaleExtent([0.5, 12]).clickDistance(4)
      .filter((event) => (event.type === "wheel" ? event.ctrlKey : event.type !== "touchstart" || event.touches.length > 1))
      .on("zoom", (event) => this.view.attr("transform", event.transform)));
    const pan = (/** @type {number} */ x, /** @type {number} */ y) => () => {
      const step = 60 / d3.zoomTransform(/** @type {SVGSVGElement} */ (svg.node())).k;
      zoom.translateBy(svg, x * step, y * step);
    };
    const scale = (/** @type {number} */ factor) => () => {
      zoom.scaleBy(svg, factor);
      this.centreChosen();
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ArrowLeft: pan(1, 0), ArrowRight: pan(-1, 0), ArrowUp: pan(0, 1), ArrowDown: pan(0, -1),
      "+": scale(1.5), "=": scale(1.5), "-": scale(1 / 1.5), 0: () => zoom.transform(svg, d3.zoomIdentity),
    };
    svg.on("keydown", (/** @type {KeyboardEvent} */ event) => {
      const act = keys[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
    part(figure, ".zoom-in", HTMLButtonElement).onclick = scale(1.5);
    part(figure, ".zoom-out", HTMLButtonElement).onclick = scale(1 / 1.5);
  }

  connectControls() {
    const { slider, predicted, people } = this;
    if (slider && predicted.length > 0) {
      const probability = (/** @type {number} */ rank) => predicted[Math.min(predicted.length - 1, rank)].probability;
      const value = probability(Math.floor(this.shown.length / 3));
      Object.assign(slider, { min: probability(Infinity), max: probability(0), value, oninput: () => this.paint() });
    }
    const colour = maybe(this.figure, ".colour", HTMLSelectElement);
    colour?.addEventListener("change", () => go({ colour: colour.value }, "replaceState"));

    const nearest = (/** @type {MouseEvent} */ event) => personAt(event, this.view, this.shown, this.places);
    this.svg.on("pointermove pointerleave", (event) => {
      const person = event.type === "pointermove" ? nearest(event) : -1;
      if (person === this.pointedAt) return;
      this.pointedAt = person;
      this.paint();
    });
    this.svg.on("click", (event) => nearest(event) >= 0 && go(people.address(nearest(event))));
  }

  /**
   * Follows the address.
   * @param {number} person
   */
  choose(person) {
    this.chosen = this.shown.includes(person) ? person : -1;
    const colour = maybe(this.figure, ".colour", HTMLSelectElement);
    if (colour) colour.value = currentAddress().colour || this.people.data.colour;
    if (colour && colour.selectedIndex < 0) colour.selectedIndex = 0;
    this.draw();
    this.centreChosen();
  }

  centreChosen() {
    const place = this.places[this.chosen];
    const zoomed = d3.zoomTransform(/** @type {SVGSVGElement} */ (this.svg.node())).k > 1.01;
    if (place && zoomed) this.zoom.translateTo(this.svg, place.x, place.y);
    else if (place) this.zoom.translateTo(this.svg, this.width / 2, Number(this.svg.attr("height")) / 2);
  }

  draw() {
    const { width, people, shown } = this;
    const colours = colouring(people, shown);
    const key = legend([...tieKeys(this.predicted.length > 0), ...colours.keys], width);
    const height = Math.max(380, Math.min(580, 0.62 * width)) + key.height;
    const extent = (/** @type {"x" | "y"} */ axis) => /** @type {number[]} */ (d3.extent(this.layout, (node) => node[axis]));
    const x = d3.scaleLinear(extent("x"), [16, width - 16]);
    const y = d3.scaleLinear(extent("y"), [key.height + 20, height - 14]);
    for (const node of this.layout) this.places[node.person] = { x: x(node.x), y: y(node.y) };
    this.svg.attr("width", width).attr("height", height).attr("viewBox", [0, 0, width, height]);
    drawPeople(this.nodeLayer, people, shown, this.places, width < 500 ? 0.7 : 1).attr("fill", colours.of);
    key.addTo(this.svg.node());
    this.paint();
  }

  /** Draws the ties, and brings out one person if any is pointed at or chosen. */
  paint() {
    const { people, places, slider } = this;
    const person = this.pointedAt >= 0 ? this.pointedAt : this.chosen;
    const own = (/** @type {DrawnTie} */ tie) => tie.source === person || tie.target === person;
    const predicted = this.predicted.filter((tie) => tie.probability >= (slider?.valueAsNumber ?? 0) - 1e-9);
    const ties = [...this.observed.filter((tie) => this.thinned.has(tie) || own(tie)), ...predicted];
    const near = new Set([person, ...ties.filter(own).flatMap((tie) => [tie.source, tie.target])]);
    const faint = 0.4 * Math.min(1, Math.sqrt(800 / ties.length)); // many ties would merge into a blot
    drawTies(this.tieLayer, people, ties, places)
      .attr("stroke-opacity", (tie) => (person < 0 ? (tie.probability ? 0.9 : faint) : own(tie) ? 0.9 : faint / 6));
    this.nodeLayer.selectAll("path").data(this.shown)
      .attr("opacity", (other) => (person < 0 || near.has(other) ? 1 : 0.15))
      .attr("stroke", (other) => (other === person ? "currentColor" : null));
    const { x, y } = places[person] ?? { x: 0, y: 0 };
    this.label.attr("x", x).attr("y", y - 9).attr("text-anchor", x > this.width / 2 ? "end" : "start")
      .text(person < 0 ? "" : people.label(person));
    this.svg.style("cursor", this.pointedAt < 0 ? "grab" : "pointer");

    const counts = [counted(this.shown.length, "person", "people"), counted(this.observed.length, "observed tie")];
    if (this.thinned.size < this.observed.length) counts[1] = `a random ${formatNumber(this.thinned.size)} of ${counts[1]}`;
    if (slider) {
      counts.push(counted(predicted.length, "predicted tie"));
      part(this.figure, "output", HTMLOutputElement).value = formatProbability(slider.valueAsNumber);
    }
    part(this.figure, "figcaption", HTMLElement).textContent = `${counts.join(", ")}.`;
  }
}
