/** The frame round the pages: which page, which system, which units. */

import { audit } from "./audit.js";
import { check } from "./check.js";
import { diagnose } from "./diagnose.js";
import { el, opener, select, textOf } from "./dom.js";
import { explore } from "./explore.js";
import { practice } from "./practice.js";
import { dropRequests, recall, remember, send } from "./server.js";
import { simulate } from "./simulate.js";

/** @type {Record<string, (context: import("./server.js").Context) => Node[]>} */
const PAGES = { explore, diagnose, simulate, check, practice, audit };
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const library = (await send("library")) ?? { systems: {}, files: [], cases: {} };
let showing = 0;

function place() {
  const [page, query] = location.hash.slice(1).split("?");
  const link = new URLSearchParams(query);
  const opened = recall("opened", { name: "", text: "" });
  const known = { ...library.systems, ...(opened.name ? { [opened.name]: `${opened.name} (opened)` } : {}) };
  const last = recall("system", "");
  const name = link.get("system") ?? library.files[0] ?? (last in known ? last : "prizm");
  const system = name === opened.name && !(name in library.systems) ? opened : { name };
  return { page: Object.hasOwn(PAGES, page) ? page : "explore", link, known, system };
}

/** @param {string} page @param {Record<string, string>} link */
function go(page, link = {}) {
  const hash = `#${page}?${new URLSearchParams({ system: place().system.name, ...link })}`;
  if (hash === location.hash) show();
  else location.hash = hash;
}

function frame() {
  const { page, known, system } = place();
  const tabs = Object.keys(PAGES).map((name) => {
    const href = `#${name}?${new URLSearchParams({ system: system.name })}`;
    return el("a", { href, ariaCurrent: name === page ? "page" : null }, name[0].toUpperCase() + name.slice(1));
  });
  const systems = Object.assign(select(known), { id: "system", ariaLabel: "System", value: system.name });
  systems.onchange = () => go(page, { system: systems.value });
  const units = Object.assign(select(["°C", "°F"]), { id: "units", ariaLabel: "Units", value: recall("units", "°C") });
  units.onchange = () => {
    remember("units", units.value);
    show();
  };
  const open = opener(
    "Open…",
    async (file) => {
      const name = file.name in library.systems ? `${file.name} (opened)` : file.name;
      remember("opened", { name, text: await textOf(file) });
      go(page, { system: name });
    },
    ".toml",
  );
  const focused = document.activeElement?.id;
  document.querySelector("nav")?.replaceChildren(...tabs);
  document.getElementById("choosers")?.replaceChildren(systems, open, units);
  if (focused) document.getElementById(focused)?.focus();
}

async function show() {
  const turn = ++showing;
  dropRequests();
  const { page, link, system } = place();
  const fahrenheit = recall("units", /** @type {string} */ ("°C")) === "°F";
  frame();
  remember("system", system.name);
  /** @type {import("./server.js").Context["ask"]} */
  const ask = async (route, question = {}, waiting = "") => {
    const reply = await send(route, JSON.stringify({ system, fahrenheit, ...question }), waiting);
    return turn === showing ? reply : undefined;
  };
  const about = await ask("system");
  if (turn !== showing) return;
  main.replaceChildren(
    ...(about ? PAGES[page]({ system, fahrenheit, about, cases: library.cases, link, ask, go }) : []),
  );
  document.title = about ? `${about.title}: Fanwright` : "Fanwright";
}

/** Redraw when a description is saved on disk. @param {string} [before] */
async function watch(before) {
  const now = await fetch("api/stamp").then(
    (response) => response.json(),
    () => ({ stamp: before }),
  );
  if (before !== undefined && now.stamp !== before) show();
  setTimeout(() => watch(now.stamp), 700);
}

addEventListener("hashchange", show);
show();
if (library.files.length) watch();
