/** A scenario, with a healthy car beside a faulty one. */

import { el, field, plot, row, select } from "./dom.js";

/** @param {import("./server.js").Context} context */
export function simulate({ about, ask }) {
  const scenario = Object.assign(select(about.scenarios), { value: "idle" });
  const fault = Object.assign(select({ ...about.faults, ...about.heat_faults }, "none"), {
    value: `${about.fans[0]}:open`,
  });
  const choices = row(field("Scenario", scenario), field("The second car's fault", fault));
  const [summary, chart] = [el("div"), el("div", { id: "chart" })];

  async function run() {
    const reply = await ask(
      "simulate",
      { scenario: scenario.value, faults: fault.value ? [fault.value] : [] },
      "Simulating…",
    );
    if (!reply) return;
    summary.innerHTML = reply.html;
    await plot(chart, reply.figure);
  }

  choices.addEventListener("change", run);
  run();
  return [choices, summary, chart];
}
