"use strict";
// Elements, dialogs and messages. Strings become text nodes here, and are never parsed as markup.

const byId = (id) => document.getElementById(id);
const given = JSON.parse(byId("given")?.textContent ?? "{}");
const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const clamp = (n, low, high) => Math.min(Math.max(n, low), high);
const ordered = ([a, b, c, d]) => [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
const overlap = (a, b) => a && b && a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fillWith(element, children);
}

function fillWith(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

const h = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const rect = ([x0, top, x1, bottom], attributes) =>
  svg("rect", { x: x0, y: top, width: x1 - x0, height: bottom - top, ...attributes });

function button(label, onclick, { key, ...attributes } = {}) {
  const shortcut = key && h("kbd", { "aria-hidden": "true" }, key.toUpperCase());
  return h("button", { type: "button", onclick, "data-key": key, ...attributes }, label, shortcut);
}

const labelled = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

const TOAST_MS = 6000;
const ERROR_MS = 15000;
let toastTimer;

function toast(message, { bad = false, stay = false } = {}) {
  const element = fillWith(byId("toast"), message, bad && button("Close", () => toast("")));
  element.hidden = !message;
  element.className = bad ? "bad" : "";
  clearTimeout(toastTimer);
  if (!stay) toastTimer = setTimeout(() => (element.hidden = true), bad ? ERROR_MS : TOAST_MS);
}

const clearError = () => byId("toast").matches(".bad") && toast("");
addEventListener("keydown", (event) => event.key === "Escape" && clearError());
addEventListener("pointerdown", (event) => event.target.closest?.("#toast") || clearError());

// Without `done`, the bar only shows that work goes on.
const showProgress = (words, done, total) => toast([words, h("progress", { value: done, max: total })], { stay: true });

// Resolves to the form's values, or to null if it is closed. If `save` throws, the form stays, with the reason.
function ask({ title, text, body, submit, save, wide }) {
  return new Promise((resolve) => {
    let values = null;
    const trouble = h("p", { class: "notice bad", role: "alert", hidden: true });
    const confirm = submit && h("button", { class: "primary" }, submit);
    const onsubmit = async (event) => {
      event.preventDefault();
      const typed = Object.fromEntries(new FormData(event.target));
      confirm.disabled = true;
      try {
        await save?.(typed);
        values = typed;
        dialog.close();
      } catch (error) {
        fillWith(trouble, error.message).hidden = false;
        confirm.disabled = false;
      }
    };
    const cancel = button(submit ? "Cancel" : "Close", () => dialog.close());
    const onclose = () => {
      dialog.remove();
      resolve(values);
    };
    const form = h("form", { onsubmit }, h("h2", {}, title), text && h("p", {}, text), body, trouble);
    form.append(h("div", { class: "actions" }, cancel, confirm));
    const dialog = h("dialog", { onclose, class: wide === true ? "wide" : wide, "aria-label": title }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
}

const dialogIsOpen = () => Boolean(document.querySelector("dialog[open]"));
const isTyping = (event) => event.target.matches("input:not([type=checkbox]), select, textarea");

// Scrolls one pane, and only if the element is not in clear view beyond the margins, which are in pixels.
function reveal(scroller, element, left, top) {
  const pane = scroller.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  const by = (low, high, from, to) => (low < from || high > to - 16 ? (low + high - from - to) / 2 : 0);
  scroller.scrollBy(by(box.left, box.right, pane.left + left, pane.right), by(box.top, box.bottom, pane.top + top, pane.bottom));
}
