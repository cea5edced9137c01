/** A form for a test of the person's own choosing. */

import { choose, el, field, fill, fillInGroups, row, select, tick } from "./dom.js";

/**
 * @typedef {import("./main.js").Reply} Reply
 * @typedef {{key: string, label: string, options: string[] | null, wording: Record<string, string>, usual: string}} Place
 * @typedef {{title: string, places: Place[], answer_key: string, choices: Record<string, string>, hint: string, is_test: boolean, in_a_setup: boolean, is_probe: boolean}} Kind
 */

export const LOOSE = "bench:";
export const KEYS = { on: "On, engine off", running: "Engine running", off: "Off" };

/** @param {string} point */
export const unitOf = (point) => point.replace(LOOSE, "").split(".")[0];

/** @param {Reply} about @returns {Record<string, string>} */
export const partLabels = (about) =>
  Object.fromEntries(Object.entries(about.units).map(([name, unit]) => [name, unit.label]));

/** A menu of the kinds of observation that pass. @param {Record<string, Kind>} kinds @param {(kind: Kind) => boolean} passes */
export function kindMenu(kinds, passes) {
  const offered = Object.entries(kinds).filter(([, kind]) => passes(kind));
  return select(Object.fromEntries(offered.map(([key, kind]) => [key, kind.title])));
}

/** An observation as a case writes it, with no answer yet. @param {Kind} kind @param {string[]} places */
export function blank(kind, places) {
  if (!kind.answer_key) return places.length ? { [places[0]]: null } : null;
  const table = Object.fromEntries(kind.places.map((place, index) => [place.key, places[index]]));
  return { ...table, [kind.answer_key]: null };
}

/** Where a lead can go. A part that is out is offered apart from the socket that it left. @param {Reply} about @param {string[]} removed */
export function pointGroups(about, removed) {
  const named = (/** @type {string[]} */ points) =>
    Object.fromEntries(points.map((point) => [point, about.places[point]]));
  /** @type {string[]} */
  const points = about.points;
  /** @type {Record<string, Record<string, string>>} */
  const groups = {};
  for (const unit of removed) {
    const own = points.filter((point) => unitOf(point) === unit);
    groups[`${about.units[unit].label}: the loose part`] = named(own.map((point) => LOOSE + point));
    groups[`${about.units[unit].label}: its socket or plug`] = named(own);
  }
  return { ...groups, "On the car": named(points.filter((point) => !removed.includes(unitOf(point)))) };
}

/** @param {Reply} about @param {(kind: Kind) => boolean} offered */
export function stepFields(about, offered) {
  const kind = kindMenu(about.observations, offered);
  const setup = setupFields(about);
  const menus = [select([]), select([])];
  const where = row();
  /** @returns {Kind} */
  const chosen = () => about.observations[kind.value];

  function arrange() {
    const points = pointGroups(about, setup.removed());
    const fields = chosen().places.map((place, index) => {
      const [menu, before] = [menus[index], menus[index].value];
      if (place.options) fill(menu, place.wording);
      else fillInGroups(menu, points);
      return field(place.label, choose(menu, before, place.usual));
    });
    where.replaceChildren(...fields);
    setup.offer(points);
    setup.fields.hidden = !chosen().in_a_setup;
  }

  function words() {
    const places = chosen().places.map((_, index) => menus[index].value);
    return { ...(chosen().in_a_setup ? setup.words() : {}), [kind.value]: blank(chosen(), places) };
  }

  for (const menu of [kind, ...setup.pulled]) menu.addEventListener("change", arrange);
  arrange();
  return { fields: [row(field("Test", kind)), setup.fields, where], words, kind, chosen };
}

/** What is wrong with a step, that the page can tell by itself. @param {Record<string, any>} step */
export const flawIn = (step) =>
  step.jumper?.[0]?.includes("") ? "A jumper has two ends. Choose the other one too." : "";

/** @param {Reply} about */
function setupFields(about) {
  const key = select(KEYS);
  const coolant = el("input", { type: "text", value: "cold" });
  const ac = tick("A/C on");
  const command = select(about.stages, "Nothing");
  const pulled = [select(partLabels(about), "Nothing"), select(partLabels(about), "Nothing")];
  const jumper = [select([]), select([])];
  const removed = () => [...new Set(pulled.map((menu) => menu.value).filter(Boolean))];
  const fields = el(
    "div",
    {},
    row(field("Key", key), field("Coolant: cold, warm, hot or degrees", coolant)),
    row(about.stages.length ? field("A scan tool commands", command) : "", ac.label),
    row(field("Pull", pulled[0]), field("And pull", pulled[1])),
    row(field("Jumper from", jumper[0]), field("Jumper to", jumper[1])),
  );

  /** @param {ReturnType<typeof pointGroups>} points */
  function offer(points) {
    for (const menu of jumper) {
      const before = menu.value;
      choose(fillInGroups(menu, points, "No jumper"), before);
    }
  }

  const words = () => ({
    key: key.value,
    coolant: coolant.value,
    ac: ac.input.checked,
    command: command.value || null,
    remove: removed(),
    jumper: jumper.some((menu) => menu.value) ? [jumper.map((menu) => menu.value)] : [],
  });
  return { fields, pulled, removed, offer, words };
}
