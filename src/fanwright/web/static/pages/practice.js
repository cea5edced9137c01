/** A hidden fault to find. The exercise's number is in the page's address, so that it can be set again. */

import { button, el, field, fillWith, form, group, quiet, row, select } from "../dom.js";
import { bench, drawing, PROBES } from "../drawing.js";
import { clearTrouble, trouble } from "../notices.js";
import { flawIn, stepFields } from "../steps.js";
import { recall, remember } from "../storage.js";
import { pin } from "../systems.js";

/** @typedef {{steps: object[], named?: string, isRight?: boolean}} Round */

const KEPT_ROUNDS = 30;
const anyNumber = () => String(Math.floor(Math.random() * 1e6));

/** By system and number, the oldest first. @returns {Record<string, Round>} */
const rounds = () => recall("practice", {});

/** @param {string} key @param {Round} round */
function keep(key, round) {
  const others = Object.entries(rounds()).filter(([other]) => other !== key);
  remember("practice", Object.fromEntries([...others, [key, round]].slice(-KEPT_ROUNDS)));
}

function score() {
  const finished = Object.values(rounds()).filter(({ named }) => named);
  const right = finished.filter(({ isRight }) => isRight).length;
  return finished.length ? `Your score: ${right} right of your last ${finished.length}.` : "";
}

/** @param {string} system */
function lastNumber(system) {
  const keys = Object.keys(rounds()).filter((key) => key.startsWith(`${system} #`));
  return keys.at(-1)?.split("#").at(-1);
}

/** @param {import("../systems.js").SystemContext} context */
export function practice({ about, ask, link, system, go }) {
  const asked = link.get("number") ?? "";
  const number = /^\d{1,9}$/.test(asked) ? asked : (lastNumber(system.name) ?? anyNumber());
  pin("practice", link, { number });
  const key = `${system.name} #${number}`;
  const { frame, show } = drawing([...PROBES, ["shade", "the fault, once you have named it"]]);
  const [complaint, log, planner, tally] = [el("div"), el("div", { id: "log" }), el("div"), quiet("")];
  const result = el("div", { id: "result", role: "status" });
  const steps = () => rounds()[key]?.steps ?? [];
  const testing = testForm(about, (step) => advance({ steps: [...steps(), step] }, true));
  const culprit = Object.assign(select(about.groups, "Choose…"), { required: true });
  const commit = () => advance({ steps: steps(), named: culprit.value }, true);
  const naming = group("Name the fault", form("Commit", commit, field("What would you repair?", culprit)));

  /** @param {Round} round @param {boolean} isNew */
  async function advance(round, isNew) {
    clearTrouble();
    testing.inert = naming.inert = true;
    const reply = await ask("practise", { system, number: Number(number), steps: round.steps, named: round.named });
    testing.inert = naming.inert = false;
    if (!reply) return;
    keep(key, { steps: reply.steps, named: round.named, isRight: reply.is_right });
    testing.hidden = naming.hidden = Boolean(round.named);
    show(reply.svg, reply.focus);
    fillWith(complaint, reply.complaint);
    fillWith(result, reply.result ?? reply.feedback);
    fillWith(log, reply.log);
    fillWith(planner, reply.planner ?? "");
    tally.textContent = score();
    if (isNew) result.scrollIntoView({ block: "center" });
  }

  advance(rounds()[key] ?? { steps: [] }, false);
  const another = button("Another exercise", () => go("practice", { system: system.name, number: anyNumber() }));
  const note = quiet("This page's address repeats the exercise.");
  const title = el("h3", {}, `Exercise ${number}`);
  return [bench(frame, title, complaint, testing, result, log, planner, naming, tally, row(another), note)];
}

/** @param {import("../main.js").Reply} about @param {(step: object) => unknown} doIt */
function testForm(about, doIt) {
  const test = stepFields(about, (kind) => kind.is_test);
  const submit = () => {
    const flaw = flawIn(test.words());
    return flaw ? trouble(flaw) : doIt(test.words());
  };
  const renewals = Object.entries(about.renewals).map(([fuse, words]) =>
    button(words, () => doIt({ key: "off", renew: [fuse] })),
  );
  return group("Do a test", form("Do it", submit, ...test.fields), row(...renewals));
}
