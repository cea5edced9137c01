/** What the page says apart from any one screen: trouble, news, and that it is at work. */

import { button, el } from "./dom.js";

const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));
const busy = /** @type {HTMLElement} */ (document.getElementById("busy"));
const WORTH_SAYING_MS = 300;

/** @param {string} name  a notice replaces any other of this name @param {string} tone @param {(Node | string)[]} content */
export function notice(name, tone, ...content) {
  withdraw(name);
  notices.append(el("p", { id: name, className: tone, role: tone === "error" ? "alert" : "status" }, ...content));
}

/** @param {string} name */
export const withdraw = (name) => document.getElementById(name)?.remove();

/** A view's error, with a full stop, and a capital unless it starts with a file's name. @param {string} message */
export function asSentence(message) {
  const startsWithAFile = /^[^:']+\.\w+[:,]/.test(message);
  const opening = startsWithAFile ? message : message[0].toUpperCase() + message.slice(1);
  return /[.?]$/.test(opening) ? opening : `${opening}.`;
}

/** @param {string} message @param {() => void} [retry] */
export function trouble(message, retry) {
  const action = retry ? button("Try again", retry) : button("Close", clearTrouble);
  notice("trouble", "error", el("span", {}, asSentence(message)), action);
}

export const clearTrouble = () => withdraw("trouble");

/**
 * A bar with a way to cancel, which appears only if the work lasts.
 * @param {string} doing  empty for work that nobody waits for @param {() => void} cancel
 */
export function atWork(doing, cancel) {
  const words = el("span", { role: "status" }, doing);
  const bar = el("progress", { ariaLabel: "Progress" });
  const line = el("div", {}, words, bar, button("Cancel", cancel));
  const timer = setTimeout(() => {
    if (!doing) return;
    busy.append(line);
    busy.hidden = false;
  }, WORTH_SAYING_MS);
  return {
    /** @param {number} share  of one stage of the work @param {string} [stage] */
    advance(share, stage = doing) {
      if (words.textContent !== stage) words.textContent = stage;
      if (share > 0 && share < 1) bar.value = share;
      else bar.removeAttribute("value");
    },
    end() {
      clearTimeout(timer);
      line.remove();
      busy.hidden = !busy.firstChild;
    },
  };
}
