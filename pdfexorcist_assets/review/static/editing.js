"use strict";
// Corrections. Each is sent with the cell and the edition as they were shown, so that the server can refuse one that is overtaken.

class Editing {
  keys = [
    ["Enter", "Type the cell's value; so does a digit or a capital"],
    ["A / B / C", "Accept the first, second or third reading"],
    ["R", "Add a row"],
    ["X", "Drop the row"],
    ["T", "Repair the table's structure"],
    ["M", "Approve a misprint of the source, or a table in doubt"],
    ["U", "Undo your last action"],
  ];

  // `draft` is what is being typed: the cell as it was when typing began, and the form's two texts.
  constructor(viewer, reload) {
    Object.assign(this, { viewer, reload, revision: "", edition: "", recipeChanges: [], draft: null });
    this.repairing = new Repairing(this);
    byId("undo").onclick = () => this.undo();
  }

  async sign() {
    const input = h("input", { name: "who", required: true, maxlength: 100, pattern: ".*\\S.*", value: localStorage.who });
    const text = "Each correction is kept with the name of the person who made it. This browser remembers yours.";
    const typed = await ask({ title: "Who is correcting?", text, body: labelled("Your name", input), submit: "Continue" });
    if (typed) localStorage.who = typed.who.trim();
    return typed && localStorage.who;
  }

  signature() {
    const change = closing(() => this.sign());
    return localStorage.who && h("p", { class: "quiet" }, `You are correcting as ${localStorage.who}. `, button("Change", change));
  }

  // A dialog takes this when it opens, since the page may have moved on by the time it is sent.
  get seen() {
    return { revision: this.revision, edition: this.edition };
  }

  // `said` is the message, or makes it from the answer. With `advance`, the next problem follows.
  save(change, said, advance = true) {
    const [{ seen }, { moves }] = [this, this.viewer];
    return inTurn(change, () => this.send({ ...seen, ...change }, said, moves, advance));
  }

  // A person who has gone on since `moves` is left where they are.
  async send(change, said, moves, advance = true) {
    const { viewer } = this;
    try {
      const who = localStorage.who || (await this.sign());
      if (!who) throw new Error("Nothing was saved: a correction needs your name.");
      toast("Saving, and checking the totals again…", { stay: true });
      const answer = await api("POST", "corrections", {}, { who, ...change });
      await this.reload(advance && moves === viewer.moves);
      const fails = change.action === "set" && viewer.problem?.typed?.some(({ id }) => answer.saved.includes(id));
      toast(fails ? `${said} But a check through it fails.` : (said.call?.(null, answer) ?? said));
    } catch (error) {
      toast("");
      if (error.status === 409) await this.reload(false);
      const stayed = moves === viewer.moves;
      if (change.action === "set" && !(stayed && this.giveBack(change))) error.message += ` You typed “${change.text}”.`;
      // The message of their next change would take the place of this one.
      if (!stayed) ask({ title: "An earlier change needs a look", text: error.message });
      throw error;
    }
  }

  // A refused value returns to the box, over the cell as the person now sees it.
  giveBack({ cell, text, why }) {
    const { viewer } = this;
    if (!viewer.cell || identity(viewer.cell) !== identity(cell)) return false;
    this.draft = { cell: viewer.cell, text, why };
    viewer.choose(viewer.cell.key, false);
    byId("typed").focus();
    byId("typed").setSelectionRange(text.length, text.length);
    return true;
  }

  set(cell, text, why = "") {
    return this.save({ action: "set", cell, text, why }, text ? `Saved “${text}”.` : "Saved as blank.");
  }

  // Without an entry, the later of this person's last correction and their last change to the recipe.
  undo(entry = null) {
    const [{ seen }, { moves }] = [this, this.viewer];
    return inTurn(["undo", entry], (lastFailed) => {
      // It was meant for a change that was never made, and would undo the one before.
      if (lastFailed && !entry) return;
      const mapping = this.recipeChanges.findLast(({ id }) => ownRecipeChanges().includes(id));
      const correction = this.viewer.overview?.history.find(({ who }) => who === localStorage.who);
      if (!entry && mapping && !(correction && new Date(correction.when) > new Date(mapping.when))) {
        return undoRecipeChange(mapping.id, () => this.reload(false));
      }
      return this.send({ ...seen, action: "undo", entry }, ({ undone }) => `Undone: ${undone[0] ?? "your last correction"}.`, moves);
    });
  }

  async drop(cell) {
    await this.save({ action: "drop_row", cell }, "The row is dropped. U brings it back.");
    if (!this.viewer.cell) this.viewer.choose(cell.key, false);
  }

