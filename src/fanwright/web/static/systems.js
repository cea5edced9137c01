/** Choosing a car: one of the catalog, a description that was opened, or any other by its name. */

import { el, field, folded, heading, select } from "./dom.js";
import { recall, recallAll, remember } from "./storage.js";

/**
 * @typedef {import("./main.js").Context} Context
 * @typedef {{name: string, text?: string, opened?: number}} Chosen
 * @typedef {{words: string, system: string}} Car  one or the other
 * @typedef {Context & {system: Chosen, about: import("./main.js").Reply}} SystemContext
 */

const FIRST_SYSTEM = "prizm";

/** @returns {Chosen[]} */
export const openedDescriptions = () => recallAll("description.");

/** @param {string} name @param {string} text */
export const keepDescription = (name, text) => remember(`description.${name}`, { name, text, opened: Date.now() });

/** @param {string} name @returns {Chosen} */
export const chosen = (name) => recall(`description.${name}`, { name });

/** By name: the user's own first. @param {import("./main.js").Reply} library @returns {Record<string, string>} */
function known(library) {
  const opened = openedDescriptions().map(({ name }) => [name, name]);
  return { ...Object.fromEntries(opened), ...library.systems };
}

/** The last that the person named or chose. We never assume one. @returns {Car} */
export const lastCar = () => recall("car", { words: "", system: "" });

/** As a view is asked about it. @param {Car} car */
export const aboutCar = (car) => (car.system ? { system: chosen(car.system) } : { car: car.words });

/** @param {import("./main.js").Reply} library @param {Car} car  which is kept up to date @param {() => void} changed */
export function carChooser(library, car, changed) {
  const names = known(library);
  if (!Object.hasOwn(names, car.system)) car.system = "";
  const words = el("input", { type: "text", maxLength: 100, placeholder: "Year, make and model", value: car.words });
  const menu = Object.assign(select(names, "None"), { value: car.system });
  const inFull = el("p", { className: "quiet" });
  const note = () => {
    inFull.textContent = car.system ? `Chosen: ${names[car.system]}` : "";
    if (car.system) words.value = "";
  };
  const take = (/** @type {Car} */ now) => {
    remember("car", Object.assign(car, now));
    menu.value = car.system;
    note();
  };
  words.addEventListener("input", () => take({ words: words.value, system: "" }));
  menu.addEventListener("change", () => take({ words: "", system: menu.value }));
  note();
  const listed = folded("Or pick a circuit that we have", field("Circuit", menu));
  return el("div", { className: "car", onchange: changed }, field("What is the car?", words), inFull, listed);
}

/**
 * A page that needs a described circuit, under a heading from which another can be chosen.
 * @param {string} title @param {(context: SystemContext) => (Node | string)[]} page @returns {import("./main.js").Page}
 */
export function aboutOneSystem(title, page) {
  return (context) => {
    const names = known(context.library);
    const usual = [recall("system", ""), context.library.files[0]].find((name) => Object.hasOwn(names, name ?? ""));
    const system = chosen(context.link.get("system") ?? usual ?? FIRST_SYSTEM);
    const menu = Object.assign(select(names, "Change the car…"), { ariaLabel: "Change the car" });
    menu.addEventListener("change", () => {
      remember("car", { words: "", system: menu.value });
      context.go(title.toLowerCase(), { system: menu.value });
    });
    const body = el("div");
    context.ask("system", { system }).then((about) => {
      if (!about) return;
      remember("system", system.name);
      if (!context.link.has("system")) pin(title.toLowerCase(), context.link, { system: system.name });
      body.append(...page({ ...context, system, about }));
    });
    const name = Object.hasOwn(names, system.name) ? names[system.name] : system.name;
    return [el("div", { className: "titled" }, heading(`${title}: ${name}`), menu), body];
  };
}

/** Adds to the page's address, so that Back returns to just this. @param {string} page @param {URLSearchParams} link @param {Record<string, string>} more */
export function pin(page, link, more) {
  for (const [key, value] of Object.entries(more)) link.set(key, value);
  history.replaceState(null, "", `#${page}?${link}`);
}
