"use strict";
// The page view. `source` gives it pages and pictures; `editing`, where there is a server, lets it change them.

const READABLE_PIXELS = 15; // the height to which a problem's cell is enlarged on the page
const BADGE_PIXELS = 13;
const SAME_CELL = Symbol("the chosen cell, in whichever row it now is");
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

class Viewer {
  // `moves` counts the person's clicks and keys, so that a slow answer never takes them from a cell that they chose since.
  constructor(source) {
    Object.assign(this, { source, editing: null, page: null, cell: null, current: 0, turns: 0, moves: 0, words: {} });
    this.sheet = new Sheet(source.picture, (number) => this.open(number));
    this.sheet.onzoom = () => this.page && this.outline();
    for (const pane of [this.sheet.drawing, byId("tables")]) {
      // A click is lost if the table is drawn anew before the button comes up.
      pane.addEventListener("mousedown", ({ target, button }) => {
        const key = target.closest("[data-cell]")?.dataset.cell;
        if (!key || button) return;
        this.moves++;
        this.choose(key);
        this.magnify();
      });
    }
    byId("legend").onclick = ({ target }) => this.nextMarked(target.closest("[data-mark]")?.dataset.mark);
    byId("outlines").onchange = ({ target }) => this.sheet.paper.classList.toggle("bare", !target.checked);
    byId("history").onclick = () => showHistory(this);
    byId("help").onclick = () => showKeys(this);
    addEventListener("keydown", (event) => {
      if (!dialogIsOpen() && !isTyping(event) && this.press(event)) event.preventDefault();
    });
  }

  get problem() {
    return this.overview?.problems[this.current];
  }

  get awayFromProblem() {
    const { cell, page } = this.problem ?? {};
    return this.sheet.numbers.includes(page) && (cell ? cell !== this.cell?.key : page !== this.page.number);
  }

  // With `advance`, goes to the problem that is now the current one; otherwise it stays where it is.
  async show(overview, advance) {
    const before = this.problem;
    const same = (p) => p.kind === before?.kind && (p.cell ? p.cell === before.cell : p.message === before.message);
    const kept = overview.problems.findIndex(same);
    this.overview = overview;
    this.current = kept >= 0 ? kept : overview.problems[this.current]?.blocking ? this.current : 0;
    document.body.classList.toggle("unread", !overview.kind);
    this.showBanner();
    if (!overview.kind) return;
    const every = Array.from({ length: overview.pages }, (_, index) => index + 1);
    const sheets = overview.kind === "sheet" && overview.tablePages.length ? overview.tablePages : null;
    const numbers = overview.included ?? sheets ?? every;
    this.sheet.offer(numbers, Math.max(overview.pages, numbers.at(-1)), overview.kind);
    const first = !this.page;
    this.fresh = false;
    if (first && (await this.followLink())) return;
    if (this.problem && (first || (advance && kept < 0 && this.problem.blocking))) return this.visit(this.current);
    await this.stay();
  }

  stay() {
    const number = this.sheet.numbers.includes(this.page?.number) ? this.page.number : this.firstPage();
    return this.open(number, SAME_CELL, { row: this.cell?.row ?? this.page?.row ?? 0 });
  }

  // Nothing that was chosen or pictured in one edition means anything in the next.
  forgetEdition() {
    this.cell = null;
    this.editing?.loseDraft();
    this.sheet.forget();
  }

