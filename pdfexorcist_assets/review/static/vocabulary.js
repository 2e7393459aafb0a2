"use strict";
// A group's headers and values, with the same buttons as a held document offers.

const WAITING_MS = 3000;

function offerMappings() {
  const values = [...document.querySelectorAll("[data-value]")].map((element) => element.dataset.value);
  values.sort(new Intl.Collator().compare);
  for (const element of document.querySelectorAll("[data-problem]")) {
    const problem = JSON.parse(element.dataset.problem);
    if (problem.kind === "value") problem.choices = values.filter((value) => value !== problem.subject);
    fillWith(element, mappingRemedies(problem, update));
  }
}

const update = () => refresh().then(offerMappings);

addEventListener("click", ({ target }) => target.dataset.undo && undoRecipeChange(target.dataset.undo, update));

(async () => {
  offerMappings();
  // A new label has the group's documents read again.
  for (;;) {
    await pause(WAITING_MS);
    if ("waiting" in byId("live").dataset && !document.hidden && !dialogIsOpen()) await update().catch(() => {});
  }
})();
