/** A form for a test of the person's own choosing. */

import { el, field, fill, row, select, tick } from "./dom.js";

const KINDS = {
  fans: "Look at a fan",
  clicks: "Feel a relay click",
  volts: "Meter: DC volts",
  ohms: "Meter: ohms",
  light: "Test light",
  blown: "Inspect a fuse",
  turns: "Spin a fan by hand",
  amps: "Current clamp",
  codes: "Scan tool: codes",
  scan_coolant: "Scan tool: coolant",
};

/** @param {import("./server.js").Reply} about */
export function stepFields(about) {
  const parts = Object.keys(about.units);
  const key = select(["on", "running", "off"]);
  const coolant = el("input", { type: "text", value: "cold", title: "cold, warm, hot, or a temperature" });
  const ac = tick("A/C on");
  const command = select(about.stages, "none");
  const pulled = [select(parts, "nothing"), select(parts, "nothing")];
  const jumper = [select([]), select([])];
  const [kind, subject, red, black] = [select(KINDS), select([]), select([]), select([])];
  const where = row();
  const removed = () => pulled.map((menu) => menu.value).filter(Boolean);

  function arrange() {
    const loose = about.points.filter((/** @type {string} */ point) => removed().includes(point.split(".")[0]));
    const points = [...about.points, ...loose.map((/** @type {string} */ point) => `bench:${point}`)];
    for (const menu of [red, black, ...jumper]) {
      const was = menu.value || (menu === black ? "ground" : "");
      fill(menu, points, jumper.includes(menu) ? "none" : undefined).value = was;
      menu.selectedIndex = Math.max(menu.selectedIndex, 0);
    }
    /** @type {Record<string, string[]>} */
    const subjects = {
      fans: about.fans,
      turns: about.fans,
      amps: about.fans,
      clicks: about.relays,
      blown: about.fuses,
    };
    fill(subject, subjects[kind.value] ?? []);
    const probed = ["volts", "ohms", "light"].includes(kind.value);
    where.replaceChildren(
      ...(probed ? [field("Red", red), field("Black", black)] : subject.length ? [field("Which", subject)] : []),
    );
  }

  function result() {
    if (kind.value === "light") return { probe: red.value, clip: black.value, lit: null };
    if (kind.value === "amps") return { through: subject.value, reads: null };
    if (red.isConnected) return { red: red.value, black: black.value, reads: null };
    return subject.value ? { [subject.value]: null } : null;
  }

  for (const menu of [kind, ...pulled]) menu.addEventListener("change", arrange);
  arrange();
  return {
    fields: [
      row(field("Key", key), field("Coolant", coolant), field("Command", command), ac.label),
      row(field("Pull", pulled[0]), field("And pull", pulled[1])),
      row(field("Jumper from", jumper[0]), field("Jumper to", jumper[1])),
      row(field("Test", kind)),
      where,
    ],
    words: () => ({
      key: key.value,
      coolant: coolant.value,
      ac: ac.input.checked,
      command: command.value || null,
      remove: removed(),
      jumper: jumper.every((menu) => menu.value) ? [jumper.map((menu) => menu.value)] : [],
      [kind.value]: result(),
    }),
  };
}
