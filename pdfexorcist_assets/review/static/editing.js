"use strict";
// Corrections. Each is sent with the cell as it was shown, so that the server can refuse one that is overtaken.

class Editing {
  keys = [
    ["Enter", "Type the cell's value; so does a digit or a capital"],
    ["A / B / C", "Accept the first, second or third reading"],
    ["R", "Add a row"],
    ["X", "Drop the row"],
    ["M", "Approve a misprint of the source"],
    ["U", "Undo your last correction"],
  ];

  constructor(viewer, reload) {
    Object.assign(this, { viewer, reload, busy: false, revision: "" });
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
    const change = (event) => {
      event.target.closest("dialog").close();
      this.sign();
    };
    return localStorage.who && h("p", { class: "quiet" }, `You are correcting as ${localStorage.who}. `, button("Change", change));
  }

  async save(change, said) {
    if (this.busy) return;
    this.busy = true;
    try {
      const who = localStorage.who || (await this.sign());
      if (!who) throw new Error("Nothing was saved: a correction needs your name.");
      toast("Saving, and checking the totals again…", { stay: true });
      await api("POST", "corrections", {}, { who, revision: this.revision, ...change });
      await this.reload(true);
      const fails = this.viewer.problem?.kind === "failed" && this.viewer.problem.cell === change.cell?.key;
      toast(change.action === "set" && fails ? `${said} But a check through it fails.` : said);
    } catch (error) {
      toast("");
      if (error.status === 409) await this.reload(false);
      throw error;
    } finally {
      this.busy = false;
    }
  }

  set(cell, text, why = "") {
    return this.save({ action: "set", cell, text, why }, text ? `Saved “${text}”.` : "Saved as blank.");
  }

  undo(entry = null) {
    return this.save({ action: "undo", entry }, "Undone.");
  }

  drop(cell) {
    return this.save({ action: "drop_row", cell }, "The row is dropped. U brings it back.");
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

  approve(cell, message) {
    const { revision } = this;
    const save = ({ why }) => this.save({ action: "approve", cell, text: message, why, revision }, "Approved as printed.");
    const body = [
      h("p", { class: "notice" }, message),
      labelled("How do you know?", h("input", { name: "why", required: true, autocomplete: "off" })),
    ];
    const text =
      "Do this only when the table says what the page prints, and the page itself is wrong. " +
      "The numbers are published as printed, with your reason. If the table changes, the approval lapses.";
    return ask({ title: "Approve a misprint of the source", text, body, submit: "Approve", save });
  }

  remedies(problem) {
    return remedies(this, problem);
  }

  form(cell) {
    const text = h("input", { id: "typed", value: cell.text, dir: "auto", "aria-label": "Value", autocomplete: "off" });
    const why = h("input", { placeholder: "Why (optional)", "aria-label": "Why", autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      // A one-line input cannot hold a cell's line breaks, and confirming a cell must not change it.
      this.set(cell, text.value === cell.text.replace(/[\r\n]/g, "") ? cell.text : text.value, why.value);
    };
    const onkeydown = (event) => event.key === "Escape" && this.viewer.choose(cell.key);
    const rows = !cell.name && [
      button("Add a row", () => this.add(cell), { key: "r" }),
      button("Drop this row", () => this.drop(cell), { key: "x" }),
    ];
    const save = h("button", { class: "primary" }, "Save");
    return h("form", { onsubmit, onkeydown }, h("div", { class: "line" }, text, save), why, h("div", { class: "line" }, rows));
  }

  press(event) {
    const { key } = event;
    const chord = event.ctrlKey || event.metaKey;
    // Keys typed during a save were meant for a cell that may no longer be the chosen one.
    if (this.busy) return !chord && key.length === 1;
    if (chord ? key === "z" : key === "u") return Boolean(this.undo());
    if (chord || event.altKey) return false;
    const offered = /^[a-z]$/.test(key) && key !== "n" && document.querySelector(`button[data-key="${key}"]`);
    if (offered) {
      offered.click();
      return true;
    }
    const starts = /^[\p{Lu}\p{N}(.$€£-]$/u.test(key);
    if (!byId("typed") || !(starts || (key === "Enter" && !event.target.matches("button, a")))) return false;
    byId("typed").select();
    byId("typed").focus();
    if (starts) byId("typed").value = key;
    return true;
  }
}
