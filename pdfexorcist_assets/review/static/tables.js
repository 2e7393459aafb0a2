"use strict";
// The pane with what was read. Every status has a sign and a name as well as a colour.

const MARKS = {
  unresolved: ["?", "Unresolved"],
  suspect: ["!", "Suspect"],
  failed: ["×", "Failed check"],
  approved: ["✓", "Approved misprint"],
  corrected: ["✎", "Corrected"],
  dissent: ["≠", "Verified, with dissent"],
  verified: ["", "Verified"],
};
const NUMBER = /^[-−–+($€£\s]*\d[\d.,'\s]*[)%-]?$/;
const MOST_INDENT_EMS = 6;

const cellsOf = (page) => [...page.fields, ...page.grids.flatMap((grid) => grid.cells)];
const sign = (mark) => MARKS[mark][0] && h("span", { class: `sign ${mark}`, "aria-hidden": "true" }, MARKS[mark][0]);

function cellElement(cell, header = false, leastIndent = 0) {
  const stub = cell.col === 0 && !cell.colSpan && !cell.name;
  const element = h(header ? "th" : "td", {
    class: `cell ${cell.mark}${NUMBER.test(cell.text) && !header ? " number" : ""}${stub ? " stub" : ""}`,
    "data-cell": cell.key,
    rowspan: cell.rowSpan,
    colspan: cell.colSpan,
    title: cell.mark !== "verified" && MARKS[cell.mark][1],
  });
  const text = h("span", { dir: "auto", class: cell.text.length > 28 && "long" }, cell.text);
  if (stub && cell.indent && !header) text.style.marginLeft = `${Math.min(cell.indent - leastIndent, MOST_INDENT_EMS)}em`;
  return fillWith(element, sign(cell.mark), text, cell.note && h("sup", {}, cell.note));
}

// What is printed over a column, from the top level down.
function headerOf(grid, col) {
  const over = grid.cells.filter((c) => c.row < grid.headerRows && c.col <= col && col < c.col + (c.colSpan ?? 1));
  return over.map((cell) => cell.text).join(" ").trim() || `Column ${col + 1}`;
}

const labelOf = (grid, row) => grid.cells.find((cell) => cell.row === row && cell.text)?.text ?? `Row ${row + 1}`;

function gridElement(grid, position, showRow) {
  const rows = new Map();
  const first = Math.max(grid.start, grid.headerRows);
  const end = Math.min(grid.start + grid.window, grid.rows);
  for (let row = 0; row < grid.headerRows; row++) rows.set(row, h("tr"));
  for (let row = first; row < end; row++) rows.set(row, h("tr"));
  const stubs = grid.cells.filter((cell) => cell.col === 0 && cell.text && cell.row >= grid.headerRows);
  const leastIndent = stubs.reduce((least, cell) => Math.min(least, cell.indent ?? 0), Infinity);
  for (const cell of grid.cells) rows.get(cell.row).append(cellElement(cell, cell.row < grid.headerRows, leastIndent));
  const lines = [...rows.values()];
  const stretch = grid.rows > grid.window && [
    h("span", { class: "quiet" }, `rows ${grid.start + 1}–${end} of ${grid.rows.toLocaleString("en")}`),
    showRow && button("Earlier", () => showRow(grid.start - 1), { disabled: !grid.start }),
    showRow && button("Later", () => showRow(end), { disabled: end >= grid.rows }),
  ];
  const caption = grid.caption && h("span", { class: "quiet" }, grid.caption);
  return [
    h("h3", {}, grid.title || `Table ${position + 1}`, caption, stretch),
    h("table", {}, h("thead", {}, lines.slice(0, grid.headerRows)), h("tbody", {}, lines.slice(grid.headerRows))),
    grid.unclaimed.length > 0 &&
      h("p", { class: "notice" }, `Printed in this table, but in no cell: ${grid.unclaimed.map((u) => u.text).join(" ")}`),
  ];
}

function showTables(page, emptyWords, showRow) {
  const line = (field) => h("tr", {}, h("th", { scope: "row" }, field.name), cellElement(field));
  const fields = page.fields.length > 0 && [
    h("h3", {}, "Fields"),
    h("table", { class: "fields" }, h("tbody", {}, page.fields.map(line))),
  ];
  const cells = cellsOf(page);
  const grids = page.grids.map((grid, position) => gridElement(grid, position, showRow));
  fillWith(byId("tables"), cells.length ? h("div", { class: "tables" }, fields, grids) : h("p", { class: "empty" }, emptyWords));
  const legend = Object.entries(MARKS).map(([mark, [, name]]) => {
    const marked = cells.filter((cell) => cell.mark === mark && (cell.text || mark !== "verified"));
    const words = cells[0]?.address && mark === "verified" ? "Read exactly" : name;
    return marked.length > 0 && h("span", {}, sign(mark), `${words} ${marked.length.toLocaleString("en")}`);
  });
  fillWith(byId("legend"), legend);
}
