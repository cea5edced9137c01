/** Building the page. Whatever a user wrote goes in as text; only the server's own escaped markup goes in as HTML. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return Object.assign(element, /** @type {{}} */ (properties));
}

/** @param {string} html */
export const markup = (html) => el("div", { innerHTML: html });

/** @param {(Node | string)[]} children */
export const row = (...children) => el("div", { className: "row" }, ...children);

/** @param {string} legend @param {(Node | string)[]} children */
export const group = (legend, ...children) => el("fieldset", {}, el("legend", {}, legend), ...children);

/** @param {string} summary @param {(Node | string)[]} children */
export const folded = (summary, ...children) => el("details", {}, el("summary", {}, summary), ...children);

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick, className = "") => el("button", { type: "button", onclick, className }, text);

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  control.ariaLabel = label;
  return el("label", { className: "field" }, el("span", {}, label), control);
}

/** @param {string} label @param {boolean} checked */
export function tick(label, checked = false) {
  const input = el("input", { type: "checkbox", checked });
  return { input, label: el("label", { className: "tick" }, input, label) };
}

/** @param {HTMLSelectElement} menu @param {string[] | Record<string, string>} options @param {string} [none] */
export function fill(menu, options, none) {
  const pairs = Array.isArray(options) ? options.map((value) => [value, value]) : Object.entries(options);
  const all = none ? [["", none], ...pairs] : pairs;
  menu.replaceChildren(...all.map(([value, text]) => el("option", { value }, text)));
  return menu;
}

/** @param {string[] | Record<string, string>} options @param {string} [none] */
export const select = (options, none) => fill(el("select"), options, none);

/** @param {string} action @param {() => unknown} submit @param {(Node | string)[]} children */
export function form(action, submit, ...children) {
  const made = el("form", {}, ...children, row(el("button", { className: "primary" }, action)));
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return made;
}

/** @param {string} text @param {(file: File) => unknown} opened */
export function opener(text, opened, accept = "") {
  const input = el("input", { type: "file", accept, hidden: true, ariaLabel: text });
  input.addEventListener("change", () => {
    if (input.files?.[0]) opened(input.files[0]);
    input.value = "";
  });
  return el(
    "span",
    {},
    input,
    button(text, () => input.click()),
  );
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  el("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
}

/** @param {string} page */
export function print(page) {
  document.querySelector("iframe")?.remove();
  const frame = el("iframe", { srcdoc: page, title: "Report", hidden: true });
  frame.addEventListener("load", () => frame.contentWindow?.print());
  document.body.append(frame);
}

/**
 * Unlike `file.text()`, a FileReader knows the UTF-16 that Notepad can save.
 * @param {File} file @returns {Promise<string>}
 */
export function textOf(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(String(reader.result ?? ""))));
}

/** A schematic that fits its frame, and can be zoomed to full size. */
export function drawing(caption = "") {
  const sheet = el("div", { className: "sheet", tabIndex: 0, role: "region", ariaLabel: "Schematic" });
  const frame = el("div", { className: "drawing" }, sheet, el("p", { className: "quiet" }, caption));
  const zoom = button("Zoom in", () => {
    zoom.textContent = frame.classList.toggle("zoomed") ? "Fit" : "Zoom in";
    sheet.querySelector("[data-probe]")?.scrollIntoView({ block: "center", inline: "center" });
  });
  frame.append(zoom);
  return { frame, sheet };
}

/** @param {HTMLElement} frame @param {(Node | string)[]} panel */
export const bench = (frame, ...panel) =>
  el("div", { className: "bench" }, el("div", { className: "panel" }, ...panel), frame);

/** @type {Promise<unknown> | undefined} */
let plotly;

/** @param {HTMLElement} holder @param {object} figure */
export async function plot(holder, figure) {
  plotly ??= new Promise((onload) => document.head.append(el("script", { src: "plotly.js", onload })));
  await plotly;
  await /** @type {any} */ (window).Plotly.react(holder, figure);
}
