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
const LONG_CHARACTERS = 16; // a longer text may wrap
const MOST_INDENT_EMS = 6;

const cellsOf = (page) => [...page.fields, ...page.grids.flatMap((grid) => grid.cells)];
// What stays the same about a cell while rows are added and dropped around it.
const identity = ({ key, name, address, box, added, col }) => [key.split(",", 2), name ?? address ?? box ?? (added ? [added, col] : key)].join();
const sign = (mark) => MARKS[mark][0] && h("span", { class: `sign ${mark}`, "aria-hidden": "true" }, MARKS[mark][0]);

function cellElement(cell, { header = false, leastIndent = 0, numbered = false, figures = NUMBER.test(cell.text) } = {}) {
  const first = cell.col === 0 && !cell.colSpan && !cell.name;
  const stub = first && !numbered;
  const element = h(header ? "th" : "td", {
    class: `cell ${cell.mark}${figures ? " number" : ""}${stub ? " stub" : ""}`,
    "data-cell": cell.key,
    rowspan: cell.rowSpan,
    colspan: cell.colSpan,
    title: cell.mark !== "verified" && MARKS[cell.mark][1],
  });
  const text = h("span", { dir: "auto", class: cell.text.length > LONG_CHARACTERS && !figures && "long" }, cell.text);
  if (first && cell.indent && !header) text.style.marginLeft = `${Math.min(cell.indent - leastIndent, MOST_INDENT_EMS)}em`;
  return fillWith(element, sign(cell.mark), text, cell.note && h("sup", {}, cell.note));
}

// What is printed over a column, from the top level down.
function headerOf(grid, col) {
  const over = grid.cells.filter((c) => c.row < grid.headerRows && c.col <= col && col < c.col + (c.colSpan ?? 1));
  return over.map((cell) => cell.text).join(" ").trim() || `Column ${col + 1}`;
}

const labelOf = (grid, row) => grid.cells.find((cell) => cell.row === row && cell.text)?.text ?? `Row ${row + 1}`;

// The columns that hold mostly figures, whose headers stand to the right with them.
function figureColumns(grid) {
  const balance = [];
  for (const { row, col, text } of grid.cells) {
    if (row >= grid.headerRows && text) balance[col] = (balance[col] ?? 0) + (NUMBER.test(text) ? 1 : -1);
  }
  return balance.map((sum) => sum > 0);
}

// Under the header, the names that the columns are published as, if they say more than the header does.
function namesRow(grid, figures, numbered) {
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  if (Object.entries(grid.names).every(([col, name]) => plain(name) === plain(headerOf(grid, Number(col))))) return null;
  const cells = Array.from({ length: grid.cols }, (_, col) =>
    h("th", { class: `${figures[col] ? "number" : ""} ${col || numbered ? "" : "stub"}` }, grid.names[col]?.split(/(?<=_)/).map((part) => [part, h("wbr")])),
  );
  return h("tr", { class: "names", title: "Published as" }, numbered && h("th", { class: "line-number" }), cells);
}

function stretchControls(grid, end, show, searchable) {
  const onchange = ({ target }) => target.checkValidity() && target.value && show({ line: target.value });
  const line = h("input", { type: "number", min: 1, max: 1e8, placeholder: "Go to row", "aria-label": "Go to row", onchange });
  return [
    show && button("Earlier", () => show({ row: grid.start - 1 }), { disabled: !grid.start }),
    show && button("Later", () => show({ row: end }), { disabled: end >= grid.rows }),
    searchable && line,
    h("span", { class: "quiet" }, grid.excerpt ? "Of a long sheet: the first and last rows, and those that need a look" : `${end - grid.start} of ${count(grid.rows, "row")}`),
  ];
}

