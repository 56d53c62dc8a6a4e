// Making and changing a plan with no KDL in sight.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertFits } from "./browser.js";
import {
  card,
  dialog,
  draft,
  EXAMPLE,
  oitin,
  open,
  openExample,
  openWith,
  PARIS,
  PHONE,
  press,
  report,
  settled,
  verdict,
  visits,
} from "./planner.js";

const [MONDAY, TUESDAY, WEDNESDAY] = ["2027-05-10", "2027-05-11", "2027-05-12"];

async function assertSound(page) {
  await assertFits(page);
  await assertAccessible(page);
  assert.doesNotMatch(await page.locator("body").innerText(), /`|--[a-z]|\w=|osm:|\bcoord\b|\bLine \d/);
}

/** Near an edge a drag would scroll, and the offer to mend would move the cards when it comes. */
async function inTheMiddle(page, id) {
  await card(page, "ateneum").getByRole("button", { name: "Mend it" }).waitFor();
  await card(page, id).evaluate((it) => it.scrollIntoView({ block: "center" }));
}

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

for (const [screen, options] of [
  ["a desk", {}],
  ["a phone in the dark", { ...PHONE, colorScheme: "dark" }],
]) {
  test(`the example is mended by one of its choices, and undone after a reload, on ${screen}`, async () => {
    const page = await open(options);
    await assertSound(page);
    await press(page, "Try it on");
    await card(page, "ateneum").getByText("Ateneum is closed on Monday 10 May").waitFor();
    await card(page, "ateneum").getByRole("button", { name: "Mend it" }).click();
    await dialog(page).getByRole("button", { name: "Take plan 2" }).waitFor();
    await assertSound(page);
    assert.equal(await draft(page), EXAMPLE);
    await press(page, "Take plan 1");
    await report(page, /closed on Mondays/);
    assert.ok(!(await visits(page, MONDAY)).includes("ateneum"));
    await assertSound(page);
    for (const name of options.isMobile ? ["Ideas", "Map"] : []) {
      await page.getByRole("navigation").getByRole("button", { name }).tap();
      await assertSound(page);
    }
    await page.locator('[data-shapes]:not([data-shapes="0"]):not([data-ways="0"])').waitFor();

    const mended = await draft(page);
    await page.reload();
    await press(page, "Undo");
    await verdict(page, "1 problem to mend");
    assert.equal(await draft(page), EXAMPLE);
    await press(page, "Redo");
    assert.equal(await draft(page), mended);
  });
}

test("mending gives what the command gives", async () => {
  const page = await openWith(PARIS);
  await press(page, "Mend it");
  await press(page, /^Take (this )?plan/);
  await verdict(page, "Holds, as far as it was checked");
  assert.equal(await draft(page), oitin(["arrange", "-"], PARIS));
});

test("a card and its pin mark each other, and the pins are the chosen day's", async () => {
  const page = await openExample();
  await card(page, "kappeli").getByRole("button", { name: "Kappeli", exact: true }).click();
  await page.locator('[data-pin="kappeli"][aria-pressed="true"]').waitFor();
  await page.locator('[data-pin="market"]').click();
  await page.locator('[data-stop="market"].chosen').waitFor();
  await page.getByRole("region", { name: "The map" }).getByRole("button", { name: "Wed 12 May" }).click();
  assert.equal(await page.locator('[data-pin="amos"]').textContent(), "2");
  assert.equal(await page.locator('[data-pin="market"]').count(), 0);
});

test("a card is dragged by pointer, and one undo takes back all that moved", async () => {
  const page = await openExample();
  await inTheMiddle(page, "oodi");
  const [from, to] = [await middle(card(page, "zetor")), await middle(card(page, "oodi"))];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y + 30, { steps: 8 });
  await page.locator("[data-aimed]", { hasText: "After Oodi" }).waitFor({ state: "attached" });
  await page.mouse.up();
  await report(page, /Zetor/);
  assert.deepEqual(await visits(page, TUESDAY), ["garden", "oodi", "zetor", "chapel", "lappi"]);
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await draft(page), EXAMPLE);
});

test("a card is dragged by touch", async () => {
  const page = await openExample(PHONE);
  await inTheMiddle(page, "park");
  const [from, to] = [await middle(card(page, "park").locator(".handle")), await middle(card(page, "amos"))];
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", from);
  for (const share of [0.2, 0.5, 0.8, 1])
    await touch("touchMove", { x: from.x, y: from.y + share * (to.y + 25 - from.y) });
  await page.locator("[data-aimed]", { hasText: "After Amos Rex" }).waitFor({ state: "attached" });
  await touch("touchEnd");
  await report(page, /Esplanadi/);
  assert.deepEqual(await visits(page, WEDNESDAY), ["amos", "park"]);
});

test("a card is moved by keyboard, which then goes on from it, and a booking has no handle", async () => {
  const page = await openExample();
  await press(page, "Move Kamppi Chapel");
  await page.locator(".slot.own :focus").waitFor();
  await assertAccessible(page);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.locator(`[id="${WEDNESDAY}"] [data-stop="chapel"] :focus`).waitFor();
  assert.deepEqual(await visits(page, WEDNESDAY), ["chapel", "park", "amos"]);
  assert.equal(await page.getByRole("button", { name: "Move Lappi" }).count(), 0);
});

test("a move that cannot hold changes nothing until the traveller insists", async () => {
  const page = await openExample();
  await press(page, "Move Kiasma");
  await press(page, "After Old Market Hall");
  await report(page, "That does not fit, so nothing changed");
  assert.equal(await draft(page), EXAMPLE);
  await press(page, "Do it anyway");
  await card(page, "kiasma").getByText("Kiasma is closed on Monday").waitFor();
});

test("a booking is marked in the card's form, and shown on the card as text", async () => {
  const page = await openExample(PHONE);
  await press(page, "Change Amos Rex");
  await assertSound(page);
  await dialog(page).getByLabel("Booking").selectOption("Booked");
  await dialog(page).getByLabel("Reference").fill("<b>AR7</b>");
  await dialog(page).getByLabel("Opening hours").fill("mornings");
  await press(page, "Save");
  await dialog(page).getByRole("alert").getByText("as in Tu-Su").waitFor();
  await dialog(page).getByLabel("Opening hours").fill("We 11:00-20:00");
  await press(page, "Save");
  await card(page, "amos").getByText("Booked · <b>AR7</b>").waitFor();
  assert.equal(await page.getByRole("button", { name: "Move Amos Rex" }).count(), 0);
});

test("a place is found and added, the days are filled, and a day is mended for rain and for a delay", async () => {
  const page = await openExample();

  await page.getByRole("searchbox").fill("Akateeminen");
  await press(page, /^Add Akateeminen/);
  await page.getByRole("img", { name: "In the trip" }).waitFor();
  await press(page, "Fill the days");
  await report(page, /Placed \d of 7 ideas/);
  assert.equal(await page.locator(".day .stop", { hasText: "Akateeminen" }).count(), 1);

  await press(page, "Undo");
  await settled(page);
  await press(page, "It rains on Wed 12 May");
  await report(page, /Esplanadi/);
  assert.ok(!(await visits(page, WEDNESDAY)).includes("park"));
  await press(page, "We are late on Tue 11 May");
  await page.getByLabel("The time there").fill("10:40");
  await press(page, "Mend the rest of the day");
  await report(page, "cannot begin before 10:40");
});

test("a day's menu finds its shortest way round", async () => {
  const page = await openExample();
  await press(page, "More for Tue 11 May");
  await press(page, "Take the shortest way round");
  await report(page, "Reordered");
  assert.deepEqual(await visits(page, TUESDAY), ["garden", "oodi", "zetor", "chapel", "lappi"]);
});

test("while the trip is under way, the next stop comes first on a phone", async () => {
  const page = await openExample(PHONE);
  assert.equal(await page.getByRole("region", { name: "Next" }).count(), 0);
  await page.clock.setSystemTime("2027-05-11T13:00:00+03:00");
  await page.reload();
  const next = page.getByRole("region", { name: "Next" }).getByRole("heading", { name: "Oodi" });
  assert.ok((await next.boundingBox()).y < 200);
});

test("a missing rate is typed where it is asked for", async () => {
  const page = await openWith(
    PARIS.replace("tz=", "cur=EUR tz=").replace("min=4", "cost=10 cur=GBP").replace("min=3", "cost=5"),
  );
  await page
    .locator("#costs")
    .getByLabel(/^1 GBP in/)
    .fill("1.2");
  await page.keyboard.press("Enter");
  await page.locator("#costs").getByText("Total: €17.00").waitFor();
});
