/** What is one tap away from a case's next test. */

import { button, download, el, field, form, heading, markup, quiet, row, select } from "../dom.js";
import { drawing, PROBES } from "../drawing.js";
import { trouble } from "../notices.js";
import { flawIn, stepFields } from "../steps.js";
import { chosen } from "../systems.js";
import { toolTicks } from "../tools.js";
import { fileStem, saveCase } from "./case-list.js";

/** @typedef {import("./case.js").CaseContext} CaseContext */

const NOT_DRAWN = "We do not know which circuit this car has, and no drawing is better than a wrong one.";

/** @param {CaseContext} context */
export function why({ screen }) {
  return [heading(screen.title), markup(screen.why)];
}

/** @param {CaseContext} context */
export function more({ screen, kept, go }) {
  const open = (/** @type {string} */ view) => () => go("case", { id: kept.id, view });
  return [
    heading(screen.title),
    button("Add a reading", open("own"), "big"),
    button("My tools", open("tools"), "big"),
    button("Save as a file", () => saveCase(kept), "big"),
    button("New case", () => go("diagnose"), "big"),
  ];
}

/** @param {CaseContext} context */
export function schematic({ askOfIt, screen }) {
  const holder = el("div");
  askOfIt("drawing", { doing: "Drawing the circuit…" }).then((reply) => {
    if (!reply) return;
    const { frame, show } = drawing([["shade", "suspect, and its chance"], ...PROBES]);
    holder.append(...(reply.svg ? [frame, quiet(reply.caption)] : [NOT_DRAWN]));
    if (reply.svg) show(reply.svg, reply.focus);
  });
  return [heading(screen.title), holder];
}

/** The page itself is printed, since phones print no frame. @param {CaseContext} context */
export function report({ askOfIt, screen, kept }) {
  const holder = el("div", { id: "report" });
  askOfIt("report", { doing: "Writing the report…" }).then((reply) => {
    if (!reply) return;
    const actions = row(
      button("Print", () => print(), "primary"),
      button("Save the report", () => download(`${fileStem(kept)}-report.html`, reply.page)),
    );
    holder.append(actions, markup(reply.html));
  });
  return [heading(`Fan diagnosis: ${screen.title}`), holder];
}

/** @param {CaseContext} context */
export function ownTools({ screen, record }) {
  const { fields, ticked } = toolTicks(screen.tools);
  const asked = form("Go on", () => record({ tools: ticked() }), ...fields);
  return [Object.assign(asked, { className: "tools" })];
}

/** @param {CaseContext} context */
export function ownReading({ ask, screen, record }) {
  const holder = el("div");
  ask("system", { system: chosen(screen.system) }).then((about) => about && holder.append(readingForm(about, record)));
  return [heading("Add a reading of your own"), holder];
}

/** @param {import("../main.js").Reply} about @param {CaseContext["record"]} record */
function readingForm(about, record) {
  const step = stepFields(about, () => true);
  const result = row();

  function askResult() {
    const { choices, hint } = step.chosen();
    const typed = el("input", { type: "text", placeholder: [...Object.keys(choices), hint].join(", ") });
    result.replaceChildren(
      field("Result", Object.assign(hint ? typed : select(choices, "Choose…"), { required: true })),
    );
  }

  function add() {
    const { value } = /** @type {HTMLInputElement} */ (result.querySelector("input, select"));
    const flaw = flawIn(step.words());
    return flaw ? trouble(flaw) : record({ step: { ...step.words(), own: true }, answers: [value] });
  }

  step.kind.addEventListener("change", askResult);
  askResult();
  return form("Add", add, ...step.fields, result);
}
