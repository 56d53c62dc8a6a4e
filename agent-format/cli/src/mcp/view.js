// Runs in a chat app's frame. It shows the page that comes with the result of `show`, and has the app open its links.

/** In pixels. A week would otherwise push the chat off the screen. */
const TALLEST = 640;
const GREETING = 0;
let lastId = GREETING;

/** @param {object} message */
function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/** @param {{ _meta?: Record<string, string>, content?: { text?: string }[] }} result */
function show(result) {
  const page = result._meta?.["oitin/page"];
  if (page) {
    const { head, body } = new DOMParser().parseFromString(page, "text/html");
    document.head.replaceChildren(...head.querySelectorAll("title, style"));
    document.body.replaceChildren(...body.childNodes);
  } else {
    const textContent = result.content?.map((it) => it.text).join("\n");
    document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent }));
  }
  send({ method: "ui/notifications/size-changed", params: { height: Math.min(document.body.scrollHeight, TALLEST) } });
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data.method === "ui/notifications/tool-result") show(data.params);
  else if (data.method === "ui/notifications/tool-cancelled") show({ content: [{ text: "This was cancelled." }] });
  else if (data.method === "ping" || data.method === "ui/resource-teardown") send({ id: data.id, result: {} });
  else if (data.id === GREETING && data.result) send({ method: "ui/notifications/initialized", params: {} });
});

// The frame may not go to another address, not even one within itself.
addEventListener("click", (event) => {
  const url = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!url) return;
  event.preventDefault();
  if (url.startsWith("#")) document.getElementById(url.slice(1))?.scrollIntoView();
  else send({ id: ++lastId, method: "ui/open-link", params: { url } });
});

const params = { appInfo: { name: "oitin", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" };
send({ id: GREETING, method: "ui/initialize", params });
