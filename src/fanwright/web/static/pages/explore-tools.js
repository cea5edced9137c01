/** What is in one's hands on the Explore page: an instrument, and a part to work on. */

import { button, choose, el, field, fill, fillInGroups, fillWith, group, row, select, wide } from "../dom.js";
import { blank, kindMenu, LOOSE, partLabels, pointGroups, unitOf } from "../steps.js";

/**
 * @typedef {import("../main.js").Reply} Reply
 * @typedef {import("./explore.js").Car} Car
 */

const TAPS = { part: "Picks a part", red: "Moves the red probe", black: "Moves the black probe" };

/** @param {Reply} about @param {Car} car @param {() => void} changed */
export function instrument(about, { hands, setup }, changed) {
  const probes = kindMenu(about.observations, (offered) => offered.is_probe);
  const [kind, taps] = [choose(probes, hands.kind), choose(select(TAPS), hands.taps)];
  const [red, black] = [select([]), select([])];
  let removed = [...setup.remove];
  const panel = group(
    "Probe",
    row(field("Instrument", kind), field("A tap on the drawing", taps)),
    row(field("Red", red), field("Black", black)),
  );

  /** Whoever pulls a part to read its ohms means the part, and whoever reads volts means its socket. @param {string} point */
  function meant(point) {
    const onTheCar = point.replace(LOOSE, "");
    return hands.kind === "ohms" && setup.remove.includes(unitOf(point)) ? LOOSE + onTheCar : onTheCar;
  }

  function offer() {
    const points = pointGroups(about, setup.remove);
    choose(fillInGroups(red, points, "Nowhere"), hands.red);
    choose(fillInGroups(black, points), hands.black);
  }

  /** The probes go with a part that has just been pulled or refitted. */
  function follow() {
    const hasMoved = (/** @type {string} */ unit) => removed.includes(unit) !== setup.remove.includes(unit);
    if (hasMoved(unitOf(hands.red))) hands.red = meant(hands.red);
    if (hasMoved(unitOf(hands.black))) hands.black = meant(hands.black);
    if (String(removed) !== String(setup.remove)) offer();
    removed = [...setup.remove];
  }

  panel.addEventListener("change", ({ target }) => {
    Object.assign(hands, { kind: kind.value, taps: taps.value, red: red.value, black: black.value });
    if (target === kind) Object.assign(hands, { red: meant(hands.red), black: meant(hands.black) });
    offer();
    changed();
  });
  offer();
  return {
    panel,
    follow,
    /** @param {string} point */
    touch(point) {
      hands[hands.taps === "black" ? "black" : "red"] = meant(point);
      offer();
      changed();
    },
    probe() {
      const ends = blank(about.observations[hands.kind], [hands.red, hands.black]);
      return hands.red && hands.red !== hands.black ? { [hands.kind]: ends } : null;
    },
  };
}

/** @param {Reply} about @param {Car} car @param {() => void} changed */
export function workOn(about, { hands, setup, faults }, changed) {
  const unit = choose(select(partLabels(about)), hands.part);
  const fault = select([]);
  const [from, to] = [0, 1].map(() => fillInGroups(select([]), pointGroups(about, [])));
  const facts = el("div");

  /** @param {unknown[]} list @param {unknown} item */
  function add(list, item) {
    if (!list.some((other) => String(other) === String(item))) list.push(item);
    changed();
  }

  function present() {
    const part = about.units[unit.value];
    const firstPoint = about.points.find((/** @type {string} */ point) => unitOf(point) === unit.value);
    fillWith(facts, part.facts);
    fill(fault, part.faults);
    [from.value, to.value] = part.bridges[0] ?? [firstPoint, "ground"];
  }

  /** @param {string} name */
  function pick(name) {
    hands.part = unit.value = name;
    present();
    panel.scrollIntoView({ block: "nearest" });
  }

  const pull = button("Pull it", () => add(setup.remove, unit.value));
  const breakIt = button("Break it", () => add(faults, fault.value));
  const fit = button("Fit", () => add(setup.jumper, [from.value, to.value]));
  const panel = group(
    "Work on a part",
    row(field("Part", unit), pull),
    facts,
    row(wide(field("Fault", fault)), breakIt),
    row(field("Jumper from", from), field("Jumper to", to), fit),
  );
  unit.addEventListener("change", () => pick(unit.value));
  present();
  return { panel, pick };
}
