const grey = "#8b949e";
// The first nine can be told apart with any common colour blindness, on light and on dark.
const palette = [
  "#2b83cb", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f6bd8", "#a6761d", "#b5b500",
  "#e0245e", "#17becf", "#5a9216", "#5563ff", "#ff8f70", "#b030c8", "#3d7a7a", "#9c5a5a", "#7fcf8f",
];
const predictedColour = palette[1];

const compareText = new Intl.Collator("en", { numeric: true }).compare;
const formatNumber = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 }).format;
const formatRoughly = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }).format;

/**
 * Writes a probability to two digits, but never as 1.
 * @param {number} probability
 */
function formatProbability(probability) {
  return probability > 0.99 ? "> 0.99" : formatRoughly(probability);
}

/**
 * @param {number} count
 * @param {string} singular
 */
function counted(count, singular, plural = `${singular}s`) {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

/**
 * @param {string} text
 * @param {number} most
 */
function shorten(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/**
 * Returns the first element that a selector finds, or null if the page has no such part.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T | null}
 */
function maybe(parent, selector, kind) {
  const found = parent.querySelector(selector);
  return found instanceof kind ? found : null;
}

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function part(parent, selector, kind) {
  const found = maybe(parent, selector, kind);
  if (!found) throw new Error(`the page lacks ${selector}`);
  return found;
}

/**
 * Makes an element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function make(tag, properties, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) element.append(child);
  return element;
}

/** @param {(Node | string)[]} cells */
function tableRow(cells) {
  return make("tr", {}, cells.map((cell) => make("td", {}, [cell])));
}

/** @type {WeakMap<Element, () => void>} */
const refits = new WeakMap();

/**
 * Calls draw now, and whenever the width of a figure's canvas changes.
 * @param {Element} figure
 * @param {(width: number) => void} draw
 */
function whenSized(figure, draw) {
  const canvas = part(figure, ".canvas", HTMLElement);
  let drawn = 0;
  const refit = () => {
    if (canvas.clientWidth > 0 && canvas.clientWidth !== drawn) draw((drawn = canvas.clientWidth));
  };
  refits.set(canvas, refit);
  refit();
}

function refitFigures() {
  for (const canvas of document.querySelectorAll(".canvas")) refits.get(canvas)?.();
}
