/** Which page is shown, and what it is given to work with. */

import { asker, connect, dropRequests } from "./back-end/asking.js";
import { bringInReleasedWork } from "./cases.js";
import { addressOf, el } from "./dom.js";
import { openFile, takeDrops } from "./files.js";
import { drawFrame, isFahrenheit } from "./frame.js";
import { clearTrouble, trouble } from "./notices.js";
import { audit } from "./pages/audit.js";
import { casePage } from "./pages/case.js";
import { caseList } from "./pages/case-list.js";
import { check } from "./pages/check.js";
import { design } from "./pages/design.js";
import { explore } from "./pages/explore.js";
import { more } from "./pages/more.js";
import { openingQuestion } from "./pages/opening.js";
import { overheating } from "./pages/overheating.js";
import { practice } from "./pages/practice.js";
import { sheet } from "./pages/sheet.js";
import { simulate } from "./pages/simulate.js";
import { start, tools } from "./pages/start.js";
import { aboutOneDesign, aboutOneSystem } from "./systems.js";
import { keepForOffline } from "./updates.js";

/**
 * @typedef {Record<string, any>} Reply
 * @typedef {object} Context
 * @property {Reply} library  what there is to choose from
 * @property {URLSearchParams} link
 * @property {boolean} fahrenheit
 * @property {ReturnType<typeof asker>} ask
 * @property {(page: string, link?: Record<string, string>, replace?: boolean) => void} go
 * @property {() => void} again  shows the page afresh
 * @typedef {(context: Context) => (Node | string)[]} Page
 */

/** @type {Record<string, Page>} */
const PAGES = {
  diagnose: start,
  overheating,
  tools,
  question: openingQuestion,
  case: casePage,
  cases: caseList,
  more,
  audit,
  explore: aboutOneSystem("explore", "Explore", explore),
  simulate: aboutOneSystem("simulate", "Simulate", simulate),
  design,
  sheet: aboutOneDesign("sheet", "Garage sheet", sheet),
  check: aboutOneDesign("check", "Check", check),
  practice: aboutOneSystem("practice", "Practice", practice),
};
const WATCH_MS = 700;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {Reply} library */
function run(library) {
  /** @type {Context} */
  let context;

  /** @type {Context["go"]} */
  function go(page, link = {}, replace = false) {
    const hash = addressOf(page, link);
    if (hash === location.hash) show();
    else if (replace) location.replace(hash);
    else location.hash = hash;
  }

  function show() {
    dropRequests();
    clearTrouble();
    const [name, query] = location.hash.slice(1).split("?");
    const page = Object.hasOwn(PAGES, name) ? name : "diagnose";
    const fahrenheit = isFahrenheit();
    context = { library, link: new URLSearchParams(query), fahrenheit, ask: asker(fahrenheit, show), go, again: show };
    drawFrame(page, show, (file) => openFile(context, file));
    main.replaceChildren(el("div", { className: `page-${page}` }, ...PAGES[page](context)));
  }

  addEventListener("hashchange", () => {
    show();
    scrollTo(0, 0);
  });
  // A tap on the tab that is already open changes no address, yet it is how people ask for another try.
  document.querySelector("header")?.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) show();
  });
  takeDrops((file) => openFile(context, file));
  bringInReleasedWork(library);
  connect(library);
  show();
  if (library.error) trouble(library.error);
  if (library.files.length) watchFiles(show);
  if (library.python) keepForOffline();
}

/** Calls back whenever a description is saved on the server's disk. @param {() => void} changed @param {string} [before] */
async function watchFiles(changed, before) {
  const reply = await fetch("api/stamp")
    .then((response) => response.json())
    .catch(() => ({ stamp: before }));
  if (before !== undefined && reply.stamp !== before) changed();
  setTimeout(() => watchFiles(changed, reply.stamp), WATCH_MS);
}

for (const event of ["error", "unhandledrejection"]) {
  addEventListener(event, () =>
    trouble("Something went wrong on this page. Your cases are safe.", () => location.reload()),
  );
}
fetch("library.json")
  .then((response) => response.json())
  .then(run, () => trouble("Fanwright could not be loaded. Check your connection.", () => location.reload()));
