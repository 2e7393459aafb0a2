"use strict";
// The page view's three lists: its problems, its corrections and its keys.

const VIEWER_KEYS = [
  ["N / P", "Next or previous problem"],
  ["G", "Next cell of this page on which an engine dissented"],
  ["← ↑ → ↓", "Move between cells, and on to the next table or the fields"],
  ["[ / ]", "Previous or next page"],
];

const closing = (act) => (event) => {
  event.target.closest("dialog").close();
  act();
};

function showProblems(viewer) {
  const { problems, problemCount } = viewer.overview;
  const lines = problems.map((problem, index) => {
    const title = h("strong", {}, problem.title, problem.page && `, page ${problem.page}`);
    return h("li", {}, h("div", {}, title, h("p", { class: "quiet" }, problem.message)), button("Show", closing(() => viewer.visit(index))));
  });
  ask({ title: count(problemCount, "problem"), body: h("ul", { class: "entries" }, lines), wide: true });
}

function showHistory({ overview, editing }) {
  const list = (entries, undo) => {
    const lines = entries.map((entry) => {
      const when = new Date(entry.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const credit = h("p", { class: "quiet" }, [entry.who, when, entry.why].filter(Boolean).join(" · "));
      return h("li", {}, h("div", {}, entry.what, credit), undo && button("Undo", closing(() => undo(entry.id))));
    });
    return h("ul", { class: "entries" }, lines);
  };
  const [history, lapsed, changes] = [overview?.history ?? [], overview?.lapsed ?? [], editing?.recipeChanges ?? []];
  const body = [
    list(history, editing && ((id) => editing.undo(id))),
    lapsed.length > 0 && [h("h3", {}, "Made on a file that this one replaced, and not applied"), list(lapsed)],
    changes.length > 0 && [h("h3", {}, "Changes to the group's recipe"), list(changes.toReversed(), (id) => undoRecipeChange(id, () => editing.reload(false)))],
    editing?.signature(),
  ];
  ask({ title: "Corrections", text: !history.length && "Nobody has corrected this edition.", body, wide: true });
}

function showKeys({ editing }) {
  const lines = [...VIEWER_KEYS, ...(editing?.keys ?? [])];
  const body = h("dl", { class: "keys" }, lines.map(([keys, what]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, what)]));
  ask({ title: "Keys", body });
}
