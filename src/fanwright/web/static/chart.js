/** Charts. plotly is large, so it is loaded only for the first of them. */

import { el } from "./dom.js";
import { trouble } from "./notices.js";

/** @type {Promise<unknown> | undefined} */
let loading;

/** @param {HTMLElement} holder @param {Record<string, any>} figure @param {() => void} again */
export async function plot(holder, figure, again) {
  loading ??= new Promise((onload, onerror) =>
    document.head.append(el("script", { src: "plotly.js", onload, onerror })),
  );
  try {
    await loading;
  } catch {
    loading = undefined;
    return trouble("The chart could not be loaded. Check your connection.", again);
  }
  const byFinger = matchMedia("(pointer: coarse)").matches;
  if (holder.isConnected)
    await /** @type {any} */ (window).Plotly.react(holder, byFinger ? toScrollPast(figure) : figure);
}

/** Under a finger, a swipe must scroll the page, not zoom the chart. @param {Record<string, any>} figure */
function toScrollPast({ data, layout, config }) {
  for (const [name, axis] of Object.entries(layout)) if (/^[xy]axis/.test(name)) axis.fixedrange = true;
  return { data, layout: { ...layout, dragmode: false }, config: { ...config, displayModeBar: false } };
}
