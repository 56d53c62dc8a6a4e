// Nothing that a traveller has typed, pasted or merged is lost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./browser.js";
import {
  dialog,
  downloaded,
  draft,
  drop,
  open,
  openWith,
  PARIS,
  paste,
  press,
  read,
  tab,
  title,
  verdict,
  visitor,
} from "./planner.js";

const MADEIRA = read("change/madeira.oitinerary.kdl");

async function openOther(page, name) {
  await press(page, "My trips");
  await press(page, name);
  await title(page, name);
}

/** A browser in which a release has left what its page stored. */
async function after(release) {
  const page = await open();
  const stored = JSON.parse(read(`released/${release}/page-storage.json`));
  await page.evaluate((stored) => Object.assign(localStorage, stored), stored);
  await page.reload();
  return [page, Object.values(stored)];
}

test("two tabs keep a draft each", async () => {
  const first = await openWith(PARIS);
  const second = await tab(first.context());
  await title(second, "Paris");
  const rome = PARIS.replace("Paris", "Rome");
  await paste(second, rome);
  await title(second, "Rome");
  await first.reload();
  assert.equal(await draft(first), PARIS);
  await first.close();
  await second.close();

  const page = await tab(first.context());
  assert.equal(await draft(page), PARIS);
  await openOther(page, "Rome");
  await page.reload();
  assert.equal(await draft(page), rome);
});

test("neither a new trip nor another plan takes the place of the one on screen", async () => {
  const page = await openWith(PARIS);
  await paste(page, 'itinerary Oslo { stop opera Opera "Walk the roof"; day "2027-06-01" { stop opera; }; }');
  await title(page, "Oslo");
  await press(page, "My trips");
  await assertAccessible(page);
  await press(page, "New trip");
  await page.reload();
  await openOther(page, "Paris");
  assert.equal(await draft(page), PARIS);
  await openOther(page, "Oslo");
});

test("a plan that lacks a booking is asked about, and can take it along", async () => {
  const page = await openWith(MADEIRA);
  await paste(page, PARIS);
  await dialog(page).getByText("Flight ZZ41").waitFor();
  await press(page, "Add that to the new plan");
  await title(page, "Paris");
  assert.match(await draft(page), /HK4M2P/);
});

test("the single draft of an earlier release opens", async () => {
  const [page, [text]] = await after("1e5ae1d");
  await title(page, "Paris");
  assert.equal(await draft(page), text);
});

test("the several drafts of an earlier release open, with their request, their report and the reply before", async () => {
  const [page, stored] = await after("f2bebb1");
  const [bent, other] = stored.map((it) => JSON.parse(it));
  await page
    .locator("#checks")
    .getByText(/Versailles/)
    .first()
    .waitFor();
  await page.locator("#report").getByText(bent.report.summary).waitFor();
  assert.equal(await draft(page), bent.text);
  await press(page, "Go back to the version before");
  assert.equal(await draft(page), bent.since);
  await openOther(page, "Madeira");
  assert.equal(await draft(page), other.text);
});

test("the browser is asked to keep its storage, and a backup brings every trip to another", async () => {
  const made = await visitor();
  await made.addInitScript(() => {
    if (!navigator.storage) return;
    navigator.storage.persist = async () => {
      window.wasAsked = true;
    };
  });
  const page = await tab(made);
  await paste(page, MADEIRA);
  await title(page, "Madeira");
  assert.ok(await page.evaluate(() => window.wasAsked));
  await drop(page, PARIS);
  await press(page, "Open it as another trip");
  await title(page, "Paris");
  const { bytes } = await downloaded(page, "Save a backup");

  const other = await open();
  await drop(other, bytes.subarray(0, -20));
  await dialog(other).getByText("cut short or damaged").waitFor();
  await press(other, "Close");
  await drop(other, `\ufeff${bytes.toString().replaceAll("\n", "\r\n")}`);
  await press(other, "Madeira");
  assert.equal(await draft(other), MADEIRA);
  await openOther(other, "Paris");
  assert.equal(await draft(other), PARIS);
});

test("a backup of the first format opens with its request, also when it is pasted", async () => {
  const page = await open();
  await paste(page, read("released/backup-1/backup.json"));
  await press(page, /^Paris/);
  await page
    .locator("#checks")
    .getByText(/Versailles/)
    .first()
    .waitFor();
  assert.equal(await draft(page), PARIS);
});

test("a browser that keeps nothing says so, and still plans", async () => {
  const made = await visitor();
  await made.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  const page = await tab(made);
  await paste(page, PARIS);
  await verdict(page, "1 problem to mend");
  await page.getByRole("alert").getByText("will not keep your trip").waitFor();
  assert.equal(JSON.parse((await downloaded(page, "Save a backup")).bytes).drafts[0].text, PARIS);
});
