// What the picture of a network and that of one person share.

/** @typedef {{x: number, y: number}} Place */
/** @typedef {{source: number, target: number, probability?: number}} DrawnTie */
/** @typedef {import("d3").Selection<SVGGElement, unknown, null, undefined>} Layer */

/**
 * Colours people by the attribute that the address names, or else by whether they were sampled.
 * @param {People} people
 * @param {number[]} shown
 * @returns {{of: (person: number) => string, keys: Key[]}}
 */
function colouring(people, shown) {
  const { attributes, roles } = people.data;
  const attribute = attributes.find(({ name }) => name === (currentAddress().colour || people.data.colour));
  /** @param {Role} role */
  const plain = (role) => (role.sampled || roles.length === 1 ? palette[0] : grey);
  const present = roles.filter((role) => roles.length > 1 && shown.some((person) => people.role(person) === role));
  /** @type {Key[]} */
  const roleKeys = present.map((role) => ({
    name: role.name, colour: attribute && role.sampled ? "currentColor" : plain(role), mark: role.sampled ? "square" : "dot",
  }));
  if (!attribute) return { of: (person) => plain(people.role(person)), keys: roleKeys };

  const { colourOf, values } = colourScale(attribute);
  const of = (/** @type {number} */ person) => colourOf(attribute.values[person]);
  /** @type {Key[]} */
  const keys = values.map((name) => ({ name, colour: colourOf(name), mark: "dot" }));
  if (shown.some((person) => of(person) === grey)) keys.push({ name: "other or missing", colour: grey, mark: "dot" });
  return { of, keys: [...roleKeys, ...keys] };
}

/**
 * Returns the colour of each value of an attribute, and the values to put in a legend.
 * @param {Attribute} attribute
 * @returns {{colourOf: (value: string) => string, values: string[]}}
 */
function colourScale(attribute) {
  const known = attribute.values.filter((value) => value !== "");
  if (attribute.numeric) {
    const [least = 0, most = 1] = d3.extent(known, Number);
    const scale = d3.scaleSequential([least, most], (t) => d3.interpolateViridis(0.2 + 0.75 * t));
    return { colourOf: (value) => (value ? scale(Number(value)) : grey), values: d3.ticks(least, most, 4).map(String) };
  }
  const colours = palette.slice(0, palette.length / 2).filter((colour) => colour !== predictedColour);
  const values = d3.groupSort(known, (same) => -same.length, String).slice(0, colours.length).sort(compareText);
  return { colourOf: (value) => colours[values.indexOf(value)] ?? grey, values };
}

/**
 * @param {boolean} predicted
 * @returns {Key[]}
 */
function tieKeys(predicted) {
  /** @type {Key[]} */
  const keys = [{ name: "observed tie", colour: grey, mark: "line" }];
  return predicted ? [...keys, { name: "predicted tie", colour: predictedColour, mark: "dash" }] : keys;
}

/**
 * Returns the path of a tie, which ends in an arrowhead just short of its target if it is directed.
 * @param {Place} from
 * @param {Place} to
 * @param {boolean} directed
 */
function tiePath(from, to, directed) {
  const angle = Math.atan2(from.y - to.y, from.x - to.x);
  /** @type {(distance: number, turn: number) => string} */
  const near = (distance, turn) => `${to.x + distance * Math.cos(angle + turn)},${to.y + distance * Math.sin(angle + turn)}`;
  const arrowhead = `${near(7, 0)}M${near(14, 0.2)}L${near(7, 0)}L${near(14, -0.2)}`;
  return `M${from.x},${from.y}L${directed ? arrowhead : near(0, 0)}`;
}

/**
 * @param {Layer} layer
 * @param {People} people
 * @param {DrawnTie[]} ties
 * @param {Place[]} places by person
 */
function drawTies(layer, people, ties, places) {
  return layer.selectAll("path").data(ties).join("path").attr("fill", "none")
    .attr("class", (tie) => (tie.probability === undefined ? "observed" : "predicted"))
    .attr("d", (tie) => tiePath(places[tie.source], places[tie.target], people.data.directed))
    .attr("stroke", (tie) => (tie.probability === undefined ? grey : predictedColour))
    .attr("stroke-dasharray", (tie) => (tie.probability === undefined ? null : "4,2"))
    .attr("stroke-width", (tie) => 1 + 1.5 * (tie.probability ?? 0));
}

/**
 * @param {Layer} layer
 * @param {People} people
 * @param {number[]} shown
 * @param {Place[]} places by person
 * @param {number} scale
 */
function drawPeople(layer, people, shown, places, scale) {
  const [square, circle] = [d3.symbol(d3.symbolSquare, 70)(), d3.symbol(d3.symbolCircle, 45)()];
  return layer.selectAll("path").data(shown).join("path")
    .attr("d", (person) => (people.role(person).sampled ? square : circle))
    .attr("transform", (person) => `translate(${places[person].x},${places[person].y}) scale(${scale})`);
}

/**
 * Returns the person nearest to a pointer, or -1 if none is within a fingertip of it.
 * @param {MouseEvent} event
 * @param {Layer} layer
 * @param {number[]} shown
 * @param {Place[]} places by person
 */
function personAt(event, layer, shown, places) {
  const fingertip = 18 / (layer.node()?.getScreenCTM()?.a ?? 1);
  const [x, y] = d3.pointer(event, layer.node());
  const distance = (/** @type {number} */ person) => Math.hypot(places[person].x - x, places[person].y - y);
  const nearest = d3.least(shown, distance);
  return nearest !== undefined && distance(nearest) <= fingertip ? nearest : -1;
}
