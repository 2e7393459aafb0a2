"use strict";
// The buttons that deal with each kind of problem.

const TYPES = { text: "Text", int: "Whole numbers", number: "Numbers", money: "Money", percent: "Percentages", date: "Dates" };
const MOST_SUGGESTIONS = 2;

const options = (entries, chosen) => entries.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
const leading = (index) => (index ? {} : { class: "primary" });

// Those that this tab made on this page, which are the ones that its U may undo.
const ownRecipeChanges = () => JSON.parse(sessionStorage[location.pathname] ?? "[]");

function changeRecipe(path, query, body, done) {
  return inTurn([path, query, body], async () => {
    const { change } = await api("POST", path, query, body);
    sessionStorage[location.pathname] = JSON.stringify([...ownRecipeChanges(), change]);
    await done();
    toast(["The recipe is updated, for every document of this group.", button("Undo", () => undoRecipeChange(change, done))]);
  });
}

async function undoRecipeChange(change, done) {
  const { what } = await api("DELETE", "recipe-change", { change });
  await done();
  toast(`Undone: ${what}.`);
}

// For a problem that a change to the recipe settles; otherwise null. `done` runs after the change.
function mappingRemedies(problem, done) {
  const { table, subject, suggestions = [] } = problem;
  const likely = suggestions.slice(0, MOST_SUGGESTIONS);
  const map = (mapping) => changeRecipe("mappings", {}, { table, ...mapping }, done);

  if (problem.kind === "drift") {
    const other = () => {
      const body = labelled("Column", h("select", { name: "column" }, options(problem.columns.map((name) => [name, name]))));
      const save = ({ column }) => map({ action: "map_header", printed: subject, column });
      ask({ title: `Which column is “${subject}”?`, body, submit: "Confirm", save });
    };
    const fresh = async () => {
      const { type } = await api("GET", "column-type", { table, header: subject });
      const body = [
        labelled("Its name in the published table", h("input", { name: "column", value: subject, required: true })),
        labelled("What it holds", h("select", { name: "type" }, options(Object.entries(TYPES), type))),
      ];
      const save = (typed) => map({ action: "add_column", printed: subject, ...typed });
      ask({ title: "Add a column", text: "It stays blank for the editions that lack it.", body, submit: "Add it", save });
    };
    return [
      likely.map((column, i) => button(`It is “${column}”`, () => map({ action: "map_header", printed: subject, column }), leading(i))),
      button(likely.length ? "Another column…" : "A known column…", other),
      button("A new column…", fresh),
      button("Leave it out", () => map({ action: "ignore_header", printed: subject })),
    ];
  }
  if (problem.kind === "missing_column") {
    return [
      likely.map((printed, i) => button(`It is printed as “${printed}”`, () => map({ action: "map_header", printed, column: subject }), leading(i))),
      button("Editions may lack it", () => map({ action: "allow_absent", column: subject })),
    ];
  }
  if (problem.choices) {
    const means = (value) => map({ action: "map_value", column: problem.column, printed: subject, value });
    const other = () => {
      const body = labelled("Value", h("select", { name: "value" }, options(problem.choices.map((value) => [value, value]))));
      ask({ title: `What does “${subject}” stand for?`, body, submit: "Confirm", save: ({ value }) => means(value) });
    };
    if (problem.mapped) return [button("Change…", other), button("Take it back", () => means(subject))];
    return [
      likely.map((value, i) => button(`It means “${value}”`, () => means(value), leading(i))),
      button(likely.length ? "Another value…" : "It means…", other),
      problem.closed !== false && button("Allow it as it is", () => means(subject)),
    ];
  }
  return null;
}

// Where a typed value is at stake, the likeliest mistake is the typist's.
function remedies(editing, problem) {
  const undos = (problem.typed ?? []).map(({ id, who, text, row }, i) =>
    button(`Undo ${who}’s ${row ? "added row" : text ? `“${text}”` : "blank"}`, () => editing.undo(id), leading(i)),
  );
  return [undos, otherRemedies(editing, problem)];
}

function otherRemedies(editing, problem) {
  const { viewer, seen } = editing;
  const { subject } = problem;
  const mappings = mappingRemedies(problem, () => editing.reload(true));
  if (mappings) return mappings;
  if (problem.kind === "structure") return editing.repairing.remedies(problem);
  if (problem.needs) {
    const save = async (typed) => {
      await api("POST", "open", { edition: seen.edition }, typed);
      await editing.reload(false);
    };
    return button(`Give its ${problem.needs}…`, () => askToOpen(problem.needs, problem.message, save), { class: "primary" });
  }
  if (problem.kind === "stale_correction" || problem.kind === "lapsed_approval") {
    return button("Undo it", () => editing.undo(subject), { class: "primary" });
  }
  if (problem.kind === "missing_field") {
    const page = problem.field === "page" ? problem.page : null;
    const body = () => [
      labelled(subject, h("input", { name: "text", required: true, autocomplete: "off" })),
      labelled("Where you found it (optional)", h("input", { name: "why", autocomplete: "off" })),
    ];
    const save = (typed) => editing.save({ action: "supply", field: subject, page, ...typed, ...seen }, "The field is saved.");
    return button("Type it…", () => ask({ title: "Supply the field", body: body(), submit: "Save", save }), { class: "primary" });
  }
  if (problem.waiver) {
    const waive = () => {
      const text = "The document is published without it. If it is data, correct the cell or add the row instead.";
      const body = labelled("Why is it not data?", h("input", { name: "why", required: true, autocomplete: "off" }));
      const save = ({ why }) => editing.save({ action: "waive", text: problem.waiver, why, ...seen }, "It is left out.");
      ask({ title: "Leave it out", text, body, submit: "Leave it out", save });
    };
    return button("It is not data: leave it out…", waive, { key: "m" });
  }
  if (problem.approvable) {
    const approve = async () => {
      if (problem.cell && viewer.cell?.key !== problem.cell) await viewer.goTo(problem.cell);
      editing.approve(problem.cell ? viewer.cell : null, problem, seen);
    };
    return button(problem.typed?.length ? "Approve with it…" : "The source is wrong: approve…", approve, { key: "m" });
  }
  return [];
}
