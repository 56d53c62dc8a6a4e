// Keeps the page's own files, so that it works with no network. A new version is kept whole or not at all, and takes
// over once the tabs of the old one are closed.

/** Each file with its hash. */
declare const FILES: Record<string, string>;
declare const MAIN: { script: string; style: string };
declare const VERSION: string;

const worker = self as unknown as ServiceWorkerGlobalScope;
const { scope } = worker.registration;
// Other pages on the same host have caches too.
const OURS = `oitin ${scope} `;

async function keep(): Promise<void> {
  // Some hosts write into a page, so it is known by the files that it names and not by its hash.
  const page = await fetch(scope, { cache: "reload" });
  const text = await page.clone().text();
  if (!text.includes(MAIN.script) || !text.includes(MAIN.style)) throw new Error("the host has another version's page");
  const cache = await caches.open(OURS + VERSION);
  await cache.addAll(
    Object.entries(FILES).map(([file, integrity]) => new Request(file, { integrity, cache: "no-cache" })),
  );
  // A page that came by a redirect may not answer a navigation.
  await cache.put(scope, new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
}

async function dropOlder(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + VERSION);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const url = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const kept = await caches.match(url, { cacheName: OURS + VERSION, ignoreSearch: true, ignoreVary: true });
  return kept ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
worker.addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(scope)) event.respondWith(respond(event.request));
});
