// The page for travellers in a real browser, and what a person does there. Needs `npm run build`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { context } from "esbuild";
import { launch } from "./browser.js";

const server = await context({ write: false });
const { port } = await server.serve({ servedir: "agent-format/web/dist", host: "127.0.0.1" });
export const home = `http://127.0.0.1:${port}/`;
const browser = await launch();
after(() => Promise.all([browser.close(), server.dispose()]));

export const PHONE = { viewport: { width: 340, height: 640 }, hasTouch: true };
export const read = (path) => readFileSync(`fixtures/${path}`, "utf8");
export const PARIS = read("louvre/paris.oitinerary.kdl");

/** A browser with nothing kept, in which no request may leave the page's own address. */
export async function visitor(options = {}) {
  const made = await browser.newContext({
    viewport: { width: 1200, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    ...options,
  });
  await made.clock.setFixedTime("2027-01-05T12:00:00Z");
  made.on("request", (request) => {
    assert.ok(request.url().replace("blob:", "").startsWith(home) && request.method() === "GET", request.url());
  });
  made.on("weberror", (error) => assert.fail(error.error()));
  return made;
}

export async function tab(made) {
  const page = await made.newPage();
  await page.goto(home);
  return page;
}

export async function open(options = {}) {
  const page = await tab(await visitor(options));
  await verdict(page, "The trip passes");
  return page;
}

export const verdict = (page, text) => page.locator("#verdict").getByText(text).waitFor();
export const press = (page, name) => page.getByRole("button", { name }).first().press("Enter");
export const editor = (page) => page.getByRole("textbox", { name: "The trip" });

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await editor(page).press("ControlOrMeta+v");
}

export async function copied(page, name) {
  await page.evaluate(() => document.getElementById("said").replaceChildren());
  await press(page, name);
  await page.getByText("Copied the").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function drop(page, bytes) {
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "dropped"));
      return transfer;
    },
    [...Buffer.from(bytes)],
  );
  await editor(page).dispatchEvent("drop", { dataTransfer });
}

export async function downloaded(page, what) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, `Download the ${what}`)]);
  return { download, bytes: readFileSync(await download.path()) };
}

/** The editor draws only the lines in view, so the whole text is taken from a download. */
export const draft = async (page) => (await downloaded(page, "text")).bytes.toString();
