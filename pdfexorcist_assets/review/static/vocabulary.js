"use strict";
// A group's headers and values, with the same buttons as a held document offers.

function offerMappings() {
  const choices = [...document.querySelectorAll("[data-value]")].map((element) => element.dataset.value);
  for (const element of document.querySelectorAll("[data-problem]")) {
    const problem = JSON.parse(element.dataset.problem);
    if (problem.kind === "value") problem.choices = choices.filter((value) => value !== problem.subject);
    fillWith(element, mappingRemedies(problem, () => refresh().then(offerMappings)));
  }
}

offerMappings();
