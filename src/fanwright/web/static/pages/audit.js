/** A drive log, and what the fan really did in it. */

import { addCase } from "../cases.js";
import { plot } from "../chart.js";
import { button, choose, el, field, fillWith, folded, heading, opener, quiet, row, select } from "../dom.js";
import { openFile } from "../files.js";
import { forgetLog, keptLog } from "../kept-log.js";
import { recall, remember } from "../storage.js";
import { aboutCar, carChooser, lastCar } from "../systems.js";

/**
 * @typedef {import("../main.js").Reply} Reply
 * @typedef {{columns: Record<string, string>, units: Record<string, string>}} Choices  by channel
 */

const NO_FAN = "No column was taken as the fan's. If one is, choose it.";

/** @type {import("../main.js").Page} */
export function audit(context) {
  const { library, link, ask, go, again } = context;
  if (link.has("system")) remember("car", { words: "", system: link.get("system") });
  const car = lastCar();
  /** @type {Choices} */
  const choices = recall("log-choices", { columns: {}, units: {} });
  const [findings, settings, chart] = [el("div", { id: "findings" }), el("div"), el("div", { id: "chart" })];
  const details = el("div");

  function chosen() {
    remember("log-choices", choices);
    again();
  }

  /** @param {Reply} reply */
  function presentFailure(reply) {
    findings.append(el("p", { className: "error", role: "alert" }, `${reply.error.replace(/\.$/, "")}.`));
    if (reply.menus) settings.append(menus(reply.menus, choices, chosen));
  }

  /** @param {Reply} reply */
  function present(reply) {
    const diagnose = button("Start a diagnosis from this log", () => go("case", { id: addCase(reply) }), "big primary");
    fillWith(findings, reply.verdict).append(diagnose);
    fillWith(details, reply.details);
    if (reply.menus) {
      const lacking = reply.lacks_a_fan ? quiet(NO_FAN) : "";
      settings.append(lacking, folded("Columns and units", menus(reply.menus, choices, chosen)));
    }
    findings.scrollIntoView({ block: "nearest" });
    plot(chart, reply.figure, again);
  }

  const actions = row(opener("Choose a log…", (file) => openFile(context, file)));
  keptLog().then(async (file) => {
    if (!file) return;
    actions.append(button("Close this log", () => forgetLog().then(again)));
    const question = { name: file.name, ...aboutCar(car), ...choices };
    const reply = await ask("audit", question, { doing: "Reading the log…", file, onError: presentFailure });
    if (reply) present(reply);
  });
  const taken = `Or drop it on this page. We take ${library.log_formats}, of up to ${library.most_bytes.log / 1e6} MB.`;
  const asked = el(
    "div",
    { className: "drop" },
    carChooser(library, car, () => go("audit", {}, true)),
    actions,
    quiet(taken),
  );
  return [heading("Audit a drive log"), asked, findings, settings, chart, details];
}

/** For each channel, its column and its unit. @param {Reply} offered @param {Choices} choices @param {() => void} changed */
function menus({ columns, channels }, choices, changed) {
  /** @param {Record<string, string>} chosen @param {string} channel @param {HTMLSelectElement} menu */
  function bound(chosen, channel, menu) {
    menu.addEventListener("change", () => {
      if (menu.value) chosen[channel] = menu.value;
      else delete chosen[channel];
      changed();
    });
    return choose(menu, chosen[channel]);
  }

  const rows = channels.map((/** @type {Reply} */ { name, title, units, found }) => {
    const column = bound(choices.columns, name, select(columns, found ? `Found: ${found}` : "Find it by its name"));
    const unit = bound(choices.units, name, select(units, "As the file says"));
    return row(field(`${title}: column`, column), unit.length > 1 ? field(`${title}: unit`, unit) : "");
  });
  return el("div", { id: "columns" }, ...rows);
}
