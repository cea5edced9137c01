/** What to do at the roadside. It needs no Python. */

import { el, heading, linkTo } from "../dom.js";

/** @type {import("../main.js").Page} */
export function overheating({ library }) {
  const { title, steps } = library.overheating;
  const told = (/** @type {string[]} */ [step, words]) => el("li", {}, el("strong", {}, `${step}. `), words);
  return [heading(title), el("ol", {}, ...steps.map(told)), linkTo("diagnose", {}, "It is safe now: find the cause")];
}
