// Times a first visit to the built page over a slow line, from a host that gzips text.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { launch } from "../../tests/browser/browser.js";

const BYTES_PER_MS = 200;
const ROUND_TRIP_MS = 150;
const PACKET = 8192;
const TEXT = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

let sent = 0;
// Every response shares the one line.
let lineFreeAt = 0;

const server = createServer(async ({ url }, response) => {
  const name = url === "/" ? "/index.html" : url;
  const type = TEXT[extname(name)];
  const file = readFileSync(`agent-format/web/dist${name}`);
  const body = type ? gzipSync(file) : file;
  await setTimeout(ROUND_TRIP_MS);
  response.writeHead(200, type ? { "Content-Type": type, "Content-Encoding": "gzip" } : {});
  for (let at = 0; at < body.length; at += PACKET) {
    const packet = body.subarray(at, at + PACKET);
    lineFreeAt = Math.max(lineFreeAt, performance.now()) + packet.length / BYTES_PER_MS;
    await setTimeout(lineFreeAt - performance.now());
    response.write(packet);
    sent += packet.length;
  }
  response.end();
}).listen(0, "127.0.0.1");

const browser = await launch();
const page = await browser.newPage({ serviceWorkers: "block" });
const start = performance.now();
const tell = (what) =>
  console.log(`| ${what} | ${(sent / 1e6).toFixed(2)} MB | ${((performance.now() - start) / 1000).toFixed(1)} s |`);
await page.goto(`http://127.0.0.1:${server.address().port}/`, { waitUntil: "commit" });
const example = page.getByRole("button", { name: "Try it on" });
await example.waitFor();
tell("The form and the prompt work");
await example.click();
await page.locator("#verdict.fails").waitFor();
tell("The first verdict");
await page.locator('[data-shapes]:not([data-shapes="0"])').waitFor();
tell("The map has its streets");
await browser.close();
server.close();
