// The exported page in a real browser. Needs oitin on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { assertAccessible, assertFits, launch } from "./browser.js";

const browser = await launch();
after(() => browser.close());

const examples = readdirSync("examples").filter((name) => name.endsWith(".kdl"));
const example = (name) => readFileSync(`examples/${examples.find((file) => file.startsWith(name))}`, "utf8");

async function open(trip, width, flags = [], colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width, height: 740 }, colorScheme });
  page.on("request", (request) => assert.fail(`the page asked for ${request.url()}`));
  const options = { input: trip, encoding: "utf8", stdio: "pipe" };
  await page.setContent(execFileSync("oitin", ["convert", "-", "--to", "html", ...flags], options));
  return page;
}

const boxes = (locator) => locator.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));

for (const name of examples) {
  test(`${name} reflows at 200% zoom`, async () => {
    const page = await open(example(name), 195);
    await assertFits(page);
    for (const box of await boxes(page.locator(".timeline > li > .what"))) assert.ok(box.width > 170, `${box.width}`);
    for (const box of await boxes(page.locator(".links a, .bar a, .phone"))) assert.ok(box.height >= 44);
    for (const layout of ["summary", "bookings"])
      await assertFits(await open(example(name), 195, ["--layout", layout]));
  });

  test(`no marker of ${name} hides another`, async () => {
    const page = await open(example(name), 390);
    const maps = await page.locator("svg").all();
    assert.ok(maps.length > 1);
    for (const map of maps) {
      const circles = await boxes(map.locator(".marker circle"));
      for (const [index, a] of circles.entries()) {
        for (const b of circles.slice(index + 1)) assert.ok(Math.hypot(a.x - b.x, a.y - b.y) >= a.width * 0.9);
      }
    }
  });

  test(`no map or card of ${name} is cut in print`, async () => {
    const page = await open(example(name), 688);
    await page.emulateMedia({ media: "print" });
    // Columns break by the same rules as pages, and a script can see them. The heights are around that of A4.
    for (const height of [900, 960, 1017]) {
      const cut = await page.evaluate((height) => {
        document.body.style.cssText = `columns: 688px auto; column-fill: auto; height: ${height}px`;
        const parts = [...document.querySelectorAll("figure, .card, .timeline > li")];
        const pages = new Set(parts.map((it) => Math.floor(it.getClientRects()[0].x / 688)));
        return pages.size < 2
          ? ["one page"]
          : parts.filter((it) => it.getClientRects().length > 1).map((it) => it.textContent);
      }, height);
      assert.deepEqual(cut, []);
    }
  });

  test(`axe finds nothing in ${name}`, async () => {
    await assertAccessible(await open(example(name), 390));
    await assertAccessible(await open(example(name), 1100, [], "dark"));
    await assertAccessible(await open(example(name), 1100, ["--layout", "bookings"]));
  });
}

test("the hotel's details are one tap from the morning of leaving", async () => {
  const page = await open(example("copenhagen"), 390);
  await page.locator("#day-3").getByRole("link", { name: "Your stay" }).click();
  assert.match(await page.locator(":target").innerText(), /SA-88214.*Plads 90.*15:00.*11:00/s);
  assert.equal(await page.locator("a[href='tel:+442079460990']").count(), 1);
});

test("a name stays text, however long, and runs in its own direction", async () => {
  const name = `<script>alert(1)</script>${"W".repeat(200)}`;
  const page = await open(
    example("porto").replace("Livraria Lello", name).replace("Mercado do Bolhão", "سوق بولهاو"),
    360,
  );
  await assertFits(page);
  assert.equal(await page.locator("script").count(), 0);
  const title = page.locator(".stop .title", { hasText: "سوق" }).first();
  assert.equal(await title.evaluate((it) => getComputedStyle(it).direction), "rtl");
});
