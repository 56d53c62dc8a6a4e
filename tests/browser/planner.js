// The planner in a real browser, and what a person does there. Needs `npm run build`, and oitin on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { launch } from "./browser.js";
import { host } from "./host.js";

export const site = await host();
const browser = await launch();
const faults = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((it) => it.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => browser.close());

export const PHONE = { viewport: { width: 340, height: 640 }, hasTouch: true, isMobile: true };
export const read = (path) => readFileSync(`fixtures/${path}`, "utf8");
export const PARIS = read("louvre/paris.oitinerary.kdl");
export const EXAMPLE = readFileSync("agent-format/web/example.kdl", "utf8");

export function oitin(words, input = "", store = "") {
  return spawnSync("oitin", words, { input, encoding: "utf8", env: { ...process.env, OITIN_MAPS: store } }).stdout;
}

/** A browser with nothing kept. A request to another address fails the test, unless the test has a stand-in for it. */
export async function visitor(options = {}) {
  const made = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    reducedMotion: "reduce",
    ...options,
  });
  made.setDefaultTimeout(60_000);
  await made.clock.setSystemTime("2027-01-05T12:00:00Z");
  const isElsewhere = (url) => !url.href.replace("blob:", "").startsWith(new URL(site.home).origin);
  await made.route(isElsewhere, (route) => {
    faults.push(`asked for ${route.request().url()}`);
    return route.abort();
  });
  made.on("weberror", (error) => faults.push(error.error().stack));
  return made;
}

export async function tab(made) {
  const page = await made.newPage();
  await page.goto(site.home);
  await page.locator("main").waitFor();
  return page;
}

export const open = async (options) => tab(await visitor(options));
export const verdict = (page, text) => page.locator("#verdict").getByText(text).waitFor();
export const settled = (page) => page.locator("#verdict", { hasNotText: "…" }).waitFor();
export const title = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();
export const dialog = (page) => page.getByRole("dialog").last();
export const card = (page, id) => page.locator(`[data-stop="${id}"]`).first();

/** A change is reported before the days are drawn again, so this waits for both. */
export async function report(page, text) {
  await page.locator("#report").getByText(text).first().waitFor();
  await settled(page);
}

/** By keyboard, in the dialog if one is open. */
export async function press(page, name) {
  const within = page.locator("dialog:last-of-type, body:not(:has(dialog))");
  await within
    .getByRole("button", { name, disabled: false })
    .and(page.locator(":not([inert] *)"))
    .first()
    .press("Enter");
}

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

export async function openWith(text, options) {
  const page = await open(options);
  await paste(page, text);
  await settled(page);
  return page;
}

export async function openExample(options) {
  const page = await open(options);
  await press(page, "Try it on");
  await verdict(page, "1 problem to mend");
  return page;
}

export async function copied(page, name) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, name);
  for (;;) {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    if (text) return text;
  }
}

export async function drop(page, bytes, name = "dropped") {
  const dataTransfer = await page.evaluateHandle(
    ([encoded, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(encoded), (it) => it.charCodeAt(0))], name));
      return transfer;
    },
    [Buffer.from(bytes).toString("base64"), name],
  );
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** The text that the browser keeps for this tab. */
export async function draft(page) {
  await settled(page);
  return page.evaluate(() => JSON.parse(localStorage[sessionStorage["oitin-draft"]]).text);
}

/** The ids of a day's visits, in order. */
export async function visits(page, date) {
  await settled(page);
  return page.locator(`[id="${date}"] .stop:not(.bed)`).evaluateAll((all) => all.map((it) => it.dataset.stop));
}
