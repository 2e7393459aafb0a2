"use strict";
// Choose the tables of an upload. The server keeps the choice, so that a reload loses nothing.

// The page numbers in a text such as "1-3, 7, 10-", or null if it is not one.
function pagesIn(text, last) {
  const numbers = new Set();
  for (const part of text.trim().replace(/^all$/i, "1-").split(/\s*[,;]\s*/)) {
    const [, from, dash, to] = part.match(/^(\d+)\s*([-–])?\s*(\d+)?$/) ?? [];
    const end = Number(dash ? (to ?? last) : from);
    if (!(from >= 1 && from <= end && end <= last) || (to && !dash)) return null;
    for (let number = Number(from); number <= end; number++) numbers.add(number);
  }
  return [...numbers].sort((a, b) => a - b);
}

function rangesOf(numbers) {
  const firsts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const lasts = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return firsts.map((first, i) => (first === lasts[i] ? first : `${first}-${lasts[i]}`)).join(",");
}

class Selecting {
  constructor({ selection, pages, kind }) {
    Object.assign(this, { all: selection.areas, searched: selection.searched, last: pages, kind });
    Object.assign(this, { number: 1, active: null, dividing: false, previews: 0, saving: Promise.resolve(), troubles: [] });
    this.sheet = new Sheet(fetchPicture, (number) => this.turn(number));
    this.drawing = new Drawing(this.sheet, this);
    this.sheet.offer(Array.from({ length: pages }, (_, index) => index + 1), pages, kind);
    // Each tab has a choice of its own, which its address names so that a reload starts from it.
    history.replaceState(null, "", `?selection=${given.query.selection}`);
    this.save();
    byId("retry").onclick = () => this.look();
    byId("stop").onclick = () => this.stopLooking();
    byId("clear").onclick = () => this.clear();
    byId("save").onclick = () => this.saveRecipe();
    byId("check").onclick = ({ target }) => this.readAll().then(() => location.assign(target.dataset.link + location.search));
    byId("import").onclick = () => byId("template").click();
    byId("template").onchange = ({ target }) => this.importTemplate(target.files[0]).finally(() => (target.value = ""));
    for (const element of document.querySelectorAll("[data-download]")) {
      element.onclick = () => this.readAll().then(() => download(element.dataset.download));
    }
    addEventListener("keydown", (event) => {
      if (dialogIsOpen() || isTyping(event)) return;
      if (["Delete", "Backspace"].includes(event.key) && this.active) this.remove(this.active);
      if (event.key === "Escape") this.divide(this.active, false);
    });
    this.turn(1);
    this.look();
  }

  pagesOf = (area) => (/^\d+$/.test(area.pages) ? [Number(area.pages)] : pagesIn(area.pages, this.last));
  areas = (number = this.number) => this.all.filter((area) => this.pagesOf(area).includes(number));

  async turn(number) {
    Object.assign(this, { number, dividing: false });
    this.active = this.areas()[0] ?? null;
    this.refresh();
    await this.sheet.turn(number);
    this.drawing.draw();
  }

  // It stops at a page that cannot be asked for, so that none is passed over unsaid.
  async look() {
    this.failure = "";
    this.showHeadline();
    while (this.searched < this.last) {
      const page = this.searched + 1;
      const { areas, problems } = await api("POST", "detect", { page }).catch((error) => ({ problems: error.message }));
      if (this.searched >= this.last) break;
      if (!areas) {
        this.failure = problems;
        return this.showHeadline();
      }
      const drawn = this.areas(page);
      const first = !this.all.length && this.number === 1 && !this.drawing.draft;
      this.all.push(...areas.filter((area) => !drawn.some((other) => overlap(area.box, other.box))));
      this.troubles.push(...problems);
      this.searched = this.kind === "sheet" ? this.last : page;
      this.save();
      if (first && areas.length) this.turn(Number(areas[0].pages));
      else if (page === this.number) this.refresh();
      else this.showHeadline();
    }
  }

  stopLooking() {
    if (this.searched < this.last) this.troubles.unshift(`Tables were not looked for from page ${this.searched + 1} on.`);
    this.failure = "";
    this.searched = this.last;
    this.commit();
  }

