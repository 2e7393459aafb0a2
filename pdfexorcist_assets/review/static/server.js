"use strict";
// Requests to the server. Each failure becomes an Error whose message can be shown as it is.

const root = document.querySelector("meta[name=root]").content;

async function request(method, path, query = {}, body = undefined) {
  const url = `${root}/api/${path}?${new URLSearchParams({ ...given.query, ...query })}`;
  let response;
  try {
    response = await fetch(url, { method, body: body instanceof Blob ? body : JSON.stringify(body) });
  } catch {
    throw new Error("The server does not answer. Is it still running?");
  }
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  const error = new Error(isJson ? (await response.json()).error : await response.text());
  throw Object.assign(error, { status: response.status });
}

const api = async (...args) => (await request(...args)).json();
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

addEventListener("unhandledrejection", (event) => toast(event.reason.message, { bad: true }));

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

// Asks first where the file would hide something from whoever opens it.
async function download(format) {
  const { overview } = await api("GET", "summary");
  if (!overview) throw new Error("This document has not been read yet.");
  const doubts = [
    overview.unresolved && `${count(overview.unresolved, "cell")} could not be verified, and will be left blank.`,
    ...overview.problems.filter((p) => p.blocking && p.kind !== "unresolved").slice(0, 3).map((p) => p.message),
  ].filter(Boolean);
  const body = h("ul", {}, doubts.map((doubt) => h("li", {}, doubt)));
  if (doubts.length && overview.rows) {
    if (!(await ask({ title: "Some of this needs a look", body, submit: "Download anyway" }))) return;
  }
  const response = await request("GET", "download", { format });
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  h("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
}
