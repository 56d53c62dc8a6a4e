// Keeps the page's own files, so that it works with no network. A new version takes over once its tabs are closed.
declare const FILES: string[];
declare const VERSION: string;

const worker = self as unknown as ServiceWorkerGlobalScope;
// Other pages on the same host have caches too.
const OURS = `oitin ${worker.registration.scope} `;

async function keep(): Promise<void> {
  const cache = await caches.open(OURS + VERSION);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
}

async function dropOlder(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + VERSION);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const kept = await caches.match(request, { cacheName: OURS + VERSION, ignoreSearch: true, ignoreVary: true });
  return kept ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
