/** What this browser keeps. Other sites may share its store, as on GitHub Pages, so our keys have a prefix. */

import { notice, withdraw } from "./notices.js";

const PREFIX = "fanwright.";
const NOT_KEPT =
  "This browser is full, or keeps nothing, so your latest work will go when you close this page. " +
  "Save your case as a file, or delete some old cases.";
/** What the browser would not keep, which lasts until the page is closed. @type {Map<string, string>} */
const unsaved = new Map();

/** Even to read may be forbidden. @param {string} key  with no prefix added */
export function stored(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

export function storedKeys() {
  try {
    return [...new Set([...Object.keys(localStorage), ...unsaved.keys()])];
  } catch {
    return [...unsaved.keys()];
  }
}

/** @template T @param {string} key @param {T} fallback @returns {T} */
export const recall = (key, fallback) => stored(PREFIX + key) ?? fallback;

/** @param {string} start */
export function recallAll(start) {
  const keys = storedKeys().filter((key) => key.startsWith(PREFIX + start));
  return keys.map(stored).filter(Boolean);
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  unsaved.set(PREFIX + key, JSON.stringify(value));
  save();
}

/** @param {string} key */
export function forget(key) {
  unsaved.delete(PREFIX + key);
  if (stored(PREFIX + key)) localStorage.removeItem(PREFIX + key);
  save();
}

/** Each is tried again whenever there may be room. */
function save() {
  for (const [key, json] of unsaved) {
    try {
      localStorage.setItem(key, json);
      unsaved.delete(key);
    } catch {}
  }
  if (unsaved.size) notice("unsaved", "warning", NOT_KEPT);
  else withdraw("unsaved");
}
