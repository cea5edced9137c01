/** The key, the switches and the sliders of the Explore page. */

import { choose, el, field, row, select, tick } from "../dom.js";
import { KEYS } from "../steps.js";

/** @typedef {{unit: string, scale: number, offset: number}} Unit  of which 1 metric unit is `scale`, past `offset` */

/** Metric, and then American. @type {Record<string, Unit[]>} */
const UNITS = {
  temperature: [
    { unit: "°C", scale: 1, offset: 0 },
    { unit: "°F", scale: 1.8, offset: 32 },
  ],
  pressure: [
    { unit: "kPa", scale: 1, offset: 0 },
    { unit: "psi", scale: 0.145038, offset: 0 },
  ],
  speed: [
    { unit: "km/h", scale: 1, offset: 0 },
    { unit: "mph", scale: 0.621371, offset: 0 },
  ],
};
/** In metric units. Some are shown only where the rules read them. */
const SLIDERS = {
  coolant: { label: "Coolant", units: UNITS.temperature, least: 0, most: 130, first: 80, always: true },
  ac_pressure: { label: "A/C pressure", units: UNITS.pressure, least: 300, most: 3000, first: 900, always: true },
  speed: { label: "Road speed", units: UNITS.speed, least: 0, most: 160, first: 0, always: true },
  transmission: { label: "Transmission", units: UNITS.temperature, least: 20, most: 160, first: 60, always: false },
  oil: { label: "Oil", units: UNITS.temperature, least: 20, most: 170, first: 90, always: false },
  ambient: { label: "Outside air", units: UNITS.temperature, least: -20, most: 50, first: 20, always: false },
};

/** @param {import("../main.js").Reply} about @param {Record<string, any>} setup @param {boolean} fahrenheit @param {() => void} changed */
export function controls(about, setup, fahrenheit, changed) {
  const shown = Object.entries(SLIDERS).filter(([word, { always }]) => always || about.inputs.includes(word));
  const sliders = shown.map(([word, range]) => slider(setup, word, range, range.units[Number(fahrenheit)], changed));
  return [switches(about, setup, changed), ...sliders];
}

/** @param {import("../main.js").Reply} about @param {Record<string, any>} setup @param {() => void} changed */
function switches(about, setup, changed) {
  const key = choose(select({ ...KEYS, cranking: "Cranking" }), setup.key, "running");
  const command = choose(select(about.stages, "Nothing"), setup.command);
  const ac = tick("A/C on", setup.ac);
  /** @type {string[]} */
  const names = about.manual_switches;
  const manual = names.map((name) => tick(about.units[name].label, setup.switch.includes(name)));
  const commanded = about.stages.length ? field("A scan tool commands", command) : "";
  const all = row(field("Key", key), commanded, ac.label, ...manual.map(({ label }) => label));
  all.addEventListener("change", () => {
    const on = names.filter((_, index) => manual[index].input.checked);
    Object.assign(setup, { key: key.value, command: command.value || null, ac: ac.input.checked, switch: on });
    changed();
  });
  return all;
}

/**
 * The setup holds each figure with the unit that it was set in, so a change of units changes nothing in the car.
 * @param {Record<string, any>} setup @param {string} word @param {typeof SLIDERS.coolant} range @param {Unit} shown @param {() => void} changed
 */
function slider(setup, word, { label, units, least, most, first }, shown, changed) {
  const inShown = (/** @type {number} */ metric) => Math.round(metric * shown.scale + shown.offset);
  setup[word] ??= `${inShown(first)} ${shown.unit}`;
  const set = units.find(({ unit }) => setup[word].endsWith(unit)) ?? shown;
  const value = inShown((Number.parseFloat(setup[word]) - set.offset) / set.scale);
  const input = el("input", { type: "range", min: inShown(least), max: inShown(most), value, ariaLabel: label });
  const figure = el("span", {}, `${value} ${shown.unit}`);
  input.addEventListener("input", () => {
    setup[word] = figure.textContent = input.ariaValueText = `${input.value} ${shown.unit}`;
    changed();
  });
  return el("label", { className: "slider" }, label, input, figure);
}
