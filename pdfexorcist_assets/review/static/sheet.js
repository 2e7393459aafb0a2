"use strict";
// The pane with the printed page: a picture, and over it a drawing whose units are the page's points.

const ZOOM_STEP = 1.35;
const MAX_ZOOM = 8;

class Sheet {
  constructor(loadPicture, turnTo) {
    this.loadPicture = loadPicture;
    this.scroller = byId("sheet");
    this.image = h("img", { alt: "The printed page", draggable: "false" });
    this.drawing = svg("svg", { preserveAspectRatio: "none" });
    this.paper = h("div", { class: "paper", hidden: true }, this.image, this.drawing);
    this.notice = h("p", { class: "empty" });
    this.zoom = 1;
    this.loads = 0;
    this.onzoom = () => {};
    fillWith(this.scroller, this.notice, this.paper);
    byId("zoom-in").onclick = () => this.setZoom(this.zoom * ZOOM_STEP);
    byId("zoom-out").onclick = () => this.setZoom(this.zoom / ZOOM_STEP);
    byId("zoom-fit").onclick = () => this.setZoom(1);
    byId("previous-page").onclick = () => this.step(-1);
    byId("next-page").onclick = () => this.step(1);
    byId("page-number").onchange = ({ target }) => {
      const wanted = parseInt(target.value, 10) || this.number;
      turnTo(this.numbers.find((number) => number >= wanted) ?? this.numbers.at(-1));
      byId("tables").focus();
    };
    this.step = (by) => {
      const next = this.numbers[this.numbers.indexOf(this.number) + by];
      if (next) turnTo(next);
    };
  }

  // `numbers` are the pages that can be turned to. A spreadsheet has only their switch, and no picture.
  offer(numbers, total, kind) {
    this.numbers = numbers;
    this.pictured = kind !== "sheet";
    byId("panes").classList.toggle("no-picture", !this.pictured);
    byId("page-pane").hidden = !this.pictured && numbers.length === 1 && !byId("clear");
    fillWith(byId("page-word"), this.pictured ? "Page" : "Sheet");
    fillWith(byId("page-count"), `of ${total.toLocaleString("en")}`);
  }

  async turn(number) {
    byId("page-number").value = number;
    byId("previous-page").disabled = number <= this.numbers[0];
    byId("next-page").disabled = number >= this.numbers.at(-1);
    if (number === this.number) return this.loading;
    this.number = number;
    this.loading = this.pictured ? this.load(number) : null;
    return this.loading;
  }

  // The picture is of a file that is gone, so the next turn draws the page anew.
  forget() {
    Object.assign(this, { number: null, size: null, loads: this.loads + 1 });
    this.paper.hidden = true;
  }

  async load(number) {
    const load = ++this.loads;
    this.size = null;
    this.paper.hidden = true;
    fillWith(this.notice, "Drawing the page…").hidden = false;
    try {
      const picture = await this.loadPicture(number);
      if (load !== this.loads) return URL.revokeObjectURL(picture.url);
      URL.revokeObjectURL(this.image.src);
      this.image.src = picture.url;
      await this.image.decode();
      if (load !== this.loads) return;
      this.size = picture;
      this.drawing.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
      this.paper.hidden = false;
      this.notice.hidden = true;
    } catch (error) {
      if (load === this.loads) fillWith(this.notice, error.message);
    }
  }

  get pixelsPerPoint() {
    return this.size ? this.paper.clientWidth / this.size.width || 1 : 1;
  }

  setZoom(zoom) {
    const pane = this.scroller;
    const growth = clamp(zoom, 1 / ZOOM_STEP ** 3, MAX_ZOOM) / this.zoom;
    const left = (pane.scrollLeft + pane.clientWidth / 2) * growth - pane.clientWidth / 2;
    const top = (pane.scrollTop + pane.clientHeight / 2) * growth - pane.clientHeight / 2;
    this.zoom *= growth;
    this.paper.style.width = `${this.zoom * 100}%`;
    pane.scrollTo(left, top);
    this.onzoom();
  }

  pointOf(event) {
    const frame = this.paper.getBoundingClientRect();
    const x = clamp((event.clientX - frame.left) / frame.width, 0, 1) * this.size.width;
    const y = clamp((event.clientY - frame.top) / frame.height, 0, 1) * this.size.height;
    return [x, y].map((edge) => Math.round(edge * 10) / 10);
  }

  drag(event, move, end) {
    const { paper } = this;
    paper.setPointerCapture(event.pointerId);
    paper.onpointermove = (moved) => move(this.pointOf(moved));
    paper.onpointerup = paper.onpointercancel = () => {
      paper.onpointermove = paper.onpointerup = paper.onpointercancel = null;
      end();
    };
  }

  // The box enlarged, with enough around it to show what may have been cut off.
  crop([x0, top, x1, bottom], width, height, sideways) {
    const [along, across] = sideways ? [bottom - top, x1 - x0] : [x1 - x0, bottom - top];
    const margin = Math.min(across * 0.4, 6);
    const scale = Math.min(width / (along + 2 * margin), height / (across + 2 * margin));
    const canvas = h("canvas", { width: width * 2, height: height * 2, role: "img", "aria-label": "Enlargement" });
    const pen = canvas.getContext("2d");
    pen.translate(width, height);
    if (sideways) pen.rotate(Math.PI / 2);
    pen.scale(scale * 2, scale * 2);
    pen.translate(-(x0 + x1) / 2, -(top + bottom) / 2);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(this.image, 0, 0, this.size.width, this.size.height);
    pen.fillStyle = "#f3f1ec99";
    pen.rect(0, 0, this.size.width, this.size.height);
    pen.rect(x0, top, x1 - x0, bottom - top);
    pen.fill("evenodd");
    pen.lineWidth = 1 / scale;
    pen.strokeStyle = "#1c1b19";
    pen.strokeRect(x0, top, x1 - x0, bottom - top);
    return canvas;
  }
}
