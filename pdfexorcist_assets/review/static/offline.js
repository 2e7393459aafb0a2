"use strict";
// Starts the page view in a file that holds all of its pages.

const viewer = new Viewer({
  page: async (number, { row }) => {
    const page = given.pages[number].find(({ first, end }) => first <= row && row < end);
    if (!page) toast("Those rows are not in this file.");
    return page ?? given.pages[number][0];
  },
  picture: async (number) => given.pictures[number],
});
const label = { publish: "Passed", review: "Needs review", quarantine: "Quarantined" }[given.overview.route];
viewer.setState(given.overview.route, label, { tone: "good", title: "Nothing holds this document", text: tally(given.overview) });
viewer.show(given.overview);
