/** Which tools the person has. */

import { el, heading, quiet, tick } from "./dom.js";

const TOOLS = [
  ["meter", "Multimeter", "The most useful by far. The cheapest will do."],
  ["test-light", "Test light", "A probe with a bulb in it, and a clip."],
  ["jumper", "Fused jumper wire", "A length of wire with a fuse in it."],
  ["scan-tool", "Scan tool", "It plugs in under the dashboard, and reads codes."],
  ["clamp", "Current clamp", "For DC amps."],
  ["infrared", "Infrared thermometer", "The kind that you point."],
];

/** @param {string[]} owned */
export function toolTicks(owned) {
  const ticks = TOOLS.map(([name, title, what]) => {
    const words = el("span", {}, el("strong", {}, title), el("small", {}, what));
    return { name, ...tick(words, owned.includes(name)) };
  });
  const note = quiet("Tick any, or none: you are only given tests that you can do. You can change this later.");
  return {
    fields: [heading("Which tools have you?"), note, ...ticks.map(({ label }) => label)],
    ticked: () => ticks.filter(({ input }) => input.checked).map(({ name }) => name),
  };
}
