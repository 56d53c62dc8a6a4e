// Nothing that a traveller has typed, pasted or merged is lost, or sent to a chat.
import assert from "node:assert/strict";
import { test } from "node:test";
import { copied, draft, editor, home, open, PARIS, paste, press, read, tab, verdict, visitor } from "./planner.js";

const MADEIRA = read("change/madeira.oitinerary.kdl");

async function openOther(page, name) {
  await press(page, "Other drafts");
  await press(page, name);
  await press(page, "Open it here");
}

async function openWith(text, name) {
  const page = await open();
  await paste(page, text);
  await page.frameLocator("iframe").getByRole("heading", { name }).first().waitFor();
  return page;
}

test("two tabs keep a draft each, and opening one after a restart keeps the other", async () => {
  const first = await openWith(PARIS, "Paris");
  const made = first.context();
  const second = await tab(made);
  await verdict(second, "does not pass");
  const rome = PARIS.replace("Paris", "Rome");
  await paste(second, rome);
  await second.getByText("Compared with").waitFor();
  // The clock stands still in these tests, and a new tab opens the draft that was saved last.
  await made.clock.setFixedTime("2027-01-05T12:05:00Z");
  await first.reload();
  assert.equal(await draft(first), PARIS);
  await first.close();
  await second.close();

  const page = await tab(made);
  await verdict(page, "does not pass");
  assert.equal(await draft(page), PARIS);
  await openOther(page, "Rome");
  await page.frameLocator("iframe").getByRole("heading", { name: "Rome", exact: true }).waitFor();
  await page.reload();
  assert.equal(await draft(page), rome);
  await openOther(page, "Paris");
  await page.frameLocator("iframe").getByRole("heading", { name: "Paris", exact: true }).waitFor();
  assert.equal(await draft(page), PARIS);
});

test("a second tab's copy is kept before it changes", async () => {
  const first = await openWith(PARIS, "Paris");
  const second = await tab(first.context());
  await verdict(second, "does not pass");
  await press(first, "Clear");
  await second.reload();
  assert.equal(await draft(second), PARIS);
});

test("another trip does not take the place of the one on screen", async () => {
  const page = await openWith(PARIS, "Paris");
  await paste(page, 'itinerary Oslo { stop opera Opera "Walk the roof"; day "2027-06-01" { stop opera; }; }');
  await page.frameLocator("iframe").getByRole("heading", { name: "Oslo", exact: true }).waitFor();
  await page.reload();
  await openOther(page, "Paris");
  await verdict(page, "does not pass");
  assert.equal(await draft(page), PARIS);
});

test("a plan that lacks a booking is asked about, and can take it along", async () => {
  const page = await openWith(MADEIRA, "Madeira");
  await paste(page, PARIS);
  await page.getByRole("dialog").getByText("Flight ZZ41").waitFor();
  await press(page, "Add that to the new plan");
  await page.frameLocator("iframe").getByRole("heading", { name: "Paris", exact: true }).waitFor();
  assert.match(await draft(page), /HK4M2P/);
});

test("the feedback holds no secret, and the reply gets each back", async () => {
  const booked = PARIS.replace("min=2 arr", 'private_note="Meet Inês" min=2 arr').replace(
    'arr="16:00" fixed=#true',
    'arr="16:00" { booking ref="LV77Q2"; }',
  );
  const page = await openWith(booked, "Paris");
  await verdict(page, "does not pass");
  const feedback = await copied(page, "Copy the feedback");
  assert.doesNotMatch(feedback, /LV77Q2|Inês/);
  const reply = feedback.split("as it stands:\n\n")[1].replace('arr="09:30"', 'arr="09:45"');
  await paste(page, reply);
  await press(page, "Replace my trip");
  await page.locator("#changes").getByText("09:30 → 09:45").waitFor();
  assert.equal(await draft(page), booked.replace('arr="09:30"', 'arr="09:45"'));
});

test("prose that is pasted does not land in the trip unasked", async () => {
  const page = await openWith(PARIS, "Paris");
  await paste(page, "Sure! Shall I add a day in Versailles?");
  await page.getByRole("dialog").getByRole("button", { name: "Put it where the cursor is" }).waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await draft(page), PARIS);
});

test("what is typed while the page loads stays, until Clear", async () => {
  const made = await visitor();
  const held = new Promise((resolve) => made.route("**/main*.js", resolve, { times: 1 }));
  const page = await made.newPage();
  await page.goto(home, { waitUntil: "commit" });
  await page.getByLabel("Where to").fill("Lisbon by tram");
  await (await held).continue();
  await editor(page).waitFor();
  await verdict(page, "The trip passes");
  assert.equal(await page.getByLabel("Where to").inputValue(), "Lisbon by tram");
  await press(page, "Clear");
  assert.equal(await page.getByLabel("Where to").inputValue(), "");
});

test("a draft that an earlier release kept still opens", async () => {
  const page = await open();
  await page.evaluate((text) => localStorage.setItem("oitin-draft", text), PARIS);
  await page.reload();
  await verdict(page, "does not pass");
  assert.equal(await draft(page), PARIS);
});

test("the several drafts that the last release kept all open", async () => {
  const page = await open();
  await page.evaluate(
    (texts) => {
      localStorage.clear();
      sessionStorage.clear();
      for (const [saved, text] of texts.entries()) {
        localStorage.setItem(`oitin-draft:${saved}-0.5`, JSON.stringify({ text, form: {}, saved }));
      }
    },
    [MADEIRA, PARIS],
  );
  await page.reload();
  await verdict(page, "does not pass");
  await openOther(page, "Madeira");
  await page.frameLocator("iframe").getByText("HK4M2P").first().waitFor();
  assert.equal(await draft(page), MADEIRA);
});
