// Times moves of a card on a week in Helsinki, beside the command's time for each. Needs a release build on PATH.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { launch } from "../../tests/browser/browser.js";
import { host } from "../../tests/browser/host.js";

const EXTRACT = "examples/helsinki/centre.osm.pbf";
const ROUNDS = 5;
const env = { ...process.env, OITIN_MAPS: mkdtempSync(`${tmpdir()}/oitin-`) };
const oitin = (input, ...words) => spawnSync("oitin", words, { input, env, encoding: "utf8" }).stdout;
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

oitin("", "maps", "add", EXTRACT);
const found = (kind) => JSON.parse(oitin("", "find", kind, "--near", "60.17,24.945", "--format", "json")).places;
const names = ["museums", "parks", "churches", "restaurants", "cafes"].flatMap(found).map((it) => it.name);
const list = [...new Set([...readFileSync("examples/helsinki/wish-list.txt", "utf8").split("\n"), ...names])];
const week = oitin(list.join("\n"), "plan", "-", "--start=2027-05-11", "--days=7", "--stay=Hotel Kämp");

const browser = await launch();
// At this width the map is in a tab, so drawing it in software takes no time from the planner.
const page = await browser.newPage({ viewport: { width: 400, height: 800 }, serviceWorkers: "block" });
await page.goto((await host()).home);
const press = (name) => page.getByRole("button", { name }).first().click();
const settled = () => page.locator("#verdict", { hasNotText: "…" }).waitFor();
const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press("Open a file")]);
await chooser.setFiles(EXTRACT);
await page.getByText("now keeps").waitFor();
await page.getByLabel("A chat's reply").fill(week);
await press("Open it");
await settled();
const days = await page
  .locator(".day")
  .evaluateAll((all) =>
    all.map((day) => [day.id, [...day.querySelectorAll(".stop:has(.handle)")].map((it) => it.dataset.stop)]),
  );
console.log(`${days.flatMap(([, stops]) => stops).length} visits on ${days.length} days`);

/** From the press on a slot until the mended trip has its verdict. */
async function inThePage(id, after) {
  await page.locator(`[data-stop="${id}"] .handle`).click();
  const time = await page.locator(`[data-stop="${after}"] + .slot button`).evaluate((slot) => {
    const [verdict, start] = [document.getElementById("verdict"), performance.now()];
    slot.click();
    return new Promise((resolve) => {
      const look = () => verdict.textContent.includes("…") || resolve(performance.now() - start);
      new MutationObserver(look).observe(verdict, { subtree: true, characterData: true, childList: true });
    });
  });
  const text = await page.evaluate(() => JSON.parse(localStorage[sessionStorage["oitin-draft"]]).text);
  if (text !== week) await press("Undo");
  await settled();
  return [time, text];
}

for (const [index, [, stops]] of days.entries()) {
  const [id, [date, [after]]] = [stops[0], days[(index + 3) % days.length]];
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const [time, text] = await inThePage(id, after);
    const start = performance.now();
    const edited = oitin(week, "edit", "-", `put "${id}" "${date}" after="${after}"`);
    theirs.push(performance.now() - start);
    ours.push(time);
    if (text !== (edited || week)) throw new Error(`the page and the command differ on ${id}`);
  }
  const [own, other] = [median(ours), median(theirs)];
  console.log(`| ${id} | ${own.toFixed(0)} ms | ${other.toFixed(0)} ms | ${(own / other).toFixed(1)} |`);
}
await browser.close();
rmSync(env.OITIN_MAPS, { recursive: true });
