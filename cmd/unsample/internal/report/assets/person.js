/** The view of one person: their measures, and their observed and likely ties. */
class PersonView {
  /**
   * @param {People} people
   * @param {number} person
   */
  constructor(people, person) {
    const { ids, directed } = people.data;
    const byID = (/** @type {number[]} */ some) => [...some].sort((a, b) => compareText(ids[a], ids[b]));
    const { named, namedBy } = people.contacts(person);
    this.people = people;
    this.person = person;
    this.named = byID(directed ? named : [...named, ...namedBy]);
    this.namedBy = byID(directed ? namedBy : []);
    /** @type {DrawnTie[]} */
    this.observed = [
      ...this.named.map((target) => ({ source: person, target })),
      ...this.namedBy.map((source) => ({ source, target: person })),
    ];
    this.likely = people.likelyTiesOf(person)
      .map((tie) => (directed || tie.source === person ? tie : { ...tie, source: tie.target, target: tie.source }));
  }

  /** @param {Element} section a copy of the page's template */
  fill(section) {
    const { people, person, likely } = this;
    const { ids, attributes, complete, limit, directed } = people.data;
    const at = (/** @type {string} */ selector) => part(section, selector, HTMLElement);
    at("h2").textContent = people.label(person) + (people.group ? `, in ${groupTitle(people.group)}` : "");
    at(".role").textContent = complete === null || complete.includes(person) ? `${people.role(person).about} ${limit}`
      : `Only some of this person's observed ties are in the page. ${limit}`;
    at(".attributes").textContent = attributes.filter(({ values }) => values[person])
      .map(({ name, values }) => `${name}: ${values[person]}`).join(" · ");

    const measures = this.measures();
    at(".measures").hidden = measures.length === 0;
    at(".measures tbody").append(...measures.map(measureRow));
    at(".contacts").append(...(directed
      ? [...this.list("Observed ties to others", this.named), ...this.list("Observed ties from others", this.namedBy)]
      : this.list("Observed ties", this.named)));
    at(".likely").hidden = likely.length === 0;
    at(".likely tbody").append(...likely.map((tie) => tieRow(people, tie)));

    offerSheets(section, people, ["person", ids[person]], () => this.sheets());
    offerSVG(section, ["person", ids[person], people.group]);
    whenSized(section, (width) => at(".canvas").replaceChildren(this.picture(width)));
  }

  measures() {
    const { person } = this;
    return this.people.data.measures.map(({ name, title, values, lows, highs }) =>
      ({ name, title, value: values[person], low: lows[person], high: highs[person] }));
  }

  /**
   * @param {string} title
   * @param {number[]} contacts
   */
  list(title, contacts) {
    return [
      make("h3", {}, [`${title}: ${formatNumber(contacts.length)}`]),
      make("ul", {}, contacts.map((contact) => make("li", {}, [this.people.link(contact)]))),
    ];
  }

  /** @returns {Sheet[]} */
  sheets() {
    const { people } = this;
    const { ids } = people.data;
    const observed = this.observed.map(({ source, target }) => [ids[source], ids[target], 1, "observed"]);
    const measures = this.measures().map(({ name, value, low, high }) => [ids[this.person], name, value, low, high]);
    return [
      { name: "ties", columns: tieColumns, rows: [...observed, ...this.likely.map((tie) => people.cells(tie))] },
      { name: "measures", columns: ["id", "measure", "estimate", "low", "high"], rows: measures },
    ];
  }

  /**
   * Draws the person amid their contacts: named, in a ring, or in a spiral if a ring has no room.
   * @param {number} width
   */
  picture(width) {
    const { people, person } = this;
    const ties = [...this.likely, ...this.observed];
    const contacts = [...new Set(ties.map((tie) => (tie.source === person ? tie.target : tie.source)))];
    const shown = [person, ...contacts];
    const colours = colouring(people, shown);
    const key = legend([...tieKeys(this.likely.length > 0), ...colours.keys], width);
    const size = Math.min(width, 440);
    const names = contacts.map((contact) => shorten(people.data.ids[contact], 12));
    const ring = size / 2 - 16 - 6.5 * (d3.max(names, (name) => name.length) ?? 0);
    const inRing = 11 * contacts.length < 2 * Math.PI * ring;
    const goldenAngle = Math.PI * (3 - Math.sqrt(5));
    const angleOf = (/** @type {number} */ i) => (inRing ? (2 * Math.PI * i) / contacts.length : goldenAngle * i);

    /** @type {Place[]} */
    const places = [];
    places[person] = { x: width / 2, y: key.height + size / 2 };
    contacts.forEach((contact, i) => {
      const radius = inRing ? ring : (size / 2 - 8) * Math.sqrt(1 - (0.95 * i) / contacts.length);
      const [x, y] = d3.pointRadial(angleOf(i), radius);
      places[contact] = { x: places[person].x + x, y: places[person].y + y };
    });

    const element = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const height = size + key.height;
    const svg = d3.select(element).attr("width", width).attr("height", height).attr("viewBox", [0, 0, width, height])
      .attr("role", "img").attr("aria-label", `The ties of ${people.label(person)}`);
    drawTies(svg.append("g"), people, ties, places).attr("stroke-opacity", (tie) => (inRing || tie.probability ? 0.8 : 0.2));
    const layer = svg.append("g").attr("class", "nodes");
    drawPeople(layer, people, shown, places, contacts.length > 400 ? 0.6 : 1.2).attr("fill", colours.of)
      .attr("stroke", (other) => (other === person ? "currentColor" : null))
      .append("title").text((other) => people.label(other));
    const onLeft = (/** @type {number} */ i) => angleOf(i) > Math.PI;
    const turn = (/** @type {number} */ i) => (angleOf(i) * 180) / Math.PI + (onLeft(i) ? 90 : -90);
    svg.append("g").attr("font-size", 11).attr("fill", "currentColor")
      .selectAll("text").data(inRing ? contacts : []).join("text").text((_, i) => names[i]).attr("dy", "0.35em")
      .attr("x", (_, i) => (onLeft(i) ? -10 : 10)).attr("text-anchor", (_, i) => (onLeft(i) ? "end" : "start"))
      .attr("transform", (contact, i) => `translate(${places[contact].x},${places[contact].y}) rotate(${turn(i)})`);
    svg.on("click", (event) => {
      const contact = personAt(event, layer, contacts, places);
      if (contact >= 0) go(people.address(contact));
    });
    key.addTo(element);
    return element;
  }
}

/** @param {ReturnType<PersonView["measures"]>[0]} measure */
function measureRow({ title, value, low, high }) {
  if (value === null) return tableRow([title, "undefined", ""]);
  if (low === null || high === null) return tableRow([title, formatNumber(value), "none"]);
  const span = low === high ? "exact" : `${formatNumber(low)} to ${formatNumber(high)}`;
  return tableRow([title, formatNumber(value), span]);
}
