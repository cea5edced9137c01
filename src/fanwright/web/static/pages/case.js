/** One case: where it stands, always in sight, over its next test or one of its other views. */

import { caseWith, changeCase } from "../cases.js";
import { button, el, heading, linkTo, row } from "../dom.js";
import { recall, remember } from "../storage.js";
import { chosen } from "../systems.js";
import { saveCase } from "./case-list.js";
import { more, ownReading, ownTools, report, schematic, why } from "./case-views.js";
import { ending, taskScreen } from "./task.js";

/**
 * @typedef {import("../main.js").Reply} Reply
 * @typedef {import("../back-end/asking.js").Options} Options
 * @typedef {import("../cases.js").Case} Case
 * @typedef {object} Shown
 * @property {Case} kept
 * @property {Reply} screen
 * @property {(route: string, options?: Options) => Promise<Reply | undefined>} askOfIt
 * @property {(change: object, turnOf?: (reply: Reply) => Case["turn"], options?: Options) => Promise<void>} record
 * @property {() => unknown} undo
 * @typedef {import("../main.js").Context & Shown} CaseContext
 */

/** @type {Record<string, (context: CaseContext) => (Node | string)[]>} */
const VIEWS = { why, schematic, report, more, own: ownReading, tools: ownTools };
const TABS = { "": "To do", why: "Why", schematic: "Schematic", report: "Report", more: "Options" };

let caughtUpOn = "";

/** @type {import("../main.js").Page} */
export function casePage(context) {
  const { ask, link, go } = context;
  const kept = caseWith(link.get("id") ?? "");
  if (!kept) return [heading("This case is not in this browser"), linkTo("cases", {}, "See your cases")];
  const { id, text, turn } = kept;
  const name = Object.hasOwn(VIEWS, link.get("view") ?? "") ? String(link.get("view")) : "";
  const system = kept.system ? chosen(kept.system) : null;
  // A step is weighed only once it has asked all its questions, unless the person looks at the case meanwhile.
  const ofIt = { text: turn?.isOpen && !name ? turn.before : text, system };
  const page = el("div");

  /** The answer is kept before any slow work begins. @type {Shown["record"]} */
  async function record(change, turnOf = () => null, options = {}) {
    if (caseWith(id)?.text !== text) return context.again(); // another tab has gone on with it
    page.inert = true;
    const reply = await ask("record", { text, system, ...change }, { ...options, mustEnd: true });
    page.inert = Boolean(reply);
    if (!reply) return;
    changeCase(id, { text: reply.text, turn: turnOf(reply), changed: Date.now() });
    askToPersist();
    if (location.hash.includes(id)) go("case", { id }, link.has("view"));
  }

  /** One answer at a time from the last step, and whole steps before that. */
  function undo() {
    if (!turn) return record({ undo: true });
    const answers = turn.answers.slice(0, -1);
    if (!answers.length) return record({ text: turn.before });
    const reopened = { ...turn, answers, isOpen: true };
    return record({ text: turn.before, step: turn.step, answers, more_to_come: true }, () => reopened);
  }

  /** @param {Reply} screen */
  function present(screen) {
    // A newer version may ask other things of the same case.
    if (!name && turn?.isOpen && JSON.stringify(turn.step) !== JSON.stringify(screen.task?.step)) {
      changeCase(id, { turn: null });
      return context.again();
    }
    const askOfIt = (/** @type {string} */ route, /** @type {Options} */ options = {}) => ask(route, ofIt, options);
    const shown = { ...context, kept: /** @type {Case} */ (kept), screen, askOfIt, record, undo };
    const hasEnded = screen.ending && link.get("view") !== "test" && !turn?.isOpen;
    const view = name ? VIEWS[name] : hasEnded || !screen.task ? ending : taskScreen;
    page.replaceChildren(standing(id, screen), tabs(id, name), ...view(shown));
    scrollTo(0, 0);
    /** @type {HTMLElement | null} */ (page.querySelector(".title"))?.focus({ preventScroll: true });
  }

  const key = JSON.stringify({ version: context.library.version, fahrenheit: context.fahrenheit, ...ofIt });
  const last = recall("screen", { key: "", screen: {} });
  const isKnown = last.key === key;
  if (isKnown) queueMicrotask(() => present(last.screen));
  else page.append(...waiting(kept, undo));
  // Even for a screen that is known, Python has the case to catch up on, and can do so while the test is being done.
  if (!isKnown || (!name && caughtUpOn !== key)) {
    ask("screen", ofIt, { doing: isKnown ? "" : "Weighing the suspects…" }).then((screen) => {
      if (!screen) return;
      caughtUpOn = key;
      remember("screen", { key, screen });
      changeCase(id, { title: screen.title, verdict: screen.standing.verdict.words });
      if (!isKnown || JSON.stringify(screen) !== JSON.stringify(last.screen)) present(screen);
    });
  }
  return [page];
}

/** Or the browser may clear the cases when it runs short of room. Firefox asks the person, so we ask only once. */
function askToPersist() {
  if (recall("asked-to-persist", false)) return;
  remember("asked-to-persist", true);
  navigator.storage?.persist();
}

/** It is also what is left if the work fails, so the case can always be saved. @param {Case} kept @param {Shown["undo"]} undo */
function waiting(kept, undo) {
  const actions = row(
    button("Undo", undo),
    button("Save as a file", () => saveCase(kept)),
  );
  return [
    el("div", { className: "waiting" }, heading(kept.title), el("p", {}, "Your answers so far are saved."), actions),
  ];
}

/** Each label leads to its reasons. @param {string} id @param {Reply} screen */
function standing(id, screen) {
  const { verdict, drive, headway } = screen.standing;
  const label = (/** @type {Reply} */ { words, tone }) =>
    Object.assign(linkTo("case", { id, view: "why" }, words), {
      className: `label ${tone}`,
    });
  const bar = el("progress", { value: headway.share, ariaLabel: headway.words, title: headway.words });
  return el("div", { id: "standing" }, label(verdict), label(drive), bar);
}

/** @param {string} id @param {string} current */
function tabs(id, current) {
  const links = Object.entries(TABS).map(([view, title]) =>
    Object.assign(linkTo("case", view ? { id, view } : { id }, title), {
      className: "",
      ariaCurrent: view === current ? "page" : null,
    }),
  );
  return el("nav", { className: "tabs", ariaLabel: "This case" }, ...links);
}
