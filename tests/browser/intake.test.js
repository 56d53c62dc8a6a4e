// Replies, lists and files come in, and copies go out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertFits } from "./browser.js";
import {
  card,
  copied,
  dialog,
  downloaded,
  draft,
  drop,
  oitin,
  open,
  openExample,
  openWith,
  PARIS,
  PHONE,
  paste,
  press,
  read,
  report,
  title,
  verdict,
} from "./planner.js";

const BENT = PARIS.replace("We-Mo", "Mo-Su");
const editor = (page) => page.getByRole("textbox", { name: "The trip" });

test("the form is written into the prompt, and the reply is held to it", async () => {
  const page = await open();
  await page.getByLabel("Where to").fill("Paris for art");
  await page.getByLabel("Days", { exact: true }).fill("2");
  await page.getByLabel("Places that you want").fill("Louvre\nVersailles");
  const prompt = await copied(page, "Copy a prompt");
  assert.ok(prompt.startsWith(oitin(["prompt", "--dense"])));
  assert.ok(prompt.endsWith('{"request":{"days":2,"must":["Louvre","Versailles"]}}\nMy trip: Paris for art'));
  await paste(page, `Here is your trip!\n\n\`\`\`kdl\n${PARIS}\`\`\`\n\nEnjoy.`);
  await page
    .locator("#checks .problem")
    .getByText(/Versailles/)
    .first()
    .waitFor();
});

const ARRIVALS = {
  pasted: (page) => paste(page, BENT),
  "as a file": (page) => drop(page, BENT).then(() => press(page, "Take it as my trip's new version")),
  "typed into the box": async (page) => {
    await press(page, "My trips");
    await dialog(page).getByRole("textbox").fill(BENT);
    await press(page, "Take it");
  },
  "pasted into the text": async (page) => {
    await press(page, "Text");
    await editor(page).focus();
    await paste(page, BENT);
  },
};
for (const [how, arrive] of Object.entries(ARRIVALS)) {
  test(`a reply that is ${how} is held to the earlier one`, async () => {
    const page = await openWith(PARIS);
    await arrive(page);
    await verdict(page, "Holds only as a fact was changed");
    await page.reload();
    await press(page, "Accept the changed facts");
    await verdict(page, "Holds, as far as it was checked");
    assert.equal(await draft(page), BENT);
  });
}

test("the text has the command's findings, each at its place, and takes a piece at the cursor", async () => {
  const page = await openWith(PARIS);
  await press(page, "Text");
  await press(page, /^Line \d+: error/);
  const expected = JSON.parse(oitin(["validate", "--format", "json", "--allow", "quality", "-"], PARIS)).files[0]
    .diagnostics;
  assert.deepEqual(
    await page.locator("#findings .message").allTextContents(),
    expected.map((it) => it.message),
  );
  await assertAccessible(page);
  await editor(page).press("ControlOrMeta+End");
  await paste(page, "// a piece");
  await editor(page).getByText("// a piece").waitFor();
  assert.equal(await draft(page), `${PARIS}// a piece`);
});

test("a reply with a slip is put right without its text", async () => {
  const page = await openWith(read("broken/porto.oitinerary.kdl"));
  await verdict(page, "The plan cannot be read");
  await press(page, "Take the likeliest reading");
  await card(page, "lello").getByText("Livraria Lello would take 30 hours").waitFor();
});

test("prose that is pasted does not land in the trip unasked", async () => {
  const page = await openWith(PARIS);
  await paste(page, "Sure! Shall I add a day in Versailles?");
  await dialog(page).getByText("no plan or booking").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await draft(page), PARIS);
});

test("the feedback holds no secret, and the reply gets each back", async () => {
  const booked = PARIS.replace("min=2 arr", 'private_note="Meet Inês" min=2 arr').replace(
    'arr="16:00" fixed=#true',
    'arr="16:00" { booking ref="LV77Q2"; }',
  );
  const page = await openWith(booked);
  const feedback = await copied(page, "Copy feedback");
  assert.doesNotMatch(feedback, /LV77Q2|Inês/);
  await paste(page, feedback.split("as it stands:\n\n")[1].replace('arr="09:30"', 'arr="09:45"'));
  await press(page, "Take it as my trip's new version");
  await report(page, "09:30 → 09:45");
  assert.equal(await draft(page), booked.replace('arr="09:30"', 'arr="09:45"'));
});

