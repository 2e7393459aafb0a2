"use strict";
// Requests to the server. Each failure becomes an Error whose message can be shown as it is.

const root = document.querySelector("meta[name=root]").content;

async function request(method, path, query = {}, body = undefined, headers = {}) {
  const url = `${root}/api/${path}?${new URLSearchParams({ ...given.query, ...query })}`;
  let response;
  try {
    response = await fetch(url, { method, headers, body: body instanceof Blob ? body : JSON.stringify(body) });
  } catch {
    throw new Error("The server does not answer. Is it still running?");
  }
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  const { error, needs } = isJson ? await response.json() : { error: await response.text() };
  throw Object.assign(new Error(error), { status: response.status, needs });
}

const api = async (...args) => (await request(...args)).json();
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const changesUnderWay = new Map();

// Each change is sent when the page shows the one before, and `work` is told whether that one failed.
// The same change again, as from a double click, is made once.
function inTurn(change, work) {
  const key = JSON.stringify(change);
  if (!changesUnderWay.has(key)) {
    const before = Promise.resolve([...changesUnderWay.values()].at(-1));
    changesUnderWay.set(key, before.then(() => work(false), () => work(true)).finally(() => changesUnderWay.delete(key)));
  }
  return changesUnderWay.get(key);
}

// A refusal is for the person to read. Any other error is also a fault, which the console keeps.
addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message, { bad: true });
  if (event.reason.status) event.preventDefault();
});

// Fetches this page again and swaps in its changing part, in which the templates have escaped every text.
async function refresh() {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  if (fresh && !fresh.isEqualNode(byId("live"))) byId("live").replaceWith(fresh);
}

async function fetchPicture(page) {
  const response = await request("GET", "picture", { page });
  const [width, height] = response.headers.get("x-page-size").split(" ").map(Number);
  return { url: URL.createObjectURL(await response.blob()), width, height };
}

const ENCODINGS = {
  cp1252: "Western European (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  cp932: "Japanese (Shift JIS)",
  gb18030: "Chinese (GB 18030)",
  mac_roman: "Western European (Mac)",
  "utf-16-le": "UTF-16",
};

// A file `needs` its password or its encoding.
function askToOpen(needs, message, save) {
  if (needs === "password") {
    const text = "The password is not stored. The file is kept without it, so whoever can open these pages or the data folder can read it.";
    const body = labelled("Password", h("input", { name: "password", type: "password", required: true, autocomplete: "off" }));
    return ask({ title: message, text, body, submit: "Unlock", save });
  }
  const known = h("datalist", { id: "encodings" }, Object.entries(ENCODINGS).map(([value, label]) => h("option", { value }, label)));
  const input = h("input", { name: "encoding", list: "encodings", required: true, placeholder: "cp1252", autocomplete: "off" });
  const text = "Excel on Windows saves cp1252 in western Europe and the Americas. Check the accents in the table afterwards.";
  return ask({ title: message, text, body: [labelled("Encoding", input), known], submit: "Read it", save });
}

function removeDocument({ group, name }, edition = "") {
  const text = "Its rows are withdrawn from the published data. The file is moved to the folder _retired, and its corrections are kept.";
  const save = () => api("DELETE", "document", { group, name, edition });
  return ask({ title: `Remove ${name}?`, text, submit: "Remove", save });
}

let downloading = false;

async function download(format) {
  if (downloading) return;
  downloading = true;
  try {
    if (await mayDownload()) await receive(format);
  } finally {
    downloading = false;
  }
}

// Asks first where the file would hide something from whoever opens it.
async function mayDownload() {
  showProgress("Checking the tables…");
  const { overview } = await api("GET", "summary");
  toast("");
  if (!overview) throw new Error("This document has not been read yet.");
  const doubts = [
    overview.unresolved && `${count(overview.unresolved, "cell")} could not be verified, and will be left blank.`,
    ...overview.problems.filter((p) => p.blocking && p.kind !== "unresolved").slice(0, 3).map((p) => p.message),
  ].filter(Boolean);
  const body = h("ul", {}, doubts.map((doubt) => h("li", {}, doubt)));
  return !(doubts.length && overview.rows) || ask({ title: "Some of this needs a look", body, submit: "Download anyway" });
}

async function receive(format) {
  showProgress("Writing the file…");
  const response = await request("GET", "download", { format });
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const [parts, reader] = [[], response.body.getReader()];
  for (let part, size = 0; (part = (await reader.read()).value); ) {
    parts.push(part);
    showProgress(`Downloading ${name}…`, (size += part.length), response.headers.get("content-length"));
  }
  h("a", { href: URL.createObjectURL(new Blob(parts)), download: name }).click();
  toast(`Downloaded ${name}.`);
}