  save() {
    const send = () => api("PUT", "selection", {}, { areas: this.all, searched: this.searched });
    this.saving = this.saving.then(send, send);
  }

  commit() {
    this.save();
    this.refresh();
  }

  activate(area) {
    if (area !== this.active) this.dividing = false;
    this.active = area;
    this.showAreas();
  }

  // What a person draws takes the place of the detected tables under it.
  changed(area) {
    area.found = null;
    const pages = new Set(this.pagesOf(area));
    const covered = (other) => other.found !== null && pages.has(Number(other.pages)) && overlap(area.box, other.box);
    this.all = this.all.filter((other) => !covered(other));
    this.commit();
  }

  add(draft) {
    this.active = { ...draft, pages: String(this.number) };
    this.dividing = false;
    this.all.push(this.active);
    this.changed(this.active);
  }

  remove(area) {
    this.all = this.all.filter((other) => other !== area);
    this.active = null;
    this.commit();
  }

  async clear() {
    const text = `This removes ${count(this.all.length, "area")}, on every page.`;
    if (this.all.length > 1 && !(await ask({ title: "Clear all areas?", text, submit: "Clear" }))) return;
    Object.assign(this, { all: [], active: null, searched: this.last });
    this.stopLooking();
  }

  repeat(area, text) {
    if (!pagesIn(text, this.last)) {
      this.showAreas();
      return toast(`Write the pages like 1-3, 7. The last is ${this.last}.`, { bad: true });
    }
    area.pages = text.trim().replaceAll("–", "-").replaceAll(";", ",").replace(/^all$/i, "1-");
    this.changed(area);
  }

  // A cover or a page of notes has text in the same place, and is no page of the table.
  async repeatWhereAlike(area) {
    const [like, alike] = [this.number, []];
    this.repeating = true;
    this.showHeadline();
    try {
      for (let page = 1; page <= this.last; page++) {
        showProgress(`Trying the area on page ${page} of ${this.last}…`, page - 1, this.last);
        if (page === like || (await api("POST", "alike", { page, like }, { ...area, found: null })).alike) alike.push(page);
      }
    } finally {
      this.repeating = false;
      this.showHeadline();
    }
    const others = Array.from({ length: this.last }, (_, index) => index + 1).filter((page) => !alike.includes(page));
    // An open end takes in the pages that a longer edition adds.
    this.repeat(area, rangesOf(alike).replace(new RegExp(`-${this.last}$`), "-"));
    toast(others.length ? `Left out, since the area holds no such table there: ${others.length > 1 ? "pages" : "page"} ${rangesOf(others)}.` : "", { stay: true });
  }

  divide(area, dividing) {
    Object.assign(this, { active: area, dividing });
    this.showAreas();
    this.drawing.draw();
  }

  async importTemplate(file) {
    const { areas, beyond } = await api("POST", "template", {}, file);
    Object.assign(this, { all: areas, searched: this.last });
    this.save();
    toast(`Imported ${count(areas.length, "area")}.${beyond ? ` Left out: ${beyond} past the last page.` : ""}`);
    await this.turn(this.pagesOf(areas[0])[0]);
  }

  refresh() {
    this.showHeadline();
    this.showAreas();
    this.drawing.draw();
    this.preview();
  }

  showHeadline() {
    const looking = this.searched < this.last;
    const pages = new Set(this.all.flatMap(this.pagesOf));
    const chosen = pages.size ? `${count(this.all.length, "table")} chosen, on ${count(pages.size, this.kind === "sheet" ? "sheet" : "page")}` : "No table is chosen";
    const advice = this.kind === "sheet" ? "Remove the tables that you do not want." : "Drag on the page to draw an area around a table, with its header. Drag an area's handles to adjust it.";
    const search = this.failure ? `Page ${this.searched + 1} could not be searched for tables` : `Looking for tables: page ${this.searched + 1} of ${this.last}…`;
    const more = this.troubles.length > 2 ? ` And ${this.troubles.length - 2} more.` : "";
    fillWith(byId("headline"), looking ? search : chosen);
    fillWith(byId("advice"), this.failure || (this.troubles.length ? this.troubles.slice(0, 2).join(" ") + more : advice));
    byId("retry").hidden = !this.failure;
    byId("stop").hidden = !looking;
    // While pages are unsearched, a download would lack their tables without saying so.
    for (const element of document.querySelectorAll("#check, #save, [data-download]")) element.disabled = looking || this.repeating || !pages.size;
  }