function tableElement(grid) {
  const rows = new Map();
  const first = Math.max(grid.start, grid.headerRows);
  const end = Math.min(grid.start + grid.window, grid.rows);
  for (let row = 0; row < grid.headerRows; row++) rows.set(row, h("tr"));
  for (let row = first; row < end; row++) rows.set(row, h("tr"));
  const stubs = grid.cells.filter((cell) => cell.col === 0 && cell.text && cell.row >= grid.headerRows);
  const leastIndent = stubs.reduce((least, cell) => Math.min(least, cell.indent ?? 0), Infinity);
  const numbered = grid.cells.some((cell) => cell.address);
  const figures = figureColumns(grid);
  const numbers = new Map(grid.cells.map((cell) => [cell.row, cell.address?.replace(/\D+/, "")]));
  if (numbered) rows.forEach((line, row) => line.append(h("th", { class: "line-number", scope: "row" }, numbers.get(row))));
  for (const cell of grid.cells) {
    const options = cell.row < grid.headerRows ? { header: true, figures: Boolean(figures[cell.col]) } : { leastIndent };
    rows.get(cell.row).append(cellElement(cell, { ...options, numbered }));
  }
  const lines = [...rows.values()];
  return h("table", {}, h("thead", {}, lines.slice(0, grid.headerRows), namesRow(grid, figures, numbered)), h("tbody", {}, lines.slice(grid.headerRows)));
}

// One way to lay a table out. Its cells are only to look at.
function proposalElement(title, grids, action) {
  const size = grids.map((grid) => `${count(grid.rows - grid.headerRows, "row")}, ${count(grid.cols, "column")}`).join("; ") || "No table";
  const element = h("section", { class: "proposal", "aria-label": title }, h("h4", {}, title, h("span", { class: "quiet" }, size), action), grids.map(tableElement));
  for (const cell of element.querySelectorAll("[data-cell]")) delete cell.dataset.cell;
  return element;
}

// `take`, where the page can be changed, puts a rival in a table's place.
function gridElement(grid, position, show, take) {
  const end = Math.min(grid.start + grid.window, grid.rows);
  const stretch = grid.rows > grid.window && stretchControls(grid, end, show, take && grid.cells.some((cell) => cell.address));
  const rivals = grid.rivals.map(({ source, grids }) => proposalElement(`By ${source}`, grids, take && button("Use this one", () => take(grid, source))));
  const words = [grid.sheet !== grid.title && grid.sheet && `Sheet “${grid.sheet}”`, grid.caption].filter(Boolean);
  const caption = words.length > 0 && h("span", { class: "quiet" }, words.join(" · "));
  return [
    h("h3", {}, grid.column ? `The column ${grid.column}` : grid.title || `Table ${position + 1}`, caption, stretch),
    rivals.length ? h("div", { class: "proposals" }, tableElement(grid), rivals) : tableElement(grid),
    grid.unclaimed.length > 0 &&
      h("p", { class: "notice" }, `Printed in this table, but in no cell: ${grid.unclaimed.map((u) => u.text).join(" ")}`),
  ];
}

function showTables(page, emptyWords, show, take) {
  const line = (field) => h("tr", {}, h("th", { scope: "row" }, field.name), cellElement(field));
  const fields = page.fields.length > 0 && [
    h("h3", {}, "Fields"),
    h("table", { class: "fields" }, h("tbody", {}, page.fields.map(line))),
  ];
  const cells = cellsOf(page);
  const grids = page.grids.map((grid, position) => gridElement(grid, position, show, take));
  fillWith(byId("tables"), cells.length ? h("div", { class: "tables" }, fields, grids) : h("p", { class: "empty" }, emptyWords));
  const legend = Object.entries(MARKS).map(([mark, [, name]]) => {
    const marked = cells.filter((cell) => cell.mark === mark && (cell.text || mark !== "verified"));
    const exact = marked[0]?.address && mark === "verified";
    const words = [sign(mark), exact ? "Read exactly" : `${name} ${marked.length.toLocaleString("en")}`];
    if (!marked.length) return null;
    return show && mark !== "verified" ? button(words, null, { "data-mark": mark, title: "Go to the next on this page" }) : h("span", {}, words);
  });
  fillWith(byId("legend"), legend);
}
