/** A drive, with a healthy car beside a faulty one. */

import { plot } from "../chart.js";
import { choose, el, field, fillInGroups, fillWith, quiet, row, select } from "../dom.js";
import { recall, remember } from "../storage.js";

/** @typedef {{sort: string, label: string, faults: Record<string, string>}} Faulty */

/** @param {import("../systems.js").SystemContext} context */
export function simulate({ about, ask, system, again }) {
  /** @type {Faulty[]} */
  const parts = about.faults_by_part;
  const deadFan = `${about.fans[0]}:open`;
  const wanted = recall(`simulate.${system.name}`, deadFan);
  const holder = (/** @type {string} */ name) => parts.find(({ faults }) => Object.hasOwn(faults, name));
  const faulty = wanted ? (holder(wanted) ?? holder(deadFan)) : undefined;
  const drive = choose(select(about.drives), recall("drive", "idle"));
  const part = choose(fillInGroups(select([]), bySort(parts), "Nothing"), faulty && String(parts.indexOf(faulty)));
  const fault = choose(select(faulty?.faults ?? []), wanted, deadFan);
  const [explained, summary, chart] = [el("div"), el("div", { id: "summary" }), el("div", { id: "chart" })];

  /** @param {string} key @param {string} value */
  function change(key, value) {
    remember(key, value);
    again();
  }

  const firstFault = () => (part.value ? Object.keys(parts[Number(part.value)].faults)[0] : "");
  drive.addEventListener("change", () => change("drive", drive.value));
  part.addEventListener("change", () => change(`simulate.${system.name}`, firstFault()));
  fault.addEventListener("change", () => change(`simulate.${system.name}`, fault.value));
  const question = { system, scenario: drive.value, faults: faulty ? [fault.value] : [] };
  ask("simulate", question, { doing: "Simulating…" }).then((reply) => {
    if (!reply) return;
    explained.append(quiet(reply.scenario), faulty ? quiet(`The fault: ${about.fault_words[fault.value]}`) : "");
    fillWith(summary, reply.html);
    plot(chart, reply.figure, again);
  });
  const choices = row(field("The drive", drive), field("What is faulty", part), faulty ? field("How", fault) : "");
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
