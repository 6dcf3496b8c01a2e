// Keeps one copy of the hosted page. It only ever asks for the page's own fixed address, and takes no
// messages, so nothing from a log can reach it or leave through it.
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PAGE = worker.registration.scope;
const CACHE = "tfsift";
/** On a network that hangs, the kept copy opens after this long. */
const PATIENCE_MS = 3000;

async function refresh() {
  const response = await fetch(PAGE, { cache: "no-cache" });
  if (response.ok) await (await caches.open(CACHE)).put(PAGE, response.clone());
  return response;
}

/** @param {Promise<Response>} fresh */
async function newestOf(fresh) {
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  if (!kept) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.then((response) => (response.ok ? response : kept), () => kept), late]);
}

worker.addEventListener("install", (event) => event.waitUntil(refresh().then(() => worker.skipWaiting())));

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.mode !== "navigate" || ![PAGE, `${PAGE}index.html`].includes(origin + pathname)) return;
  const fresh = refresh();
  event.waitUntil(Promise.allSettled([fresh]));
  event.respondWith(newestOf(fresh));
});
