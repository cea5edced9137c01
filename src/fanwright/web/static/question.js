/** One question on a screen: how to find its answer, and big buttons to give it. */

import { button, el, form, markup } from "./dom.js";
import { asSentence } from "./notices.js";

/**
 * @typedef {{html?: string, warnings?: string[], picture?: {svg: string, caption: string} | null, is_of_the_check?: boolean, onRead?: () => void}} Panel
 * @typedef {{prompt: string, choices: [string, string][], typed: string}} Question
 */

const MOST_WARNED = 420; // letters

/** The warnings that have been read, by case. After a reload, perhaps days later, they are due again. */
const read = new Map();

/** @param {string} id @param {string[]} warnings */
export const stillToWarnOf = (id, warnings) => warnings.filter((warning) => !read.get(id)?.includes(warning));

/** @param {string} id @param {string[]} warnings */
export const haveWarned = (id, warnings) => read.set(id, [...(read.get(id) ?? []), ...warnings]);

/** As many to a panel as will fit. @param {string} id @param {string[]} warnings @returns {Panel[]} */
export function takeCare(id, warnings) {
  /** @type {string[][]} */
  const groups = [];
  for (const warning of warnings) {
    const last = groups.at(-1);
    if (last && [...last, warning].join("").length < MOST_WARNED) last.push(warning);
    else groups.push([warning]);
  }
  return groups.map((group) => ({ warnings: group, onRead: () => haveWarned(id, group) }));
}

/** One instruction. Its picture takes whatever room is left. @param {Panel} shown */
export function panel({ html, warnings = [], picture }) {
  return el(
    "div",
    { className: "instruction", tabIndex: -1 },
    ...warnings.map((warning) => el("p", { className: "warning" }, warning)),
    html ? markup(html) : "",
    picture ? el("figure", {}, markup(picture.svg), el("figcaption", {}, picture.caption)) : "",
  );
}

/** @param {Question} question @param {(answer: string) => unknown} answer */
export function answering({ prompt, choices, typed }, answer) {
  const buttons = choices.map(([value, words]) =>
    Object.assign(
      button(words, () => answer(value), "big"),
      { value },
    ),
  );
  const asked = el("h3", { id: "prompt", tabIndex: -1 }, prompt);
  const section = el("section", { id: "answer" }, asked);
  if (typed && choices.length < 2) section.append(typing(`Type it (${typed})`, typed, answer), ...buttons);
  else
    section.append(
      el("div", { className: "answers" }, ...buttons),
      typed ? typing(`Or type ${typed}`, typed, answer) : "",
    );
  return section;
}

/** @param {string} label @param {string} typed  what sort of answer @param {(answer: string) => unknown} answer */
function typing(label, typed, answer) {
  const input = el("input", { type: "text", required: true, maxLength: 200, autocomplete: "off", spellcheck: false });
  if (typed.startsWith("in ")) input.inputMode = "decimal";
  const entry = form("Answer", () => answer(input.value), el("label", { className: "field" }, label, input));
  entry.className = "typing";
  const noConnection = /\bOL\b/.test(typed) ? button("It shows OL, or a lone 1", () => answer("OL"), "big") : "";
  const noCodes = /\bnone\b/.test(typed) ? button("None", () => answer("none"), "big") : "";
  return el("div", {}, entry, noConnection, noCodes);
}

/**
 * The reply to an answer, if it is taken. The screen then stays still, since another is on its way.
 * @param {HTMLElement} screen
 * @param {(options: import("./back-end/asking.js").Options) => Promise<import("./main.js").Reply | undefined>} ask
 */
export async function tried(screen, ask) {
  screen.inert = true;
  const reply = await ask({ onError: ({ error }) => refuse(screen, error) });
  screen.inert = Boolean(reply);
  return reply;
}

/** Beside the answer that caused it. @param {HTMLElement} screen @param {string} message */
export function refuse(screen, message) {
  screen.querySelector("#refusal")?.remove();
  const refusal = el("p", { id: "refusal", className: "error", role: "alert" }, asSentence(message));
  screen.querySelector("#prompt")?.after(refusal);
  refusal.scrollIntoView({ block: "center" });
}
