// The page for travellers in a real browser. Needs `npm run build`, and oitin on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { context } from "esbuild";
import { assertAccessible, assertFits, launch } from "./browser.js";

const server = await context({ write: false });
const { port } = await server.serve({ servedir: "agent-format/web/dist", host: "127.0.0.1" });
const home = `http://127.0.0.1:${port}/`;
const browser = await launch();
after(() => Promise.all([browser.close(), server.dispose()]));

const BROKEN = "fixtures/broken/porto.oitinerary.kdl";

async function open(width = 1200) {
  const page = await browser.newPage({
    viewport: { width, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.clock.setFixedTime("2027-01-05T12:00:00Z");
  page.on("request", (request) =>
    assert.ok(request.url().includes(home) || request.url().startsWith("blob:"), request.url()),
  );
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(home);
  await page.getByText("The trip passes").waitFor();
  return page;
}

const press = (page, name) => page.getByRole("button", { name }).first().press("Enter");
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function paste(page, text) {
  await page.getByRole("textbox").press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("it opens with an example that can be read and downloaded, on a phone too", async () => {
  const page = await open(340);
  await page.frameLocator("iframe").getByRole("heading", { name: "A weekend in Porto" }).waitFor();
  await assertFits(page);
  const preview = page.frameLocator("iframe");
  assert.equal(await preview.locator('a[href^="http"]').first().getAttribute("target"), "_blank");
  await preview.getByRole("link", { name: "Costs" }).press("Enter");
  await preview.locator(":target").waitFor();
  for (const [name, opening] of [
    ["Download the calendar", "BEGIN:VCALENDAR"],
    ["Download the page", "<!DOCTYPE html>"],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
    assert.ok(
      readFileSync(await download.path(), "utf8")
        .trimStart()
        .startsWith(opening),
    );
  }
  await press(page, "Copy the prompt");
  await page.getByText("Copied the prompt").waitFor();
  assert.match(await clipboard(page), /^Write the trip as one Open Itinerary/);
});

test("a reply gets the command's findings, and is repaired by keyboard and kept over a reload", async () => {
  const page = await open();
  await paste(page, readFileSync(BROKEN, "utf8"));
  await page.getByText("does not pass, with 3 findings").waitFor();
  const report = execFileSync("sh", ["-c", `oitin validate --format json ${BROKEN} 2>/dev/null || true`]);
  const expected = JSON.parse(report).files[0].diagnostics.map((it) => it.message);
  assert.deepEqual(await page.locator("#findings p:first-of-type").allTextContents(), expected);
  await assertAccessible(page);

  await press(page, "Line 9");
  assert.equal(await page.evaluate(() => getSelection().toString()), '"lelo"');
  await press(page, "Repair");
  await page.getByText("with 2 findings").waitFor();
  await press(page, "Copy the feedback");
  await page.getByText("Copied the feedback").waitFor();
  assert.match(await clipboard(page), /unknown-ref/);
  await page.reload();
  await page.getByText("with 2 findings").waitFor();
});

test("a dropped email becomes the trip, and a file that is no text says so", async () => {
  const page = await open();
  const drop = async (bytes) => {
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "dropped"));
        return transfer;
      },
      [...bytes],
    );
    await page.getByRole("textbox").dispatchEvent("drop", { dataTransfer });
  };
  await drop(readFileSync("fixtures/confirmations/flight.eml"));
  await page.frameLocator("iframe").getByText("HK4M2P").first().waitFor();
  await drop([0x89, 0x50, 0xff]);
  await page.getByText("is not UTF-8").waitFor();
});
