"use strict";
// The chosen cell: its enlargement, each engine's ballot, and the checks that run through it.

const CROP_PIXELS = [290, 104];
const EVIDENCE = { characters: "characters", placement: "row and column", ink: "ink" };
const OUTCOMES = { failed: "×", unjudged: "?", approved: "✓", passed: "✓" };
const CANDIDATE_KEYS = "abcde";

const involves = (finding, key) => finding.at === key || finding.suspect === key || finding.parts.includes(key);
const quoted = (text) => (text ? h("span", { class: "reading", dir: "auto" }, text) : h("em", {}, "blank"));

// A header far taller than it is wide is printed upward.
const isSideways = ({ box, text, rowSpan }) => !rowSpan && text.length > 4 && box[3] - box[1] > 2 * (box[2] - box[0]);

function findingsThrough(page, key) {
  const gravity = (finding) => Object.keys(OUTCOMES).indexOf(finding.outcome);
  return page.findings.filter((finding) => involves(finding, key)).sort((a, b) => gravity(a) - gravity(b));
}

// A reading with the stretch marked in which it differs from the others, which may be a single dot.
function contrasted(text, readings) {
  const [own, ...others] = [text, ...readings.filter((other) => other && other !== text)].map((reading) => [...reading]);
  if (!text || !others.length) return quoted(text);
  let [head, tail] = [0, 0];
  const shortest = Math.min(own.length, ...others.map((other) => other.length));
  while (head < shortest && others.every((other) => other[head] === own[head])) head++;
  while (head + tail < shortest && others.every((other) => other.at(-1 - tail) === own.at(-1 - tail))) tail++;
  const part = (from, to) => own.slice(from, to).join("");
  return quoted([part(0, head), h("mark", {}, part(head, own.length - tail)), part(own.length - tail)]);
}

function ballotList(cell, editing) {
  const candidates = cell.ballots.filter(([text]) => text !== null);
  const lines = cell.ballots.map((ballot) => {
    const [text, engines, note] = ballot;
    const doubtful = candidates.length > 1 || cell.status === "unresolved";
    const offered = editing && text !== null && (doubtful || text !== cell.text);
    const key = CANDIDATE_KEYS[candidates.indexOf(ballot)];
    return h(
      "li",
      {},
      text === null ? h("em", {}, "failed") : contrasted(text, candidates.map(([reading]) => reading)),
      h("span", { class: "quiet" }, engines.join(", "), note && ` (${note})`),
      offered && button("Accept", () => editing.set(cell, text), { key, "aria-label": `Accept ${text || "blank"}` }),
    );
  });
  const lacking = Object.keys(EVIDENCE).filter((kind) => !cell.evidence.includes(kind));
  const words = (kinds) => kinds.map((kind) => EVIDENCE[kind]).join(", ");
  const voted = cell.ballots.length > 0 && !cell.address;
  const notes = [
    cell.status === "corrected" && `Corrected by ${cell.reason}`,
    voted && cell.evidence.length > 0 && `Confirmed: ${words(cell.evidence)}`,
    voted && lacking.length > 0 && `Not confirmed: ${words(lacking)}`,
    cell.opposed && `Placed elsewhere by: ${cell.opposed.join(", ")}`,
    cell.settled && "The totals chose this reading",
  ];
  const evidence = h("p", { class: "quiet" }, notes.filter(Boolean).map((note) => `${note.replace(/\.$/, "")}. `));
  return [h("h3", {}, cell.ballots.length ? "What each engine read" : "Where it comes from"), h("ul", { class: "ballots" }, lines), evidence];
}

function findingWords(finding, cells) {
  const typed = [finding.at, ...finding.parts].some((key) => cells.get(key)?.typist);
  const typist = cells.get(finding.at)?.typist;
  if (finding.outcome === "approved") return `Approved${typed ? "" : " as printed"} by ${finding.message}`;
  if (finding.printed === undefined || finding.outcome === "unjudged") return finding.message || "Holds.";
  if (finding.outcome === "passed") return finding.message || `Adds up to ${finding.printed}.`;
  return `${typist ? `${typist} typed` : "Printed"} ${finding.printed}, but it comes to ${finding.computed}: off by ${finding.gap}.`;
}

function findingList(viewer, cell) {
  const findings = findingsThrough(viewer.page, cell.key);
  const lines = findings.map((finding) =>
    h(
      "li",
      { onmouseenter: () => viewer.highlight([finding]), onmouseleave: () => viewer.highlight() },
      h("span", { class: `sign outcome-${finding.outcome}`, role: "img", "aria-label": finding.outcome }, OUTCOMES[finding.outcome]),
      h("span", {}, findingWords(finding, viewer.cells), " ", h("span", { class: "quiet" }, finding.check)),
      finding.at && finding.at !== cell.key && button("Go to total", () => viewer.goTo(finding.at)),
    ),
  );
  const none = h("p", { class: "quiet" }, "No total runs through this cell.");
  return [h("h3", {}, "Checks through this cell"), findings.length ? h("ul", { class: "findings" }, lines) : none];
}

function showInspector(viewer) {
  const { cell, sheet, editing } = viewer;
  if (!cell) {
    const hint = sheet.pictured
      ? "Click a cell, on the page or in the table, to see it enlarged with what each engine read."
      : "Click a cell to see the checks that run through it.";
    return fillWith(byId("inspector"), h("p", { class: "empty" }, hint));
  }
  const grid = viewer.gridOf(cell);
  const inBody = grid && cell.row >= grid.headerRows;
  const within = inBody ? [cell.col && labelOf(grid, cell.row), grid.names[cell.col] ?? headerOf(grid, cell.col)] : ["Header"];
  const place = cell.name ?? [cell.address, ...within].filter(Boolean).join(" · ");
  const status = cell.status === "direct" && cell.mark === "verified" ? "Read exactly" : MARKS[cell.mark][1];
  const heading = h("h3", {}, h("span", { class: "place", title: place }, place), h("span", { class: "status" }, sign(cell.mark), status));
  viewer.cropFrame = h("div", { class: "crop" });
  fillWith(
    byId("inspector"),
    sheet.pictured && h("div", { class: "printed" }, h("h3", {}, "As printed"), viewer.cropFrame),
    h("div", { class: "value" }, heading, editing ? editing.form(cell) : h("p", { class: "large" }, quoted(cell.text))),
    (sheet.pictured || cell.status === "corrected") && h("div", {}, ballotList(cell, editing)),
    h("div", {}, findingList(viewer, cell)),
  );
  showCrop(viewer);
}

function showCrop({ cell, sheet, cropFrame }) {
  if (!cell?.box) cropFrame?.replaceChildren(h("p", { class: "quiet" }, "It has no place on the page."));
  else if (sheet.size) fillWith(cropFrame, sheet.crop(cell.box, ...CROP_PIXELS, isSideways(cell)));
}
