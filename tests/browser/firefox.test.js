// The main flow in the installed Firefox, which Playwright cannot drive. Needs `npm run build`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { installed } from "./browser.js";
import { host } from "./host.js";

const ON_WEDNESDAY = '[id="2027-05-12"] [data-stop="chapel"]';

test("the example is mended, a stop is moved, and undo outlives a reload", async (t) => {
  const executablePath = installed("firefox-esr", "firefox");
  const browser = await launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: { "network.dns.disabled": true },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  page.setDefaultTimeout(120_000);
  const press = (words) => page.locator(`button:is([aria-label="${words}"]), button::-p-text("${words}")`).click();
  await page.goto((await host()).home);
  await press("Try it on");
  await press("Mend it");
  await press("Take plan 1");
  await page.waitForSelector('#report ::-p-text("closed on Mondays")');
  await page.waitForSelector("#verdict:is(.passes, .partly)");
  await press("Move Kamppi Chapel");
  await press("After Hotel Kämp, Wed 12 May");
  await page.waitForSelector(ON_WEDNESDAY);
  await page.reload();
  await page.waitForSelector(ON_WEDNESDAY);
  await press("Undo");
  await page.waitForSelector(ON_WEDNESDAY, { hidden: true });
  assert.equal((await page.$$('.day [data-stop="chapel"]')).length, 1);
});
