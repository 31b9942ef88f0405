/** @typedef {{name: string, columns: string[], rows: (string | number | null)[][]}} Sheet */

/**
 * @param {(string | undefined)[]} words those of the file's name
 * @param {string} extension
 * @param {Blob} content
 */
function download(words, extension, content) {
  const name = words.filter(Boolean).join("-").replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, "_");
  const link = make("a", { download: `${name}.${extension}`, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * Makes a figure's button save its drawing, dark on white whatever the theme.
 * @param {Element} figure
 * @param {string[]} words
 */
function offerSVG(figure, words) {
  part(figure, ".save-svg", HTMLButtonElement).onclick = () => {
    const copy = /** @type {SVGSVGElement} */ (part(figure, ".canvas svg", SVGSVGElement).cloneNode(true));
    Object.assign(copy.style, { color: "#1d2329", background: "#fff", fontFamily: "sans-serif" });
    download(words, "svg", new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  };
}

/**
 * Makes a panel's buttons save some sheets as a workbook, or the first as CSV. Each row names its group.
 * @param {Element} panel
 * @param {People} people
 * @param {string[]} words
 * @param {() => Sheet[]} sheets
 */
function offerSheets(panel, people, words, sheets) {
  const { group } = people;
  const grouped = () => sheets().map((sheet) => (!group ? sheet : {
    name: sheet.name, columns: ["group", ...sheet.columns], rows: sheet.rows.map((row) => [group, ...row]),
  }));
  const name = [...words, group];
  part(panel, ".save-csv", HTMLButtonElement).onclick = () => download(name, "csv", csv(grouped()[0], people.escaped));
  part(panel, ".save-xlsx", HTMLButtonElement).onclick = () => download(name, "xlsx", workbook(grouped()));
}

/**
 * @param {Sheet} sheet
 * @param {Map<string, string>} escaped how to write the texts that a spreadsheet would run as formulas
 */
function csv({ columns, rows }, escaped) {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" && escaped.get(cell)) || `${cell ?? ""}`));
  // The byte order mark tells Excel that the file is UTF-8.
  return new Blob([`\ufeff${d3.csvFormatRows([columns, ...cells])}\n`], { type: "text/csv" });
}

/**
 * Writes a cell of a workbook. Text has a type of its own there, so 072 stays 072 and nothing is a formula.
 * @param {string | number | null} value
 * @param {string} reference
 */
function workbookCell(value, reference) {
  if (value === null) return "";
  if (typeof value === "number") return `<c r="${reference}"><v>${value}</v></c>`;
  // ECMA-376 writes what XML cannot hold as _xHHHH_, and so too the start of any text that looks like that.
  const text = value
    .replace(/[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)/g, (c) => `_x${d3.format("04X")(c.charCodeAt(0))}_`)
    .replace(/[<>&]/g, (c) => `&#${c.charCodeAt(0)};`);
  return `<c r="${reference}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/** @param {Sheet} sheet of up to 26 columns */
function workbookRows({ columns, rows }) {
  return [columns, ...rows].map((row, i) => {
    const cells = row.map((value, column) => workbookCell(value, `${String.fromCharCode(65 + column)}${i + 1}`));
    return `<row r="${i + 1}">${cells.join("")}</row>`;
  }).join("");
}

/**
 * Writes the least that ECMA-376 asks of a workbook.
 * @param {Sheet[]} sheets
 */
function workbook(sheets) {
  const schemas = "http://schemas.openxmlformats.org";
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const related = `${schemas}/officeDocument/2006/relationships`;
  const type = "application/vnd.openxmlformats-officedocument.spreadsheetml";
  const paths = sheets.map((_, i) => `worksheets/sheet${i + 1}.xml`);
  /** @type {(kind: string, targets: string[]) => string} */
  const relationships = (kind, targets) => `<Relationships xmlns="${schemas}/package/2006/relationships">${
    targets.map((target, i) => `<Relationship Id="r${i}" Type="${related}/${kind}" Target="${target}"/>`).join("")
  }</Relationships>`;
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${schemas}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Override PartName="/xl/workbook.xml" ContentType="${type}.sheet.main+xml"/>
      ${paths.map((path) => `<Override PartName="/xl/${path}" ContentType="${type}.worksheet+xml"/>`).join("")}</Types>`,
    "_rels/.rels": relationships("officeDocument", ["xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": relationships("worksheet", paths),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${related}"><sheets>${
      sheets.map((sheet, i) => `<sheet name="${sheet.name}" sheetId="${i + 1}" r:id="r${i}"/>`).join("")
    }</sheets></workbook>`,
    ...Object.fromEntries(sheets.map((sheet, i) =>
      [`xl/${paths[i]}`, `<worksheet ${main}><sheetData>${workbookRows(sheet)}</sheetData></worksheet>`])),
  };
  const files = Object.entries(parts).map(([path, xml]) =>
    [path, fflate.strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>${xml}`)]);
  return new Blob([fflate.zipSync(Object.fromEntries(files))], { type: `${type}.sheet` });
}
