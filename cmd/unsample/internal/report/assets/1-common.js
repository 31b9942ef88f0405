"use strict";

// These colours can be told apart with any common colour blindness, on light and on dark.
const palette = ["#2b83cb", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f6bd8", "#a6761d", "#b5b500"];
const grey = "#8b949e";

/**
 * Returns the first element that a selector finds, or null if the page has no such control.
 * @template {Element} T
 * @param {Element} parent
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
 * @param {Element} parent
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
 * @param {Element} parent
 * @returns {unknown}
 */
function dataOf(parent) {
  return JSON.parse(part(parent, "script", HTMLScriptElement).text);
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([text], { type })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * Makes a figure's button save its drawing, dark on white whatever the theme.
 * @param {Element} figure
 * @param {string} name
 */
function offerSVG(figure, name) {
  part(figure, ".save", HTMLButtonElement).addEventListener("click", () => {
    const copy = /** @type {SVGSVGElement} */ (part(figure, ".canvas svg", SVGSVGElement).cloneNode(true));
    Object.assign(copy.style, { color: "#1d2329", background: "#fff", fontFamily: "sans-serif" });
    download(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy));
  });
}

/**
 * Calls draw once an element is shown, and again whenever its width changes.
 * @param {HTMLElement} canvas
 * @param {(width: number) => void} draw
 */
function whenSized(canvas, draw) {
  let drawn = 0;
  const check = () => {
    if (canvas.clientWidth > 0 && canvas.clientWidth !== drawn) draw((drawn = canvas.clientWidth));
  };
  check();
  addEventListener("resize", check);
}

/** @typedef {{name: string, colour: string, mark: "line" | "dash" | "dot" | "square"}} Key */

/**
 * Lays out a legend in rows. It goes inside the drawing, so that a download has it too.
 * @param {Key[]} keys
 * @param {number} width
 * @returns {{height: number, addTo: (svg: SVGSVGElement) => void}}
 */
function legend(keys, width) {
  let [x, y] = [8, 14];
  const placed = keys.map((key) => {
    const name = key.name.length > 34 ? `${key.name.slice(0, 33)}…` : key.name;
    const size = 38 + 6.8 * name.length;
    if (x > 8 && x + size > width) [x, y] = [8, y + 18];
    x += size;
    return { ...key, name, at: `translate(${x - size},${y})` };
  });
  return {
    height: keys.length > 0 ? y + 10 : 0,
    addTo(svg) {
      d3.select(svg).select(".legend").remove();
      const entries = d3.select(svg).append("g").attr("class", "legend").selectAll("g").data(placed).join("g").attr("transform", (k) => k.at);
      const shapes = { line: "M0,0h16", dash: "M0,0h6m4,0h6", dot: "M4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0", square: "M4,-4h8v8h-8z" };
      entries.append("path").attr("d", (k) => shapes[k.mark]).attr("stroke", (k) => k.colour).attr("fill", (k) => k.colour).attr("stroke-width", 2);
      entries.append("text").attr("x", 21).attr("dy", "0.35em").attr("text-anchor", "start").attr("font-size", 12).attr("fill", "currentColor").text((k) => k.name);
    },
  };
}