  // An address that ends in #page=3&at=120,300 opens that page, at the cell with that point.
  async followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    const number = Number(link.get("page"));
    if (!this.sheet.numbers.includes(number)) return false;
    await this.open(number);
    const [x, y] = (link.get("at") ?? "").split(",").map(parseFloat);
    this.chooseAt([x, y, x, y]);
    this.magnify();
    return true;
  }

  nextMarked(mark) {
    const cells = [...this.cells.values()];
    const start = cells.indexOf(this.cell) + 1;
    const next = [...cells.slice(start), ...cells.slice(0, start)].find((cell) => cell.mark === mark);
    if (!next) return;
    this.choose(next.key);
    this.magnify();
  }

  firstPage() {
    return this.overview.tablePages.find((number) => this.sheet.numbers.includes(number)) ?? this.sheet.numbers[0];
  }

  // `place` is a row of the table, or a line of its sheet, for a table that is shown in stretches.
  async open(number, key = null, place = { row: key ? Number(key.split(",")[2]) : 0 }) {
    const [turn, { moves }] = [++this.turns, this];
    let drawn = this.sheet.turn(number);
    if (!(this.fresh && this.page.number === number && this.cells.has(key))) {
      const page = await this.source.page(number, place);
      if (turn !== this.turns) return;
      if (key !== SAME_CELL && moves !== this.moves) return this.stay();
      if (this.page && page.edition !== this.page.edition) {
        this.forgetEdition();
        [key, drawn] = [null, this.sheet.turn(number)];
      }
      const stays = key === SAME_CELL;
      if (stays) key = this.cell && cellsOf(page).find((cell) => identity(cell) === identity(this.cell))?.key;
      if (stays && !key) this.editing?.loseDraft();
      Object.assign(this, { page, fresh: true, cells: new Map(cellsOf(page).map((cell) => [cell.key, cell])) });
      const { scrollLeft, scrollTop } = byId("tables");
      const take = this.editing && ((grid, source) => this.editing.repairing.take(grid, source));
      showTables(page, "No table was read on this page.", (place) => this.open(number, null, place), take);
      byId("tables").scrollTo(scrollLeft, key || stays ? scrollTop : 0);
      if (page.grids.some((grid) => grid.doubts.length)) this.editing?.repairing.toggle(true);
      this.showBanner();
      if (place.line) key = cellsOf(page).find((cell) => cell.row === page.row && !cell.name)?.key;
    }
    this.choose(key);
    await drawn;
    if (turn !== this.turns) return;
    this.outline();
    showCrop(this);
    this.bringIntoView();
  }

  goTo(key) {
    const number = Number(key.split(",")[0]);
    if (this.sheet.numbers.includes(number)) return this.open(number, key);
    toast(`Page ${number} is not in this file.`);
  }

  async visit(index) {
    const { problems } = this.overview;
    if (!problems.length) return;
    this.current = (index + problems.length) % problems.length;
    this.showBanner();
    const { page, cell } = this.problem;
    const here = this.sheet.numbers?.includes(page);
    if (!this.overview.kind) return;
    if (page && !here) toast(`Page ${page} is not in this file.`);
    const { moves } = this;
    await this.open(here ? page : (this.page?.number ?? this.firstPage()), here ? cell : null);
    if (moves !== this.moves) return;
    if (here && !cell && this.problem?.box) this.chooseAt(this.problem.box);
    const doubted = !this.cell && this.problem && this.doubted(this.problem);
    if (doubted) this.choose((doubted.cells.find(({ box }) => overlap(box, this.problem.box)) ?? doubted.cells[0]).key, false);
    this.magnify();
  }

  // The table of this page that a doubt is about.
  doubted({ kind, page, message }) {
    const grids = kind === "structure" && this.page?.number === page ? this.page.grids : [];
    const own = grids.filter((grid) => grid.doubts.some((doubt) => message.includes(doubt)));
    return own.length > 1 ? own.find((grid) => message.includes(`table ${grid.index + 1}:`)) : own[0];
  }

  magnify() {
    const box = this.cell?.box;
    const pixels = box && this.sheet.size ? (box[3] - box[1]) * this.sheet.pixelsPerPoint : Infinity;
    if (pixels < READABLE_PIXELS * 0.7) this.sheet.setZoom((this.sheet.zoom * READABLE_PIXELS) / pixels);
    this.bringIntoView();
  }

  choose(key, follow = true) {
    this.cell = this.cells.get(key) ?? null;
    const index = this.overview.problems.findIndex((problem) => key && problem.cell === key);
    if (follow && index >= 0 && this.problem?.cell !== key) {
      this.current = index;
      this.showBanner();
    }
    const typing = document.activeElement.matches("#inspector input") && document.activeElement.ariaLabel;
    if (!this.cell && this.editing) this.editing.draft = null;
    showInspector(this);
    this.editing?.repairing.show();
    this.highlight();
    this.bringIntoView();
    const input = typing && this.editing?.draft && byId("inspector").querySelector(`[aria-label="${typing}"]`);
    if (input) input.setSelectionRange(input.value.length, input.value.length);
    if (!dialogIsOpen()) (input || byId("tables")).focus({ preventScroll: true });
  }

  // The cell in which a problem's box lies, if it lies in one.
  chooseAt([x0, top, x1, bottom]) {
    const holds = ({ box }) => box && box[0] <= x0 + 1 && box[1] <= top + 1 && box[2] >= x1 - 1 && box[3] >= bottom - 1;
    const cell = [...this.cells.values()].find(holds);
    if (cell) this.choose(cell.key, false);
  }

  bringIntoView() {
    const onPage = this.sheet.drawing.querySelector(".chosen") ?? this.sheet.drawing.querySelector(".spot");
    if (onPage) reveal(this.sheet.scroller, onPage, 24, 24);
    const cell = byId("tables").querySelector(".chosen");
    if (!cell) return;
    // The header and the first column stay in view, and would cover a cell that is only just inside the pane.
    const table = cell.closest("table");
    const left = cell.matches(".stub") ? -1 : (table.querySelector(".stub, .line-number")?.offsetWidth ?? 0);
    reveal(byId("tables"), cell, left, cell.closest("thead") ? -1 : (table.tHead?.offsetHeight ?? 0));
  }

  outline() {
    const placed = [...this.cells.values()].filter((cell) => cell.box);
    const size = BADGE_PIXELS / this.sheet.pixelsPerPoint;
    // A sign sits on the cell's top edge, at the end that its text leaves free, so that it hides no digit.
    const badges = placed.filter((cell) => MARKS[cell.mark][0]).map(({ box: [x0, top, x1, bottom], ...cell }) => {
      const side = Math.min(size, (bottom - top) * 0.8);
      const left = cell.name ? x1 : NUMBER.test(cell.text) ? x0 : x1 - side;
      const text = svg("text", { x: left + side / 2, y: top, "font-size": side * 0.9 }, MARKS[cell.mark][0]);
      return svg("g", { class: `badge ${cell.mark}` }, rect([left, top - side / 2, left + side, top + side / 2]), text);
    });
    const { problem, page } = this;
    fillWith(
      this.sheet.drawing,
      placed.map((cell) => rect(cell.box, { class: `cell ${cell.mark}`, "data-cell": cell.key })),
      page.grids.flatMap((grid) => grid.unclaimed.map(({ box }) => rect(box, { class: "stray" }))),
      badges,
      problem?.box && problem.page === page.number && rect(problem.box, { class: "spot" }),
    );
    this.editing?.repairing.drawEdges();
    this.highlight();
  }

  // The chosen cell, and the parts of the checks that fail through it, on the page and in the table alike.
  highlight(findings) {
    const key = this.cell?.key;
    findings ??= findingsThrough(this.page, key).filter((finding) => finding.outcome === "failed");
    const parts = new Set(findings.flatMap((finding) => [finding.at, ...finding.parts]));
    for (const element of byId("panes").querySelectorAll("[data-cell]")) {
      element.classList.toggle("part", parts.has(element.dataset.cell));
      element.classList.toggle("chosen", element.dataset.cell === key);
    }
  }

  setState(chip, label, words) {
    fillWith(byId("state"), label).className = `chip ${chip}`;
    byId("state").hidden = false;
    const changed = JSON.stringify(words) !== JSON.stringify(this.words);
    this.words = words;
    if (changed) this.showBanner();
  }

  showBanner() {
    const { problem, overview, words } = this;
    const held = overview?.problems.some((other) => other.blocking);
    const tone = problem?.blocking ? "held" : problem ? "note" : (words.tone ?? "");
    const title = problem?.title ?? words.title;
    const pager = problem && [
      button("‹", () => this.visit(this.current - 1), { "aria-label": "Previous problem" }),
      button(`${this.current + 1} of ${overview.problemCount.toLocaleString("en")}`, () => showProblems(this), { title: "List the problems" }),
      button("›", () => this.visit(this.current + 1), { "aria-label": "Next problem", key: "n" }),
    ];
    const aside = problem && !problem.blocking && (held ? "This does not hold the document." : words.title);
    byId("banner").className = `banner ${tone}`;
    fillWith(
      byId("banner"),
      pager && h("div", { class: "pager" }, pager),
      h("div", { class: "words" }, h("h2", {}, title, aside && h("span", { class: "quiet" }, aside)), h("p", {}, problem?.message ?? words.text)),
      h("div", { class: "actions" }, problem && this.editing?.remedies(problem)),
    );
  }

  gridOf(cell) {
    return this.page.grids.find((grid) => grid.cells.includes(cell));
  }

  move([down, right]) {
    const { cell } = this;
    if (!cell) return this.choose([...this.cells.keys()][0]);
    const grid = this.gridOf(cell);
    if (!grid) return this.leave(cell, cell, down || right);
    const row = cell.row + (down > 0 ? (cell.rowSpan ?? 1) : down);
    const col = cell.col + (right > 0 ? (cell.colSpan ?? 1) : right);
    const covers = (c) => c.row <= row && row < c.row + (c.rowSpan ?? 1) && c.col <= col && col < c.col + (c.colSpan ?? 1);
    const next = grid.cells.find(covers);
    if (next) this.choose(next.key);
    else if (down && row >= 0 && row < grid.rows) this.goTo([this.page.number, grid.index, row, col].join());
    else if (down) this.leave(cell, grid, down);
  }

  // From a field or a table on to the one after it or before it, in the same column if it has one.
  leave(cell, block, by) {
    const blocks = [...this.page.fields, ...this.page.grids];
    const next = blocks[blocks.indexOf(block) + by];
    if (!next?.cells) return next && this.choose(next.key);
    const edge = next.cells.at(by > 0 ? 0 : -1).row;
    const row = next.cells.filter((other) => other.row === edge);
    this.choose((row.findLast((other) => other.col <= (cell.name ? 0 : cell.col)) ?? row[0]).key);
  }

  press(event) {
    if (!this.overview && event.key !== "u") return false;
    if (this.editing?.press(event)) return true;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.page) return false;
    const action = {
      n: () => this.visit(this.current + (this.awayFromProblem ? 0 : 1)),
      p: () => this.visit(this.current - 1),
      g: () => this.nextMarked("dissent"),
      "[": () => this.sheet.step(-1),
      "]": () => this.sheet.step(1),
      "?": () => showKeys(this),
    }[event.key];
    if (!action && !ARROWS[event.key]) return false;
    this.moves++;
    if (action) action();
    else this.move(ARROWS[event.key]);
    return true;
  }
}

function tally({ rows, passed, history, lapsed }) {
  const sums = passed ? `${count(passed, "printed total or sum", "printed totals and sums")} checked` : "no printed total to check";
  const earlier = lapsed.length ? ` Not applied: ${count(lapsed.length, "correction")} to a file that this one replaced.` : "";
  return `${[count(rows, "row"), sums, history.length && count(history.length, "correction")].filter(Boolean).join(", ")}.${earlier}`;
}
