"use strict";
// Draw, move and resize areas on the page, and place their column dividers.

const GRIP_PIXELS = 9;
const SMALLEST_PIXELS = 8;
// Each grip, by the edges of [x0, top, x1, bottom] that it moves.
const GRIPS = { nw: [0, 1], n: [1], ne: [2, 1], e: [2], se: [2, 3], s: [3], sw: [0, 3], w: [0] };

class Drawing {
  // `owner` has the page's `areas()`, the `active` one, whether it is `dividing`, and `add`, `changed` and `activate`.
  constructor(sheet, owner) {
    Object.assign(this, { sheet, owner, draft: null });
    sheet.onzoom = () => this.draw();
    addEventListener("resize", sheet.onzoom);
    sheet.paper.addEventListener("pointerdown", (event) => event.button === 0 && this.begin(event));
  }

  draw() {
    const areas = [...this.owner.areas(), this.draft].filter((area) => area?.box);
    const half = GRIP_PIXELS / 2 / this.sheet.pixelsPerPoint;
    this.sheet.paper.classList.toggle("dividing", this.owner.dividing);
    fillWith(this.sheet.drawing, areas.map((area, index) => this.shape(area, index, half)));
  }

  shape(area, index, half) {
    const [x0, top, x1, bottom] = area.box;
    const active = area === this.owner.active;
    const grips = Object.entries(GRIPS).map(([name, edges]) => {
      const x = area.box[edges.find((edge) => edge % 2 === 0)] ?? (x0 + x1) / 2;
      const y = area.box[edges.find((edge) => edge % 2 === 1)] ?? (top + bottom) / 2;
      return rect([x - half, y - half, x + half, y + half], { class: `grip ${name}`, "data-grip": name });
    });
    const dividers = area.dividers.map((x, divider) => [
      svg("line", { x1: x, x2: x, y1: top, y2: bottom }),
      rect([x - half, top, x + half, bottom], { class: "divider", "data-divider": divider }),
    ]);
    const label = svg("text", { x: x1 - half * 2, y: top - half, "text-anchor": "end", "font-size": half * 2.8 }, `Table ${index + 1}`);
    return svg("g", { class: `area${active ? " active" : ""}`, "data-area": index }, rect(area.box, { class: "body" }), label, dividers, active && grips);
  }

  begin(event) {
    event.preventDefault();
    byId("tables").focus({ preventScroll: true });
    const start = this.sheet.pointOf(event);
    const area = this.owner.areas()[event.target.closest("[data-area]")?.dataset.area];
    const { grip, divider } = event.target.dataset;
    if (!area) return this.drawNew(event, start);
    this.owner.activate(area);
    const before = structuredClone(area);
    let move = (point) => this.shift(area, before, point[0] - start[0], point[1] - start[1]);
    if (grip) {
      move = (point) => (area.box = ordered(before.box.map((edge, i) => (GRIPS[grip].includes(i) ? point[i % 2] : edge))));
    } else if (divider || this.owner.dividing) {
      const index = divider ?? area.dividers.push(start[0]) - 1;
      move = (point) => (area.dividers[index] = point[0]);
    }
    this.track(event, move, () => {
      if (!this.isLargeEnough(area.box)) area.box = before.box;
      area.dividers = area.dividers.filter((x) => area.box[0] < x && x < area.box[2]).sort((a, b) => a - b);
      if (JSON.stringify(area) !== JSON.stringify(before)) this.owner.changed(area);
    });
  }

  drawNew(event, start) {
    const move = (point) => (this.draft = { box: ordered([...start, ...point]), dividers: [] });
    this.track(event, move, () => {
      const { draft } = this;
      this.draft = null;
      if (draft && this.isLargeEnough(draft.box)) this.owner.add(draft);
    });
  }

  shift(area, before, dx, dy) {
    if (Math.hypot(dx, dy) * this.sheet.pixelsPerPoint < 3) return;
    const [x0, top, x1, bottom] = before.box;
    const by = [clamp(dx, -x0, this.sheet.size.width - x1), clamp(dy, -top, this.sheet.size.height - bottom)];
    area.box = before.box.map((edge, i) => edge + by[i % 2]);
    area.dividers = before.dividers.map((x) => x + by[0]);
  }

  isLargeEnough([x0, top, x1, bottom]) {
    return Math.min(x1 - x0, bottom - top) * this.sheet.pixelsPerPoint >= SMALLEST_PIXELS;
  }

  track(event, move, end) {
    const drawn = (act) => (point) => {
      act(point);
      this.draw();
    };
    this.sheet.drag(event, drawn(move), drawn(end));
    this.draw();
  }
}
