/** Set the car's state, probe it and break it, and watch the circuit answer. */

import { button, el, fillWith, folded, markup, row } from "../dom.js";
import { bench, drawing } from "../drawing.js";
import { clearTrouble } from "../notices.js";
import { recall, remember } from "../storage.js";
import { controls } from "./explore-controls.js";
import { instrument, workOn } from "./explore-tools.js";

/**
 * @typedef {object} Car
 * @property {string} circuit  changes when the description is edited so that the rest may no longer fit it
 * @property {Record<string, any>} setup
 * @property {string[]} faults
 * @property {Record<string, any>} latches
 * @property {{kind: string, red: string, black: string, taps: string, part: string}} hands
 */

/** @type {import("../drawing.js").Legend} */
const LEGEND = [
  ["wire hot", "supply"],
  ["wire part-way", "part of it"],
  ["wire", "ground"],
  ["wire floating", "floating"],
  ["wire flowing", "current"],
  ["volts", "volts"],
];

/** @param {import("../main.js").Reply} about @param {string} key @returns {Car} */
function carFor(about, key) {
  const circuit = JSON.stringify([about.points, about.stages, Object.keys(about.faults).length]);
  const hands = { kind: "volts", red: "", black: "ground", taps: "part", part: "" };
  const fresh = { circuit, setup: { remove: [], jumper: [], switch: [] }, faults: [], latches: {}, hands };
  const kept = recall(key, fresh);
  return kept.circuit === circuit ? kept : fresh;
}

/** @param {import("../systems.js").SystemContext} context */
export function explore({ about, ask, system, fahrenheit }) {
  const key = `explore.${system.name}`;
  const { frame, sheet, show } = drawing(LEGEND);
  const [inputs, tools, done, summary] = [el("div"), el("div"), row(), el("div", { id: "summary" })];
  const reading = el("output", { className: "reading" });
  let car = carFor(about, key);
  let [meter, part] = arrange();
  let waiting = 0;

  function arrange() {
    const made = /** @type {const} */ ([instrument(about, car, changed), workOn(about, car, changed)]);
    inputs.replaceChildren(...controls(about, car.setup, fahrenheit, changed));
    tools.replaceChildren(...made.map(({ panel }) => panel));
    return made;
  }

  function changed() {
    clearTrouble();
    meter.follow();
    redraw();
  }

  /** One request at a time: what changes meanwhile goes in the next. A change that is refused is taken back. */
  async function redraw() {
    if (waiting++) return;
    const sent = structuredClone(car);
    const setup = { ...car.setup, ...(car.setup.key === "off" ? { ac: false, command: null } : {}) };
    const reply = await ask("state", { ...sent, system, setup, probe: meter.probe() }, { doing: "Drawing…" });
    const missed = waiting > 1;
    waiting = 0;
    if (reply) {
      // A fuse that was renewed meanwhile must not come back blown.
      if (String(car.latches.blown) === String(sent.latches.blown)) car.latches = reply.latches;
      remember(key, { ...sent, latches: reply.latches });
      present(reply);
    } else {
      car = carFor(about, key);
      [meter, part] = arrange();
    }
    done.replaceChildren(...undoers(about, car, changed));
    if (missed && reply) redraw();
  }

  /** @param {import("../main.js").Reply} reply */
  function present(reply) {
    show(reply.svg, sheet.firstChild ? undefined : [car.hands.part, ...about.fans]);
    fillWith(summary, reply.html);
    reading.replaceChildren(el("strong", {}, reply.reading), el("small", {}, reply.measured || reply.fans));
  }

  sheet.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const unit = target.closest("[data-part]")?.getAttribute("data-part");
    // A finger is too broad to tell a terminal from its part, so there the person says which they mean.
    const isByMouse = matchMedia("(pointer: fine)").matches && target.closest("[data-point]");
    if (car.hands.taps !== "part" || isByMouse) meter.touch(nearestTerminal(sheet, event));
    else if (unit) part.pick(unit);
  });
  frame.classList.add("clickable");
  frame.append(reading);
  redraw();
  return [bench(frame, inputs, done, summary, tools), folded("How this system works", markup(about.sheet))];
}

/** @param {HTMLElement} sheet @param {MouseEvent} event */
function nearestTerminal(sheet, { clientX, clientY }) {
  /** @param {Element} terminal */
  function distance(terminal) {
    const { x, y, width, height } = terminal.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  }
  const [nearest] = [...sheet.querySelectorAll("[data-point]")].sort((a, b) => distance(a) - distance(b));
  return nearest.getAttribute("data-point") ?? "";
}

/** A button to take back each thing that has been done. @param {import("../main.js").Reply} about @param {Car} car @param {() => void} changed */
function undoers(about, car, changed) {
  /** @type {[() => any[], (item: any) => string][]} */
  const lists = [
    [() => car.setup.remove, (unit) => `Refit: ${about.units[unit].label}`],
    [() => car.faults, (fault) => `Mend: ${about.fault_words[fault]}`],
    [() => car.setup.jumper, ([from, to]) => `Take off the jumper: ${about.places[from]}, ${about.places[to]}`],
    [() => car.latches.blown ?? [], (fuse) => about.renewals[fuse]],
  ];
  return lists.flatMap(([list, words]) =>
    list().map((item) =>
      button(words(item), () => {
        if (list().includes(item)) list().splice(list().indexOf(item), 1);
        changed();
      }),
    ),
  );
}
