/** @typedef {{name: string, numeric: boolean, values: string[]}} Attribute */
/** @typedef {{name: string, title: string} & Record<"values" | "lows" | "highs", (number | null)[]>} Measure */
/** @typedef {{name: string, about: string, sampled: boolean}} Role */
/** @typedef {{source: number, target: number, probability: number, reason: string}} LikelyTie */

/**
 * What the Go type of the same name holds. People are numbered by their places in ids.
 * @typedef {object} PeopleData
 * @property {string[]} ids
 * @property {string[]} names
 * @property {Role[]} roles
 * @property {number[]} roleOf
 * @property {boolean} directed
 * @property {number[][]} ties
 * @property {number[] | null} complete
 * @property {{sources: number[], targets: number[], probabilities: number[], reasons: string[]}} likely
 * @property {number} listed
 * @property {number} perPerson
 * @property {number[]} drawn
 * @property {Attribute[]} attributes
 * @property {string} colour
 * @property {Measure[]} measures
 * @property {Record<string, string>} escaped
 * @property {string} limit
 */

/** The people of one group, and their ties. */
class People {
  /**
   * @param {string} group
   * @param {PeopleData} data
   */
  constructor(group, data) {
    this.group = group;
    this.data = data;
    this.escaped = new Map(Object.entries(data.escaped));
  }

  /** @param {number} person */
  role(person) {
    return this.data.roles[this.data.roleOf[person]];
  }

  /**
   * Returns a person's id, with their name if the roster gives one.
   * @param {number} person
   */
  label(person) {
    const { ids, names } = this.data;
    return names[person] ? `${ids[person]} (${names[person]})` : ids[person];
  }

  /** @param {number} person */
  address(person) {
    return { group: this.group, node: this.data.ids[person] };
  }

  /** @param {number} person */
  link(person) {
    return make("a", { href: linkTo(this.address(person)) }, [this.label(person)]);
  }

  /**
   * Returns those whom a person named and those who named them. Without direction, the split means nothing.
   * @param {number} person
   */
  contacts(person) {
    const { ties } = this.data;
    return { named: ties[person], namedBy: d3.range(ties.length).filter((other) => ties[other].includes(person)) };
  }

  /**
   * @param {number} i
   * @returns {LikelyTie}
   */
  likelyTie(i) {
    const { sources, targets, probabilities, reasons } = this.data.likely;
    return { source: sources[i], target: targets[i], probability: probabilities[i], reason: reasons[i] };
  }

  /** Returns the likeliest ties of the whole group, the best first. */
  listedTies() {
    return d3.range(this.data.listed).map((i) => this.likelyTie(i));
  }

  /**
   * Returns a person's own likeliest ties, the best first: so many each way if ties are directed.
   * @param {number} person
   */
  likelyTiesOf(person) {
    const { likely: { sources, targets, probabilities }, perPerson, directed } = this.data;
    const [from, to] = [sources, targets].map((ends) => d3.range(ends.length).filter((i) => ends[i] === person));
    /** @param {number[]} some */
    const best = (some) => d3.sort(some, (i) => -probabilities[i], (i) => i).slice(0, perPerson);
    return (directed ? [...best(from), ...best(to)] : best([...from, ...to])).map((i) => this.likelyTie(i));
  }

  /** @param {LikelyTie} tie */
  cells({ source, target, probability, reason }) {
    return [this.data.ids[source], this.data.ids[target], probability, reason];
  }
}
