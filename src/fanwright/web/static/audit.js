/** Drop a log, and see what the fan really did. */

import { button, el, field, folded, opener, plot, row, select, tick } from "./dom.js";
import { remember, send } from "./server.js";

const MOST_BYTES = 200e6;

/** @param {import("./server.js").Context} context */
export function audit({ about, system, fahrenheit, go }) {
  const judged = tick(`Judge it against: ${about.title}`);
  const column = el("input", { type: "text" });
  const unit = select({ C: "°C", F: "°F" }, "as the file says");
  const [chart, findings, actions] = [el("div", { id: "chart" }), el("div", { id: "findings" }), row()];
  const choices = el(
    "div",
    {},
    judged.label,
    folded("If the coolant is not found", row(field("Its column", column), field("Its unit", unit))),
  );
  const drop = el("div", { className: "drop" }, row(opener("Choose a log…", read), "or drop one here."), choices);
  /** @type {File | undefined} */
  let log;

  /** @param {File | undefined} file */
  async function read(file) {
    log = file;
    if (!file) return;
    const question = {
      name: file.name,
      fahrenheit,
      system: judged.input.checked ? system : null,
      columns: column.value ? { coolant: column.value } : {},
      units: unit.value ? { coolant: unit.value } : {},
    };
    actions.replaceChildren();
    findings.textContent = file.size > MOST_BYTES ? "This log is over 200 MB. Use the command: fanwright audit" : "";
    const reply = findings.textContent
      ? undefined
      : await send("audit", new Blob([JSON.stringify(question), "\n", file]), "Reading the log…");
    chart.hidden = !reply;
    if (!reply) return;
    findings.innerHTML = reply.html;
    const diagnose = () => {
      remember(`case ${system.name}`, reply.case);
      go("diagnose");
    };
    if (reply.case) actions.append(button("Start a new case from this", diagnose));
    await plot(chart, reply.figure);
  }

  choices.addEventListener("change", () => read(log));
  drop.addEventListener("dragover", (event) => event.preventDefault());
  drop.addEventListener("drop", (event) => {
    event.preventDefault();
    read(event.dataTransfer?.files[0]);
  });
  return [drop, chart, findings, actions];
}
