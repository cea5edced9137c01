/** The two screens that need no Python, which loads meanwhile: what is wrong, and which tools there are. */

import { allCases } from "../cases.js";
import { button, el, field, folded, form, heading, linkTo, quiet } from "../dom.js";
import { recall, remember } from "../storage.js";
import { carChooser, lastCar } from "../systems.js";
import { toolTicks } from "../tools.js";
import { offlineNote } from "../updates.js";
import { caseLink } from "./case-list.js";
import { toolLinks } from "./more.js";

/**
 * What has been said towards a new case.
 * @typedef {object} Opening
 * @property {import("../systems.js").Car} car
 * @property {string} complaint  its name, or the person's own words
 * @property {string[]} tools
 * @property {string} stopAt
 * @property {[string, string][]} answers
 * @property {boolean} [hasTools]  they have been asked for, this time
 * @property {boolean} [isCarOld]  it is left from an earlier case, so one that the words name comes first
 * @property {string} [refusal]
 * @property {{id: string, text: string} | null} [made]  the case that this came to
 */

const PURPOSE =
  "Find out what is wrong with your engine's cooling fan: on any car, one test at a time, before you buy a part.";
const EXAMPLE = "06 Outback. Gets hot in traffic and the fan won't come on. Fuses are fine.";

/** @returns {Opening} */
export function opening() {
  const blank = { car: { words: lastCar().words, system: "" }, complaint: "", tools: [], stopAt: "", answers: [] };
  return recall("opening", blank);
}

/** @param {Partial<Opening>} changes */
export const changeOpening = (changes) => remember("opening", { ...opening(), ...changes });

/** @type {import("../main.js").Page} */
export function start({ library, link, go }) {
  const { car, complaint, refusal } = opening();
  if (link.has("system")) Object.assign(car, { words: "", system: link.get("system") });
  const oldCar = car.words;
  /** Whoever types has given Python time to load. Whoever taps is asked for their tools meanwhile. @param {string} said @param {string} next */
  const say = (said, next) => {
    const isCarOld = next === "question" && car.words === oldCar;
    changeOpening({ car, isCarOld, complaint: said, answers: [], hasTools: false, refusal: "", made: null });
    go(next, { number: "0" });
  };
  const picks = Object.entries(library.complaints).map(([name, title]) =>
    button(title, () => say(name, "tools"), "big"),
  );
  const ownWords = el("textarea", { required: true, rows: 4, placeholder: EXAMPLE });
  ownWords.value = Object.hasOwn(library.complaints, complaint) ? "" : complaint;
  const inOwnWords = form(
    "Go on",
    () => say(ownWords.value, "question"),
    field("Say it in your own words, or paste a post", ownWords),
    refusal ? el("p", { className: "error", role: "alert" }, refusal) : "",
    carChooser(library, car, () => changeOpening({ car })),
  );
  inOwnWords.className = "own-words";
  const latest = allCases().find((each) => !link.has("system") || each.system === link.get("system"));
  return [
    Object.assign(linkTo("overheating", {}, library.overheating.title), { id: "overheating" }),
    el("p", { className: "lead" }, PURPOSE),
    heading("What is wrong, and what have you tried?"),
    inOwnWords,
    latest ? caseLink(latest, "Go on with: ") : "",
    el("h3", {}, "Or pick what it is doing"),
    el("div", { className: "choices" }, ...picks),
    el("h2", {}, "Other tools"),
    toolLinks(),
    quiet(library.python ? "All the work is done on this device. Nothing is sent anywhere." : ""),
    library.python ? offlineNote() : "",
  ];
}

/** @type {import("../main.js").Page} */
export function tools({ library, go, link, fahrenheit }) {
  const number = link.get("number") ?? "0";
  const { car, tools: owned, stopAt } = opening();
  const { fields, ticked } = toolTicks(owned);
  const limit = el("input", { type: "text", maxLength: 20, value: stopAt, placeholder: "Our usual limit" });
  const keep = () => changeOpening({ car, tools: ticked(), stopAt: withUnit(limit.value, fahrenheit) });
  const goOn = () => {
    keep();
    changeOpening({ hasTools: true });
    go("question", { number }, number !== "0"); // Back then leads to the last answer, and not here again
  };
  const sooner = folded("Stop warm-ups sooner", field("The hottest that a test may run the engine", limit));
  const isCarKnown = car.words || car.system || number !== "0";
  const asked = form("Go on", goOn, isCarKnown ? "" : carChooser(library, car, keep), ...fields, sooner);
  return [Object.assign(asked, { className: "tools", onchange: keep })];
}

/** So that it means the same once other units are chosen. No engine is run to 150 °C. @param {string} typed @param {boolean} fahrenheit */
function withUnit(typed, fahrenheit) {
  const isBare = /^\s*\d+([.,]\d+)?\s*$/.test(typed);
  return isBare ? `${typed.trim()} ${fahrenheit || Number.parseFloat(typed) > 150 ? "°F" : "°C"}` : typed;
}