  add(cell) {
    const grid = this.viewer.gridOf(cell);
    const inputs = Array.from({ length: grid.cols }, (_, col) =>
      labelled(headerOf(grid, col), h("input", { name: `cell${col}`, autocomplete: "off" })),
    );
    const beside = labelOf(grid, cell.row);
    const sides = [
      h("option", { value: "add_below" }, `Below “${beside}”`),
      h("option", { value: "add_above" }, `Above “${beside}”`),
    ];
    const save = (typed) => {
      const texts = inputs.map((_, col) => typed[`cell${col}`]);
      return this.save({ action: typed.action, cell, texts, why: typed.why }, "The row is added.");
    };
    const body = [
      h("div", { class: "row-cells" }, inputs),
      labelled("Where", h("select", { name: "action" }, sides)),
      labelled("Why (optional)", h("input", { name: "why", autocomplete: "off" })),
    ];
    const text = "Type it as the page prints it, and leave blank what is blank.";
    return ask({ title: "Add a row", text, body, submit: "Add the row", save, wide: grid.cols > 4 });
  }

  approve(cell, { message, typed = [] }, seen) {
    const said = typed.length ? "Approved, with what was typed." : "Approved as printed.";
    const save = ({ why }) => this.save({ action: "approve", cell, text: message, why, ...seen }, said);
    const body = [
      h("p", { class: "notice" }, message),
      labelled("How do you know?", h("input", { name: "why", required: true, autocomplete: "off" })),
    ];
    const caution = typed.length
      ? `${typed[0].who} typed “${typed[0].text}”, which may be the mistake. Do this only when you have compared it with the page. It is published as typed`
      : "Do this only when the table says what the page prints, and the page itself is wrong. The numbers are published as printed";
    const title = typed.length ? "Approve a check that fails on a typed value" : "Approve a misprint of the source";
    return ask({ title, text: `${caution}, with your reason. If the table changes, the approval lapses.`, body, submit: "Approve", save });
  }

  remedies(problem) {
    return remedies(this, problem);
  }

  form(cell) {
    const kept = this.draft && identity(this.draft.cell) === identity(cell) ? this.draft : null;
    this.draft = kept;
    const text = h("input", { id: "typed", value: kept?.text ?? cell.text, dir: "auto", "aria-label": "Value", autocomplete: "off" });
    const why = h("input", { value: kept?.why, placeholder: "Why (optional)", "aria-label": "Why", autocomplete: "off" });
    const oninput = () => {
      this.draft = { cell, ...this.draft, text: text.value, why: why.value };
      this.viewer.moves++;
    };
    const onsubmit = (event) => {
      event.preventDefault();
      const seen = this.draft?.cell ?? cell;
      this.draft = null;
      byId("tables").focus({ preventScroll: true });
      // A one-line input cannot hold a cell's line breaks, and confirming a cell must not change it.
      this.set(seen, text.value === seen.text.replace(/[\r\n]/g, "") ? seen.text : text.value, why.value);
    };
    const onkeydown = (event) => {
      if (event.key !== "Escape") return;
      this.draft = null;
      this.viewer.choose(cell.key);
    };
    const rows = !cell.name && [
      button("Add a row", () => this.add(cell), { key: "r" }),
      button("Drop this row", () => this.drop(cell), { key: "x" }),
    ];
    const save = h("button", { class: "primary" }, "Save");
    return h("form", { onsubmit, onkeydown, oninput }, h("div", { class: "line" }, text, save), why, h("div", { class: "line" }, rows));
  }

  // The cell that was being typed in is gone. A dialog takes the next keys, which were meant for it.
  loseDraft() {
    const { draft } = this;
    this.draft = null;
    if (draft) ask({ title: "That cell is gone", text: `The document changed as you typed “${draft.text}”, which was not saved.` });
  }

  press(event) {
    const { key } = event;
    const chord = event.ctrlKey || event.metaKey;
    if (chord ? key === "z" : key === "u") return Boolean(this.undo());
    if (chord || event.altKey) return false;
    if (key === "Escape" && this.repairing.cutting) this.repairing.toggle(true);
    const offered = /^[a-z]$/.test(key) && key !== "n" && document.querySelector(`button[data-key="${key}"]`);
    if (offered) {
      offered.click();
      return true;
    }
    const starts = /^[\p{Lu}\p{N}(.$€£-]$/u.test(key);
    const input = byId("typed");
    if (!input || !(starts || (key === "Enter" && !event.target.matches("button, a")))) return false;
    input.select();
    input.focus();
    if (starts) input.value = key;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return true;
  }
}