test("an email is merged as the command merges it", async () => {
  const trip = read("change/madeira.oitinerary.kdl");
  const page = await openWith(trip);
  await drop(page, read("change/rebooked.eml"));
  await press(page, "Merge it");
  await report(page, "Merged 1 booking");
  assert.equal(await draft(page), oitin(["merge", "-", "fixtures/change/rebooked.eml"], trip));
});

test("one of a calendar's trips is chosen, and a file that cannot be read is named with no flag", async () => {
  const page = await open();
  await drop(page, read("ics/tripit.ics"));
  await press(page, "Alps by rail");
  await title(page, "Alps by rail");
  for (const [bytes, words] of [
    [[0x89, 0x50, 0xff], "is not UTF-8"],
    ["%PDF-1.7\n", "the prompt for a booking"],
  ]) {
    await drop(page, bytes);
    await dialog(page).getByText(words).waitFor();
    assert.doesNotMatch(await dialog(page).textContent(), /--[a-z]|`|error\[/);
    await press(page, "Close");
  }
});

test("a sheet's columns are corrected before it opens", async () => {
  const page = await open(PHONE);
  await drop(page, "Nap,Mit,Hol\n2027.09.07,Piac,Eger\n");
  await dialog(page).getByLabel("Mit").selectOption("activity");
  await dialog(page).getByLabel("Hol").selectOption("town");
  await assertFits(page);
  await assertAccessible(page);
  await press(page, "Read it like this");
  await page.getByRole("region", { name: "Tue 7 Sep" }).getByText("Piac").first().waitFor();
});

test("a copy to share is read before it is saved, and holds no reference in any form", async () => {
  const page = await open();
  await drop(page, read("confirmations/flight.eml"));
  await page
    .getByText(/Booked · HK4M2P/)
    .first()
    .waitFor();
  await press(page, "Take it along");
  const preview = page.frameLocator("iframe");
  await preview.getByText("HK4M2P").first().waitFor();
  await page.getByLabel("To share").check();
  await page.locator("#keeps").getByText("It leaves out prices").waitFor();
  await preview.getByText("HK4M2P").first().waitFor({ state: "detached" });
  await preview.getByText("ZZ41").first().waitFor();
  for (const [form, ending, opening] of [
    ["Page", "html", "<!DOCTYPE html>"],
    ["Calendar", "ics", "BEGIN:VCALENDAR"],
    ["Spreadsheet", "xlsx", "PK"],
    ["Map", "kml", "<?xml"],
    ["Text", "oitinerary.kdl", "itinerary"],
  ]) {
    await page.getByRole("radio", { name: form }).check();
    const { name, bytes } = await downloaded(page, "Save it");
    assert.equal(name, `trip-to-share.${ending}`);
    assert.ok(bytes.toString().includes(opening) && !bytes.includes("HK4M2P"), form);
  }
});

test("a failing trip and an empty map are not saved without a word", async () => {
  const page = await openWith(PARIS, PHONE);
  await press(page, "Take it along");
  await dialog(page).getByText("1 problem to mend. The copy has the trip as it stands.").waitFor();
  await page.getByRole("radio", { name: "Map" }).check();
  await dialog(page).getByText("this map is empty").waitFor();
  await dialog(page).getByRole("button", { name: "Save it anyway" }).waitFor();
  await assertFits(page);
  await assertAccessible(page);
});

test("a copy has the change that was still under way when its dialog opened", async () => {
  const page = await openWith(PARIS.replace("We-Mo", "Mo-Su"), PHONE);
  const held = new Promise((resolve) => page.context().route("**/planner-*", resolve, { times: 1 }));
  await press(page, "Ideas");
  await page.getByRole("searchbox").fill("Panthéon");
  await press(page, "by its name");
  const planner = await held;
  await press(page, "Take it along");
  await page.getByRole("radio", { name: "Text" }).check();
  await dialog(page).getByRole("button", { name: "Save it" }).waitFor();
  await planner.continue();
  await report(page, "Panthéon");
  assert.match((await downloaded(page, "Save it")).bytes.toString(), /Panthéon/);
});

test("a link within the preview is no step for Back", async () => {
  const page = await openExample();
  const steps = await page.evaluate(() => history.length);
  await press(page, "Take it along");
  const preview = page.frameLocator("iframe");
  await preview.locator('a[href^="http"][target="_blank"]').first().waitFor({ state: "attached" });
  await preview.getByRole("link", { name: "Costs" }).press("Enter");
  await preview.locator(":target").waitFor();
  assert.equal(await page.evaluate(() => history.length), steps);
  await page.keyboard.press("Escape");
  await card(page, "ateneum").waitFor();
});
