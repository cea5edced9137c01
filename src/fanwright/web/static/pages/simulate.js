/** A drive, with a healthy car beside a faulty one. */

import { plot } from "../chart.js";
import { choose, el, field, fill, fillInGroups, fillWith, quiet, row, select, wide } from "../dom.js";
import { recall, remember } from "../storage.js";

/** @typedef {{sort: string, label: string, faults: Record<string, string>}} Faulty */

/** @param {import("../systems.js").SystemContext} context */
export function simulate({ about, ask, system, again }) {
  /** @type {Faulty[]} */
  const parts = about.faults_by_part;
  const key = `simulate.${system.name}`;
  const wanted = recall(key, `${about.fans[0]}:open`);
  const holder = parts.findIndex(({ faults }) => Object.hasOwn(faults, wanted));
  const drive = choose(select(about.drives), recall("drive", "idle"));
  const part = choose(fillInGroups(select([]), bySort(parts), "Nothing"), String(holder));
  const fault = select([]);
  const how = wide(field("How", fault));
  const [explained, summary, chart] = [el("div"), el("div", { id: "summary" }), el("div", { id: "chart" })];
  let turn = 0;

  function offerFaults() {
    how.hidden = !part.value;
    choose(fill(fault, part.value ? parts[Number(part.value)].faults : { "": "" }), wanted);
  }

  async function run() {
    remember("drive", drive.value);
    remember(key, fault.value);
    const [mine, faults] = [++turn, fault.value ? [fault.value] : []];
    const reply = await ask("simulate", { system, scenario: drive.value, faults }, { doing: "Simulating…" });
    if (!reply || mine !== turn) return;
    explained.replaceChildren(...[reply.scenario, ...faults.map((name) => about.fault_words[name])].map(quiet));
    fillWith(summary, reply.html);
    plot(chart, reply.figure, again);
  }

  const choices = row(wide(field("The drive", drive)), field("What is faulty", part), how);
  part.addEventListener("change", offerFaults);
  choices.addEventListener("change", run);
  offerFaults();
  run();
  return [choices, explained, summary, chart];
}

/** Their labels by their places, under their sorts. @param {Faulty[]} parts */
function bySort(parts) {
  /** @type {Record<string, Record<string, string>>} */
  const sorts = {};
  parts.forEach(({ sort, label }, place) => {
    sorts[sort] = { ...sorts[sort], [place]: label };
  });
  return sorts;
}
