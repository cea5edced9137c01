/** The questions between a complaint and its case. Each has its own address, so that Back takes back an answer. */

import { addCase, caseWith, deleteCase } from "../cases.js";
import { button, el, heading, linkTo, row } from "../dom.js";
import { answering, haveWarned, panel, tried } from "../question.js";
import { aboutCar } from "../systems.js";
import { caseLink } from "./case-list.js";
import { changeOpening, opening } from "./start.js";
import { review } from "./understood.js";

/** What the opening has warned of, which its case need not repeat. @type {string[]} */
let warned = [];

/** @type {import("../main.js").Page} */
export function openingQuestion({ library, ask, go, link }) {
  const { car, isCarOld, complaint, tools, hasTools, stopAt, answers, made } = opening();
  const begun = made && caseWith(made.id);
  if (made && begun && begun.text !== made.text) return alreadyBegun(begun);
  const given = answers.slice(0, Number(link.get("number")));
  const screen = el("div");
  const back = row(button("Back", () => history.back()));

  /** @param {[string, string][]} pairs @param {import("../back-end/asking.js").Options} options */
  function askWith(pairs, options = {}) {
    const about = isCarOld && car.words ? { usual_car: car.words } : aboutCar(car);
    const said = { complaint, tools: hasTools ? tools : null, stop_at: stopAt, answers: Object.fromEntries(pairs) };
    return ask("opening", { ...about, ...said }, options);
  }

  /** It is tried before it is kept. @param {string} key @param {string} value */
  async function answer(key, value) {
    const pairs = /** @type {[string, string][]} */ ([...given, [key, value]]);
    const reply = await tried(screen, (options) => askWith(pairs, options));
    if (!reply) return;
    changeOpening({ answers: reply.answers });
    go("question", { number: String(pairs.length) });
  }

  /** Whoever goes Back to change an answer means the same case, if they have not yet begun it. @param {import("../main.js").Reply} reply */
  function madeCase(reply) {
    if (made && caseWith(made.id)?.text === made.text && made.text !== reply.text) deleteCase(made.id);
    const id = addCase({ ...reply, complaint: library.complaints[complaint] ?? complaint });
    haveWarned(id, warned);
    changeOpening({ made: { id, text: reply.text } });
    return id;
  }

  /** @param {import("../main.js").Reply | undefined} reply */
  function present(reply) {
    if (reply?.too_long) {
      changeOpening({ refusal: reply.too_long });
      go("diagnose", {}, true);
    } else if (reply?.key === "tools") {
      go("tools", { number: String(given.length) }, true);
    } else if (reply?.text) {
      go("case", { id: madeCase(reply) }, true);
    } else if (reply) {
      const give = (/** @type {string} */ value) => answer(reply.key, value);
      const asked = reply.understood ? review(reply.understood, give) : answering(reply.question, give);
      const title = heading(reply.title || "Your car");
      const show = () => screen.replaceChildren(title, reply.panel ? panel(reply.panel) : "", asked);
      screen.className = reply.understood ? "" : "task";
      warned = reply.warnings ?? warned;
      if (reply.warnings) screen.append(title, panel({ warnings: warned }), button("Next", show, "big primary next"));
      else show();
      title.focus();
    }
  }

  if (complaint) askWith(given).then(present);
  else go("diagnose", {}, true);
  return [screen, back];
}

/** To answer its opening again would make a second case, with none of the first one's tests. @param {import("../cases.js").Case} kept */
function alreadyBegun(kept) {
  return [
    heading("You have begun this case"),
    el("p", {}, "Its Undo button takes back an answer. To change what you said at the start, begin a new case."),
    caseLink(kept, "Go on with: "),
    linkTo("diagnose", {}, "Begin a new case"),
  ];
}
