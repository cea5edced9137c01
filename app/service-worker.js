/**
 * Keeps every file of one version, and serves only those. The build puts `FILES` ahead of this text: the hash of each.
 * A new version is fetched beside the old one, and takes over only when it is whole and the person has said so.
 */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `fanwright ${scope}`;

/** A file that has not changed keeps its key, and so is not fetched again. @param {string} name */
const keyOf = (name) => `${scope}${name}?${encodeURIComponent(FILES[name])}`;

/** The hash refuses a file of another version, from a host that is half updated. @param {Cache} cache @param {string} name */
async function keep(cache, name) {
  if (await cache.match(keyOf(name))) return;
  const isPage = name.endsWith(".html"); // some hosts add to a page, or send it from another address
  const integrity = isPage ? "" : FILES[name];
  // The browser has most files already. But it may hold a wrong one, which the host then calls unchanged.
  const afresh = () => fetch(name, { cache: "reload", integrity });
  const response = await (isPage ? afresh() : fetch(name, { cache: "no-cache", integrity }).catch(afresh));
  if (!response.ok) throw new Error(`${name} is missing`);
  // With the host's own headers, a browser would go on using the old version's files from its memory.
  const headers = { "content-type": response.headers.get("content-type") ?? "", "cache-control": "no-store" };
  await cache.put(keyOf(name), new Response(await response.blob(), { headers }));
}

async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all(Object.keys(FILES).map((name) => keep(cache, name)));
}

async function activate() {
  const cache = await caches.open(CACHE);
  const wanted = Object.keys(FILES).map(keyOf);
  const old = (await cache.keys()).filter(({ url }) => !wanted.includes(url));
  await Promise.all(old.map((request) => cache.delete(request)));
  await worker.clients.claim();
}

/** @param {string} name @param {Request} request */
async function kept(name, request) {
  return (await caches.match(keyOf(name), { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const name = event.request.url.replace(scope, "").replace(/[?#].*/, "") || "index.html";
  if (Object.hasOwn(FILES, name)) event.respondWith(kept(name, event.request));
});
