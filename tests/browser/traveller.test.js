// Finishing a trip on the page. Needs oitin on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertAccessible, assertFits } from "./browser.js";
import {
  copied,
  downloaded,
  draft,
  drop,
  editor,
  home,
  open,
  PARIS,
  PHONE,
  paste,
  press,
  read,
  verdict,
} from "./planner.js";

const day = (page, label) => page.locator("#days .card", { hasText: label });
const oitin = (line, input) => execFileSync("sh", ["-c", `oitin ${line} 2>/dev/null || true`], { input }).toString();

test("the example shows its total, and downloads in each form with its media type", async () => {
  const page = await open(PHONE);
  await page.frameLocator("iframe").getByRole("heading", { name: "A weekend in Porto" }).waitFor();
  await assertFits(page);
  assert.match(await page.locator("#total").textContent(), /^Total: .*\d/);
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
      window.lastType = blob.type;
      return create(blob);
    };
  });
  for (const [what, opening, type] of [
    ["calendar", "BEGIN:VCALENDAR", "text/calendar"],
    ["page", "<!DOCTYPE html>", "text/html"],
    ["spreadsheet", "PK", "spreadsheetml.sheet"],
    ["map", "<?xml", "kml+xml"],
  ]) {
    assert.ok((await downloaded(page, what)).bytes.toString().trimStart().startsWith(opening), what);
    assert.ok((await page.evaluate(() => window.lastType)).endsWith(type), what);
  }
});

test("a reply gets the command's findings, and is repaired by keyboard and kept over a reload", async () => {
  const page = await open();
  const broken = read("broken/porto.oitinerary.kdl");
  await paste(page, broken);
  await verdict(page, "does not pass, with 3 findings");
  const expected = JSON.parse(oitin("validate --format json -", broken)).files[0].diagnostics.map((it) => it.message);
  assert.deepEqual(await page.locator("#findings p:first-of-type").allTextContents(), expected);
  await assertAccessible(page);

  await press(page, "Line 9");
  assert.equal(await page.evaluate(() => getSelection().toString()), '"lelo"');
  await press(page, "Repair");
  await verdict(page, "with 2 findings");
  assert.match(await copied(page, "Copy the feedback"), /unknown-ref.*Reply with the whole trip again.*itinerary/s);
  await page.reload();
  await verdict(page, "with 2 findings");
});

for (const [screen, options] of [
  ["a desk", {}],
  ["a phone in the dark", { ...PHONE, colorScheme: "dark" }],
]) {
  test(`one button mends a plan, and each change can be undone, on ${screen}`, async () => {
    const page = await open(options);
    await paste(page, PARIS);
    await verdict(page, "does not pass");
    await page.getByRole("button", { name: "Mend the plan" }).click();
    await page.getByText(/Louvre: Tue 14 Sep → Wed 15 Sep.*closed on Tuesdays/).waitFor();
    await verdict(page, "passes as far as it could be checked");
    await page.locator("#gaps").getByText("the position of 4 stops").waitFor();
    const { y } = await page.locator("#verdict").boundingBox();
    assert.ok(y >= 0 && y < 60, `the verdict is at ${y}`);
    const ink = await page.evaluate(() => getComputedStyle(document.body).color);
    assert.equal(ink, options.colorScheme ? "rgb(236, 232, 225)" : "rgb(35, 32, 28)");
    await assertFits(page);
    await assertAccessible(page);
    assert.equal(await draft(page), oitin("arrange -", PARIS));

    await press(page, "Undo");
    await verdict(page, "does not pass");
    assert.equal(await draft(page), PARIS);
    await press(page, "Redo");
    await day(page, "Wed 15 Sep").getByText("Louvre").waitFor();
  });
}

