/** A form for a test of the person's own choosing. */

import { el, field, fill, row, select, tick } from "./dom.js";

/** @typedef {{key: string, label: string, options: string[] | null, wording: Record<string, string>, usual: string}} Place */
/** @typedef {{title: string, places: Place[], answer_key: string, choices: Record<string, string>, hint: string, is_test: boolean, in_a_setup: boolean, is_probe: boolean}} Kind */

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

/** @param {import("./server.js").Reply} about @param {(kind: Kind) => boolean} offered */
export function stepFields(about, offered) {
  const parts = Object.fromEntries(Object.entries(about.units).map(([name, unit]) => [name, unit.label]));
  const key = select(["on", "running", "off"]);
  const coolant = el("input", { type: "text", value: "cold", title: "cold, warm, hot, or a temperature" });
  const ac = tick("A/C on");
  const command = select(about.stages, "none");
  const pulled = [select(parts, "nothing"), select(parts, "nothing")];
  const jumper = [select([]), select([])];
  const kind = kindMenu(about.observations, offered);
  const menus = [select([]), select([])];
  const where = row();
  const setup = [
    row(field("Key", key), field("Coolant", coolant), field("Command", command), ac.label),
    row(field("Pull", pulled[0]), field("And pull", pulled[1])),
    row(field("Jumper from", jumper[0]), field("Jumper to", jumper[1])),
  ];
  /** @returns {Kind} */
  const chosen = () => about.observations[kind.value];
  const removed = () => pulled.map((menu) => menu.value).filter(Boolean);

  function arrange() {
    const loose = about.points.filter((/** @type {string} */ point) => removed().includes(point.split(".")[0]));
    const names = [...about.points, ...loose.map((/** @type {string} */ point) => `bench:${point}`)];
    const points = Object.fromEntries(names.map((point) => [point, about.places[point]]));
    for (const menu of jumper) refill(menu, points, "", "none");
    const fields = chosen().places.map((place, index) => {
      refill(menus[index], place.options ? place.wording : points, place.usual);
      return field(place.label, menus[index]);
    });
    where.replaceChildren(...fields);
    for (const line of setup) line.hidden = !chosen().in_a_setup;
  }

  const setupWords = () => ({
    key: key.value,
    coolant: coolant.value,
    ac: ac.input.checked,
    command: command.value || null,
    remove: removed(),
    jumper: jumper.every((menu) => menu.value) ? [jumper.map((menu) => menu.value)] : [],
  });
  const places = () => chosen().places.map((_, index) => menus[index].value);

  for (const menu of [kind, ...pulled]) menu.addEventListener("change", arrange);
  arrange();
  return {
    fields: [row(field("Test", kind)), where, ...setup],
    words: () => ({ ...(chosen().in_a_setup ? setupWords() : {}), [kind.value]: blank(chosen(), places()) }),
    kind,
    chosen,
  };
}

/** Keep the choice if it is still there. @param {HTMLSelectElement} menu @param {Record<string, string>} options @param {string} usual @param {string} [none] */
function refill(menu, options, usual, none) {
  const wanted = menu.value in options ? menu.value : usual;
  fill(menu, options, none).value = wanted;
  menu.selectedIndex = Math.max(menu.selectedIndex, 0);
}
