/** Python in a worker of this page. It does one thing at a time, and can be stopped only by ending the worker. */

/** @typedef {import("./asking.js").Request & {resolve: (reply: any) => void, reject: (why: Error) => void}} Job */

const GRACE_MS = 4000; // about what a new worker costs, so work that is nearly done may finish
const LOADING = "Getting ready. Only the first visit has much to download…";

/** @type {Worker | undefined} */
let worker;
let isLoaded = false;
/** @type {Job | undefined} */
let current;
/** @type {Job[]} */
let waiting = [];
/** @type {(value?: unknown) => void} */
let loaded;
export const whenReady = new Promise((resolve) => {
  loaded = resolve;
});

export function start() {
  worker?.terminate();
  [isLoaded, current] = [false, undefined];
  worker = new Worker("python.js", { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = () => fail("Fanwright could not be started. Check your connection, or try a newer browser.");
}

/** @param {import("./asking.js").Request} request @returns {Promise<import("../main.js").Reply>} */
export function send(request) {
  return new Promise((resolve, reject) => {
    const job = { ...request, resolve, reject };
    request.signal.addEventListener("abort", () => abandon(job));
    if (current?.signal.aborted && isTheSame(current, job)) current = job;
    else waiting.push(job);
    if (!worker) start();
    if (!isLoaded) job.advance(0, LOADING);
    sendNext();
  });
}

/** @param {Job} one @param {Job} other */
const isTheSame = (one, other) =>
  one.route === other.route && one.question === other.question && one.file === other.file;

function sendNext() {
  if (current?.signal.aborted && waiting.length) stopAfter(GRACE_MS, current);
  if (!isLoaded || current) return;
  current = waiting.shift();
  current?.advance(0);
  if (current) worker?.postMessage({ route: current.route, question: current.question, file: current.file });
}

/** @param {{loading?: number, loaded?: true, share?: number, reply?: string, failed?: string}} news */
function hear(news) {
  if (news.failed) return fail(news.failed);
  if (news.share !== undefined) return current?.advance(news.share);
  if (news.loading !== undefined) for (const job of waiting) job.advance(news.loading, LOADING);
  if (news.loaded) {
    isLoaded = true;
    loaded();
  }
  if (news.reply) {
    current?.resolve(JSON.parse(news.reply));
    current = undefined;
  }
  sendNext();
}

/** The next request starts a new worker. @param {string} why */
function fail(why) {
  for (const job of [current, ...waiting]) job?.reject(new Error(why));
  worker?.terminate();
  [worker, isLoaded, current, waiting] = [undefined, false, undefined, []];
}

/** @param {Job} job */
function abandon(job) {
  waiting = waiting.filter((other) => other !== job);
  job.reject(new Error("Nobody waits for it."));
  if (job.signal.reason === "cancel") stopAfter(0, job);
}

/** Otherwise work that was left goes on, as it may well be wanted again. @param {number} ms @param {Job} job */
function stopAfter(ms, job) {
  setTimeout(() => current === job && start(), ms);
}
