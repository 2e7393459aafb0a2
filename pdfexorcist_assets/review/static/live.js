"use strict";
// Starts the page view against the server, and follows the document through Dagster.

const POLL_MS = 2000;
const PATIENCE_MS = 90000;

const viewer = new Viewer({ page: (page, place) => api("GET", "page", { page, ...place }), picture: fetchPicture });
viewer.editing = new Editing(viewer, reload);
let known = {};
let waitingSince = 0;
let loads = 0;

function showState({ state, progress, duplicateOf }) {
  const overview = known.overview;
  waitingSince = state === "waiting" ? waitingSince || Date.now() : 0;
  const slow = waitingSince && Date.now() - waitingSince > PATIENCE_MS ? " Dagster is busy with others, or is not running." : "";
  if (state === "duplicate") {
    return viewer.setState(state, "Duplicate", { title: "This is a copy", text: `It is the same file as ${duplicateOf}, which stands for both.` });
  }
  if (state === "removed") {
    return viewer.setState("", "Removed", { title: "This document has left the inbox", text: "Its rows are no longer published." });
  }
  if (!overview) {
    const pages = progress?.[1] ? `Page ${progress[0]} of ${progress[1]}. ` : "";
    const text = `${pages}This page fills in by itself.${slow}`;
    return viewer.setState(state, progress ? "Reading" : "Waiting", { title: progress ? "Reading the document…" : "Waiting to be read…", text });
  }
  if (overview.route !== "publish") {
    return viewer.setState(overview.route, overview.route === "review" ? "Needs review" : "Quarantined", {});
  }
  const text = tally(overview);
  if (state === "upload") return viewer.setState("publish", "Checked", { tone: "good", title: "Ready to download", text });
  if (state === "publish") return viewer.setState(state, "Published", { tone: "good", title: "Published", text });
  viewer.setState("waiting", "Waiting to publish", { title: "Nothing is left. Waiting for Dagster to publish it…", text: text + slow });
}

function showReplacement({ lapsed, state }) {
  if (state === "removed") return;
  const text = lapsed ? ` ${count(lapsed, "correction")} made on the earlier file ${lapsed === 1 ? "has" : "have"} lapsed.` : "";
  const buttons = [lapsed > 0 && button("List them", () => showHistory(viewer)), button("Close", () => (byId("replaced").hidden = true))];
  fillWith(byId("replaced"), h("span", { class: "gap" }, `This file has been replaced by another edition.${text}`), buttons).hidden = false;
}

async function reload(advance) {
  const [load, { moves }] = [++loads, viewer];
  const answer = await api("GET", "summary");
  if (load !== loads) return;
  if (known.edition && answer.edition !== known.edition) {
    showReplacement(answer);
    viewer.forgetEdition();
    advance = false;
  }
  known = answer;
  Object.assign(viewer.editing, { revision: known.revision, edition: known.edition, recipeChanges: known.recipeChanges ?? [] });
  if (!known.overview) {
    viewer.overview = null;
    document.body.classList.add("unread");
  }
  showState(known);
  if (known.overview) await viewer.show(known.overview, advance && moves === viewer.moves);
  else viewer.showBanner();
}

async function follow() {
  const now = await api("GET", "state");
  if (known.edition && now.edition !== known.edition) showReplacement(now);
  // Another person's work must not replace the cell under the hands of this one.
  if (changesUnderWay.size || dialogIsOpen() || document.activeElement.matches("#inspector input")) return;
  if (now.revision !== known.revision || (now.state !== known.state && (!known.overview || !known.overview.kind || now.state === "publish"))) await reload(false);
  else showState(Object.assign(known, now));
}

for (const element of document.querySelectorAll("[data-download]")) {
  element.onclick = () => download(element.dataset.download);
}

if (byId("remove")) byId("remove").onclick = async () => (await removeDocument(given.query, known.edition)) && location.assign(byId("remove").dataset.link);

(async () => {
  await reload(true).catch((error) => toast(error.message, { bad: true }));
  for (;;) {
    await pause(POLL_MS);
    if (!document.hidden) await follow().catch((error) => viewer.setState("quarantine", "Out of touch", { title: error.message }));
  }
})();
