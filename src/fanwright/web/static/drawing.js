/** A schematic in a frame: whole if it can then be read, and otherwise large, with what matters in the middle. */

import { el, fillWith } from "./dom.js";

const READABLE = 1.2; // its smallest letters are 9 px
const LEAST_SCALE = 0.85;
const PHONE_PX = 560;
const ZOOM = 1.3;

/** @typedef {[look: string, meaning: string][]} Legend */

/** @type {Legend} */
export const PROBES = [
  ["probe red", "red probe"],
  ["probe black", "black probe"],
  ["wire jumper", "jumper"],
];

/** @param {Legend} legend */
export function drawing(legend) {
  const sheet = el("div", { className: "sheet", tabIndex: 0, role: "region", ariaLabel: "Schematic" });
  const keys = legend.map(([look, meaning]) => el("li", {}, el("i", { className: look }), meaning));
  const svg = () => /** @type {SVGSVGElement} */ (sheet.firstElementChild);
  let scale = 0;

  function whole() {
    const { width, height } = svg().viewBox.baseVal;
    return Math.min(sheet.clientWidth / width, (sheet.clientHeight - 1) / height);
  }

  function firstScale() {
    if (sheet.clientWidth < PHONE_PX) return READABLE;
    const across = sheet.clientWidth / svg().viewBox.baseVal.width;
    return whole() >= LEAST_SCALE ? Math.min(whole(), 1.5) : Math.max(Math.min(across * 0.97, 1), LEAST_SCALE);
  }

  /** About the middle of the frame. @param {number} next */
  function zoom(next) {
    const x = (sheet.scrollLeft + sheet.clientWidth / 2) / (scale || 1);
    const y = (sheet.scrollTop + sheet.clientHeight / 2) / (scale || 1);
    scale = Math.min(Math.max(next, Math.min(whole(), 1)), 3);
    sheet.style.setProperty("--width", `${svg().viewBox.baseVal.width * scale}px`);
    sheet.scrollTo(x * scale - sheet.clientWidth / 2, y * scale - sheet.clientHeight / 2);
  }

  /** On the first of these parts and wires that is drawn. @param {string[]} names */
  function centre(names) {
    const selectors = names.map((name) => `[data-part="${CSS.escape(name)}"], [data-wire="${CSS.escape(name)}"]`);
    const found = selectors.map((selector) => sheet.querySelector(selector)).find(Boolean);
    const target = (found ?? sheet.querySelector("[data-part]") ?? svg()).getBoundingClientRect();
    const view = sheet.getBoundingClientRect();
    sheet.scrollBy(
      target.x + target.width / 2 - view.x - view.width / 2,
      target.y + target.height / 2 - view.y - view.height / 2,
    );
  }

  /** @param {string} label @param {string} text @param {() => number} next */
  const zoomer = (label, text, next) =>
    el("button", { type: "button", ariaLabel: label, onclick: () => svg() && zoom(next()) }, text);
  const zoomers = el(
    "div",
    { className: "zoomers" },
    zoomer("Zoom out", "−", () => scale / ZOOM),
    zoomer("Zoom in", "+", () => scale * ZOOM),
    zoomer("Show all of it", "All", whole),
  );
  const frame = el("div", { className: "drawing" }, sheet, zoomers, el("ul", { className: "legend" }, ...keys));

  /** With no `focus`, it stays where the person has put it. @param {string} markup @param {string[]} [focus] */
  function show(markup, focus) {
    const { scrollLeft, scrollTop } = sheet;
    fillWith(sheet, markup).scrollTo(scrollLeft, scrollTop);
    if (!scale) zoom(firstScale());
    if (focus) centre(focus);
  }

  return { frame, sheet, show };
}

/** @param {HTMLElement} frame @param {(Node | string)[]} panel */
export const bench = (frame, ...panel) =>
  el("div", { className: "bench" }, el("div", { className: "panel" }, ...panel), frame);