test("a stop is sent to another day by keyboard, and two days are swapped by pointer", async () => {
  const page = await open();
  const free = PARIS.replace(/hours="[^"]*"/g, "");
  await paste(page, free);
  await press(page, "Move Louvre");
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await day(page, "Wed 15 Sep").getByText("Louvre").waitFor();
  await press(page, "Undo");
  await day(page, "Tue 14 Sep").getByText("Louvre").waitFor();

  await page.getByRole("button", { name: "Swap Tue 14 Sep" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Wed 15 Sep" }).click();
  await day(page, "Tue 14 Sep").getByText("Musée d'Orsay").waitFor();
  await press(page, "Move Eiffel Tower");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByText("is confirmed, fixed or a meeting").waitFor();
});

test("ideas fill the days, and a day is mended for a delay and for rain", async () => {
  const page = await open();
  await paste(page, read("fill/lisbon.oitinerary.kdl"));
  await press(page, "Fill the days");
  await page.locator("#summary").getByText("Placed 4 of 4 ideas").waitFor();
  await press(page, "It rains on Tue 11 May");
  await day(page, "Wed 12 May").getByText("Estrela Garden").waitFor();
  await press(page, "We are late on Tue 11 May");
  await page.getByLabel("The time there").fill("10:05");
  await page.getByRole("dialog").getByRole("button", { name: "Inn" }).click();
  await page.locator("#changes").getByText("cannot begin before 10:05").first().waitFor();
});

test("the form is written into the prompt, and the reply is held to it", async () => {
  const page = await open();
  await page.getByLabel("Where to").fill("Paris for art");
  await page.getByLabel("Days", { exact: true }).fill("2");
  await page.getByLabel("Must see").fill("Louvre, Versailles");
  const prompt = await copied(page, "Copy the prompt");
  assert.ok(prompt.startsWith(oitin("prompt --dense")));
  assert.ok(prompt.endsWith('{"request":{"days":2,"must":["Louvre","Versailles"]}}\nMy trip: Paris for art'));
  await paste(page, PARIS);
  await page
    .locator("#findings")
    .getByText(/Versailles/)
    .first()
    .waitFor();
});

test("a second reply takes the place of the first, and is checked against it", async () => {
  const page = await open();
  await paste(page, PARIS);
  await verdict(page, "does not pass");
  const bent = PARIS.replace("We-Mo", "Mo-Su");
  await paste(page, bent);
  await verdict(page, "only because a fact was changed");
  assert.equal(await draft(page), bent);
  const third = bent.replace('arr="09:30"', 'arr="09:45"');
  await paste(page, third);
  await page.locator("#changes").getByText("09:30 → 09:45").waitFor();
  await press(page, "Accept the changed facts");
  await verdict(page, "passes as far");

  await editor(page).press("ControlOrMeta+End");
  await paste(page, "// a piece");
  await editor(page).getByText("// a piece").waitFor();
  assert.equal(await draft(page), `${third}// a piece`);
});

test("an email is merged into the draft or replaces it, as the traveller chooses, with a way back", async () => {
  const page = await open();
  const trip = read("change/madeira.oitinerary.kdl");
  await paste(page, trip);
  await page.locator("#summary").getByText("Opened").waitFor();
  const choose = () => page.locator("#file").setInputFiles("fixtures/change/rebooked.eml");
  await choose();
  await press(page, "Merge it");
  await page.getByText("Merged 1 booking").waitFor();
  assert.equal(await draft(page), oitin("merge - fixtures/change/rebooked.eml", trip));
  await press(page, "Undo");
  await choose();
  await press(page, "Replace my trip");
  await page.locator("#summary").getByText("Imported").waitFor();
  await press(page, "Undo");
  assert.equal(await draft(page), trip);
});

test("a copy to share holds no reference", async () => {
  const page = await open();
  await drop(page, read("confirmations/flight.eml"));
  await page.frameLocator("iframe").getByText("HK4M2P").first().waitFor();
  await page.getByLabel("To share").check();
  for (const what of ["calendar", "page", "map", "text"]) {
    assert.doesNotMatch((await downloaded(page, what)).bytes.toString(), /HK4M2P/, what);
  }
});

test("an import shows its notices and its choices, and no message names a flag", async () => {
  const page = await open();
  await drop(page, read("ics/tripit.ics"));
  await press(page, "Alps by rail");
  await page.frameLocator("iframe").getByRole("heading", { name: "Alps by rail" }).waitFor();
  await press(page, "Clear");
  await drop(page, read("sheets/porto.csv"));
  await page
    .locator("#notices")
    .getByText(/read "Date" as .?date/)
    .waitFor();
  await press(page, "Clear");
  const foreign = "Nap,Mit,Hol\n2027.09.07,Piac,Eger\n";
  await drop(page, foreign);
  await page.getByRole("dialog").getByText('under "Columns of a sheet"').waitFor();
  await press(page, "Close");
  await page.locator("summary", { hasText: "Columns of a sheet" }).click();
  await page.locator("#columns").fill("Mit=activity, C=town");
  await drop(page, foreign);
  await page.frameLocator("iframe").getByText("Piac").first().waitFor();
  await page.locator("#columns").fill("");
  await press(page, "Clear");
  for (const [bytes, words] of [
    [[0x89, 0x50, 0xff], "is not UTF-8"],
    ["%PDF-1.7\n", "the prompt for a booking"],
    ["Day,Activity,Cost\nDay 1,Boat,5\n", "as the first day in the form"],
  ]) {
    await drop(page, bytes);
    await page.getByRole("dialog").getByText(words).waitFor();
    assert.doesNotMatch(await page.getByRole("dialog").textContent(), /--[a-z]|`oitin|error\[/);
    await press(page, "Close");
  }
});

test("neither a change nor a link within the preview is a step for Back", async () => {
  const page = await open();
  const steps = await page.evaluate(() => history.length);
  const preview = page.frameLocator("iframe");
  await preview.locator('a[href^="http"][target="_blank"]').first().waitFor({ state: "attached" });
  await preview.getByRole("link", { name: "Costs" }).press("Enter");
  await preview.locator(":target").waitFor();
  await paste(page, PARIS);
  await preview.getByRole("heading", { name: "Paris", exact: true }).waitFor();
  assert.equal(await page.evaluate(() => history.length), steps);
  await page.goto(`${home}LICENSES.txt`);
  await page.goBack();
  await preview.getByRole("heading", { name: "Paris", exact: true }).waitFor();
});
