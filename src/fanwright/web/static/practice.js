/** A hidden fault to find. The exercise's number is in the link, and its answer stays on the server. */

import { bench, button, drawing, el, field, form, group, row, select } from "./dom.js";
import { recall, remember } from "./server.js";
import { stepFields } from "./steps.js";

const anyNumber = () => String(Math.floor(Math.random() * 1e6));

/** @param {import("./server.js").Context} context */
export function practice({ about, ask, link, system, go }) {
  const number = link.get("number") ?? anyNumber();
  history.replaceState(null, "", `#practice?${new URLSearchParams({ system: system.name, number })}`);
  const key = `practice ${system.name} ${number}`;
  const { frame, sheet } = drawing("Your last test is marked.");
  const [complaint, log, planner] = [el("div"), el("div", { id: "log", ariaLive: "polite" }), el("div")];
  const result = el("div", { id: "result", role: "status" });
  const comparison = el("div", { className: "columns" });
  const test = stepFields(about, (kind) => kind.is_test);
  const culprit = Object.assign(select(about.groups, "Choose…"), { required: true });
  const steps = () => recall(key, /** @type {object[]} */ ([]), sessionStorage);
  const work = el(
    "div",
    {},
    group(
      "Do a test",
      form("Do it", () => advance([...steps(), test.words()]), ...test.fields),
    ),
    log,
    group(
      "Name the fault",
      form("Commit", () => advance(steps(), culprit.value), field("What would you repair?", culprit)),
    ),
  );

  /** @param {object[]} tried @param {string} [named] */
  async function advance(tried, named) {
    const reply = await ask("practise", { number: Number(number), steps: tried, named }, "Working…");
    if (!reply) return;
    remember(key, named ? [] : tried, sessionStorage);
    sheet.innerHTML = reply.svg;
    complaint.innerHTML = reply.complaint;
    log.innerHTML = reply.log;
    if (!named) return;
    result.innerHTML = reply.result;
    planner.innerHTML = reply.planner;
    comparison.append(log, planner);
    work.replaceWith(comparison);
  }

  advance(steps());
  const another = button("Another car", () => go("practice", { number: anyNumber() }));
  const note = el("p", { className: "quiet" }, "This page's address repeats the exercise.");
  return [bench(frame, el("h2", {}, `Exercise ${number}`), complaint, result, work, row(another), note)];
}
