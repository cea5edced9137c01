/** A design's findings on its schematic, and its failure table. */

import { bench, button, download, drawing, el, markup, print, row } from "./dom.js";

/** @param {import("./server.js").Context} context */
export function check({ ask }) {
  const { frame, sheet } = drawing("Each number marks the parts of that finding.");
  const [findings, tables] = [el("div", { id: "findings" }), el("div")];
  ask("check", {}, "Checking every state…").then((reply) => {
    if (!reply) return;
    sheet.innerHTML = reply.svg;
    tables.innerHTML = reply.tables;
    const save = button("Save as CSV", () => download("failures.csv", reply.csv));
    findings.append(
      markup(reply.findings),
      row(
        save,
        button("Print", () => print(reply.page)),
      ),
    );
  });
  return [bench(frame, el("h2", {}, "Findings"), findings), tables];
}
