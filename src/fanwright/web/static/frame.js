/** The header: which page is open, the units, and Open. */

import { opener, select } from "./dom.js";
import { recall, remember } from "./storage.js";

const FAHRENHEIT_REGIONS = ["US", "AS", "GU", "MP", "PR", "VI", "BS", "BZ", "FM", "KY", "LR", "MH", "PW"];
/** @type {Record<string, string>} */
const TAB_OF = {
  overheating: "#diagnose",
  diagnose: "#diagnose",
  tools: "#diagnose",
  question: "#diagnose",
  case: "#cases",
  cases: "#cases",
};

function units() {
  const region = /[-_]([A-Z]{2})\b/.exec(navigator.language)?.[1] ?? ""; // Intl.Locale throws on some, such as "C"
  return recall("units", FAHRENHEIT_REGIONS.includes(region) ? "°F" : "°C");
}

export const isFahrenheit = () => units() === "°F";

/** @param {string} page @param {() => void} unitsChanged @param {(file: File) => void} opened */
export function drawFrame(page, unitsChanged, opened) {
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === (TAB_OF[page] ?? "#more") ? "page" : null;
  }
  const choosers = /** @type {HTMLElement} */ (document.getElementById("choosers"));
  if (choosers.firstChild) return;
  const menu = Object.assign(select(["°C", "°F"]), { ariaLabel: "Units", value: units() });
  menu.addEventListener("change", () => {
    remember("units", menu.value);
    unitsChanged();
  });
  choosers.append(opener("Open…", opened), menu);
}
