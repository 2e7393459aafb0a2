"use strict";
// Repairs of a table's structure: its header, its edges, its rows and columns, or a rival in its place.

const EDGE_PIXELS = 10;
const EDGE_NAMES = ["left", "top", "right", "bottom"];

class Repairing {
  constructor(editing) {
    const { viewer } = editing;
    Object.assign(this, { editing, viewer, open: false, cutting: null });
    byId("repair").hidden = false;
    byId("repair").onclick = () => this.toggle();
    viewer.sheet.paper.addEventListener("pointerdown", (event) => event.button === 0 && this.begin(event));
    viewer.sheet.paper.addEventListener("pointermove", (event) => this.cutting && this.preview(event));
  }

  // The table of the chosen cell, or else the one in doubt, or the page's only one.
  get grid() {
    const { cell, page } = this.viewer;
    const grids = page?.grids.filter((grid) => !grid.column) ?? [];
    const own = cell && grids.find((grid) => grid.cells.includes(cell));
    return own || grids.find((grid) => grid.doubts.length) || (grids.length === 1 ? grids[0] : null);
  }

  toggle(open = !this.open) {
    Object.assign(this, { open, cutting: null });
    this.show();
  }

  // The page stays on a table that has changed, for the person to see it, repair it further or keep the repair.
  async make(action, cell, more, said) {
    this.cutting = null;
    this.show();
    await this.editing.save({ action, cell, ...more }, said, action === "confirm");
    const offer = this.keeping();
    if (offer) toast([said, offer]);
  }

  confirm(grid) {
    return this.make("confirm", grid.cells[0], {}, "The table is confirmed.");
  }

  take(grid, source) {
    return this.make("rival", grid.cells[0], { source }, `Took the table as ${source} proposes it.`);
  }

  compare(grid) {
    const own = proposalElement("As it was read", [grid], button("This table is right", closing(() => this.confirm(grid))));
    const rivals = grid.rivals.map(({ source, grids }) => proposalElement(`By ${source}`, grids, button("Use this one", closing(() => this.take(grid, source)))));
    ask({ title: "Which table does the page print?", body: h("div", { class: "tables proposals" }, own, rivals), wide: "widest" });
  }

  remedies(problem) {
    const grid = this.viewer.doubted(problem);
    if (!grid) return button("Show it", () => this.viewer.visit(this.viewer.current));
    return [
      grid.rivals.length > 0 && button(`Compare with ${count(grid.rivals.length, "rival")}…`, () => this.compare(grid)),
      button("This table is right", () => this.confirm(grid), { key: "m" }),
    ];
  }

  // A button that puts this page's repairs into the recipe, if there are any to keep.
  keeping() {
    const { overview, page } = this.viewer;
    const [repairs, { revision }] = [overview?.keepable[page?.number], this.editing];
    const keep = () => {
      const text =
        "The recipe will make these repairs in every edition, in each table that has the same first row and as many columns. " +
        "Totals are still checked.";
      const save = () => changeRecipe("repairs", { page: page.number, revision }, undefined, () => this.editing.reload(false));
      ask({ title: "Keep for later editions", text, body: h("ul", {}, repairs.map((repair) => h("li", {}, repair))), submit: "Keep", save });
    };
    return repairs?.length > 0 && button("Keep for later editions…", keep);
  }

  show() {
    const { viewer, grid, cutting } = this;
    const { cell, sheet } = viewer;
    byId("repair").setAttribute("aria-pressed", String(this.open));
    byId("repairs").hidden = !this.open;
    sheet.paper.classList.toggle("cutting", Boolean(cutting));
    this.drawEdges();
    if (!this.open) return fillWith(byId("repairs"));
    if (cutting) {
      const widest = button("At the widest gap", () => this.make(`split_${cutting}`, cell, {}, `The ${cutting} is split.`), { key: "w", disabled: !cell });
      return fillWith(byId("repairs"), h("strong", {}, `Click on the page where the ${cutting} is to be cut.`), widest, button("Cancel", () => this.toggle(true)));
    }
    const here = Boolean(grid?.cells.includes(cell));
    const atCell = (label, action, more, said, key) => button(label, () => this.make(action, cell, more, said), { key, disabled: !here });
    const ofTable = (label, action, more, said) => button(label, () => this.make(action, grid.cells[0], more, said), { disabled: !grid });
    const cut = (what) => button(`Split ${what}…`, () => Object.assign(this, { cutting: what }).show(), { disabled: !grid });
    fillWith(
      byId("repairs"),
      atCell("Header ends here", "header", {}, "The header is set.", "h"),
      ofTable("No header", "header", { headless: true }, "The table has no header now."),
      sheet.pictured && [
        atCell("Starts here", "move_edge", { side: "top" }, "The rows above are left out."),
        atCell("Ends here", "move_edge", { side: "bottom" }, "The rows below are left out."),
        atCell("Merge with next column", "merge_columns", {}, "The columns are merged."),
        atCell("Merge with next row", "merge_rows", {}, "The rows are merged."),
        cut("column"),
        cut("row"),
      ],
      ofTable("Not a table", "no_table", {}, "It is left out. U brings it back."),
      !grid?.doubts.length && ofTable("Right as it is", "confirm", {}, "The table is confirmed."),
      this.keeping(),
      h("span", { class: "quiet" }, !here && "Choose a cell first. ", sheet.pictured && "Drag an edge on the page to move it."),
    );
  }

  drawEdges(box = this.open && !this.cutting && this.grid?.box) {
    const { drawing, pixelsPerPoint } = this.viewer.sheet;
    drawing.querySelector(".edges")?.remove();
    if (!box) return;
    const reach = EDGE_PIXELS / pixelsPerPoint;
    // The grips lie outside the table, so that they cover no cell.
    const grips = EDGE_NAMES.map((name, i) => {
      const grip = box.map((edge, j) => (j % 2 !== i % 2 ? edge : box[i] + (j === i ? (i > 1 ? reach : -reach) : 0)));
      return rect(grip, { class: `edge ${name}`, "data-edge": i });
    });
    drawing.append(svg("g", { class: "edges" }, rect(box, { class: "frame" }), grips));
  }

  preview(event) {
    const { sheet } = this.viewer;
    const [x, y] = sheet.pointOf(event);
    sheet.drawing.querySelector(".cut")?.remove();
    const [x0, top, x1, bottom] = this.grid?.box ?? [x, y, x, y];
    const ends = this.cutting === "column" ? { x1: x, x2: x, y1: top, y2: bottom } : { x1: x0, x2: x1, y1: y, y2: y };
    sheet.drawing.append(svg("line", { class: "cut", ...ends }));
  }

  begin(event) {
    const { viewer, grid, cutting } = this;
    const start = viewer.sheet.pointOf(event);
    if (cutting) {
      event.preventDefault();
      const cell = viewer.cells.get(event.target.dataset.cell);
      if (cell && !cell.name) this.make(`split_${cutting}`, cell, { at: start }, `The ${cutting} is split.`);
    } else if (event.target.dataset.edge) {
      event.preventDefault();
      const side = Number(event.target.dataset.edge);
      const centre = [0, 1].map((i) => (i === side % 2 ? grid.box[side] : (grid.box[i] + grid.box[i + 2]) / 2));
      let at = null;
      const move = (point) => {
        at = point;
        this.drawEdges(ordered(grid.box.map((edge, i) => (i === side ? point[i % 2] : edge))));
      };
      viewer.sheet.drag(event, move, () => at && this.make("move_edge", grid.cells[0], { start: centre, at }, "The edge is moved."));
    }
  }
}
