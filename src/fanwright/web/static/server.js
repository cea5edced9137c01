/** Asking the server, and remembering things in this browser. */

/**
 * @typedef {Record<string, any>} Reply
 * @typedef {{name: string, text?: string}} Chosen
 * @typedef {object} Context
 * @property {Chosen} system
 * @property {boolean} fahrenheit
 * @property {Reply} about  the chosen system's parts, points and faults
 * @property {Record<string, string>} cases  those that the server was started with
 * @property {URLSearchParams} link
 * @property {(route: string, question?: object, waiting?: string) => Promise<Reply | undefined>} ask
 * @property {(page: string, link?: Record<string, string>) => void} go
 */

const trouble = /** @type {HTMLElement} */ (document.getElementById("trouble"));
const busy = /** @type {HTMLElement} */ (document.getElementById("busy"));

let wanted = new AbortController();

/** Give up on every request that is under way, so that the server drops its work. */
export function dropRequests() {
  wanted.abort();
  wanted = new AbortController();
}

/** @param {string} message */
export function complain(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}

/**
 * The reply, or nothing if there was an error, which is then shown.
 * @param {string} route @param {BodyInit} [body] @param {string} [waiting]
 * @returns {Promise<Reply | undefined>}
 */
export async function send(route, body, waiting = "") {
  const { signal } = wanted;
  if (waiting) busy.textContent = waiting;
  try {
    const options = body ? { method: "POST", body, headers: { "content-type": "application/json" } } : {};
    const response = await fetch(`api/${route}`, { ...options, signal });
    const reply = await response.json().catch(() => ({}));
    if (signal.aborted) return undefined;
    const error = reply.error ?? (response.ok ? "" : `The workbench refused this request (${response.status}).`);
    complain(error);
    return error ? undefined : reply;
  } catch {
    if (!signal.aborted) complain("The workbench does not answer. Is fanwright serve still running?");
    return undefined;
  } finally {
    if (waiting) busy.textContent = "";
  }
}

/** @template T @param {string} key @param {T} fallback @returns {T} */
export const recall = (key, fallback, store = localStorage) => JSON.parse(store.getItem(key) ?? "null") ?? fallback;

/** @param {string} key @param {unknown} value */
export const remember = (key, value, store = localStorage) => store.setItem(key, JSON.stringify(value));