  showAreas() {
    const lines = this.areas().map((area, index) => {
      const dividing = this.dividing && area === this.active;
      const pages = h("input", { value: area.pages, onchange: ({ target }) => this.repeat(area, target.value) });
      const undivide = () => this.changed(Object.assign(area, { dividers: [] }));
      return h(
        "div",
        { class: `line${area === this.active ? " active" : ""}` },
        h("strong", {}, `Table ${index + 1}`),
        h("span", { class: "quiet origin" }, area.found === null ? "drawn" : "detected"),
        area.box && this.last > 1 && [h("label", {}, "on pages ", pages), button("Repeat on every page", () => this.repeatWhereAlike(area))],
        area.box && button(dividing ? "Done with dividers" : "Add column dividers", () => this.divide(area, !dividing), { "aria-pressed": String(dividing) }),
        area.dividers.length > 0 && button(`Clear ${count(area.dividers.length, "divider")}`, undivide),
        button("Remove", () => this.remove(area)),
        dividing && h("span", { class: "quiet" }, "Click between every two columns. Drag a divider out of the area to remove it."),
      );
    });
    fillWith(byId("areas"), lines.length ? lines : h("div", { class: "line quiet" }, "No area on this page."));
  }

  async preview() {
    const turn = ++this.previews;
    byId("tables").classList.add("busy");
    const areas = this.areas();
    try {
      const page = await api("POST", "preview", { page: this.number }, { areas });
      if (turn !== this.previews) return;
      showTables(page, areas.length ? "" : "Draw an area around a table, and its cells appear here.");
      byId("tables").prepend(...page.problems.map((message) => h("p", { class: "notice" }, message)));
    } catch (error) {
      // The table of another page or area must not stay beside this one.
      if (turn === this.previews) showTables({ fields: [], grids: [] }, [`${error.message} `, button("Try again", () => this.preview())]);
    } finally {
      if (turn === this.previews) byId("tables").classList.remove("busy");
    }
  }

  // A request for each page shows progress, and leaves the server with all of them read.
  async readAll() {
    this.save();
    await this.saving;
    const pages = [...new Set(this.all.flatMap(this.pagesOf))];
    for (const [done, page] of pages.entries()) {
      if (pages.length > 1) showProgress(`Reading page ${done + 1} of ${pages.length}…`, done, pages.length);
      await api("POST", "read", { page }, { areas: this.areas(page) });
    }
    toast("");
  }

  async saveRecipe() {
    const text =
      "This makes a group for a report that comes again. Each edition that you add to it is read in the same way, " +
      "checked, and published or held for review.";
    const outcome = h("div", { class: "outcome", role: "status" }, "Drafting the recipe, and trying it on this file… ", h("progress"));
    const name = labelled("The group's name", h("input", { name: "name", required: true, placeholder: "jail-population", autocomplete: "off" }));
    const drafted = this.readAll().finally(() => toast("")).then(() => api("POST", "draft"));
    const show = ({ tables, notes, text }) =>
      fillWith(
        outcome,
        h("strong", {}, "From this file it publishes:"),
        h("ul", {}, tables.map(([table, rows]) => h("li", {}, `${table}: ${count(rows, "row")}`))),
        notes.map((note) => h("p", { class: "quiet" }, `${note.replace(/\.$/, "")}.`)),
        h("details", {}, h("summary", {}, "The recipe"), h("pre", {}, text)),
      );
    drafted.then(show, (error) => fillWith(outcome, h("p", { class: "notice bad" }, error.message)));
    const save = async ({ name }) => {
      await drafted;
      location.assign((await api("POST", "recipe", {}, { name })).link);
    };
    return ask({ title: "Save as recipe", text, body: [name, outcome], submit: "Save", save });
  }
}

new Selecting(given);
