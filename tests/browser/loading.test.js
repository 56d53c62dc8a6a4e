// How the page loads, and what it keeps. Needs oitin on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { copied, drop, open, PARIS, paste, press, read, tab, verdict, visitor } from "./planner.js";

const IN_THE_WRONG_ZONE = readFileSync("examples/vancouver-tokyo.oitinerary.kdl", "utf8").replaceAll(
  "Asia/Tokyo",
  "Asia/Dubai",
);

test("the prompt and a paste work before the checker has loaded, and a failed load can be retried", async () => {
  const made = await visitor();
  const held = new Promise((resolve) => made.route("**/checker-*", resolve, { times: 1 }));
  const page = await tab(made);
  await page.getByRole("progressbar").waitFor();
  assert.match(await copied(page, "Copy the prompt"), /^Write the trip as one Open Itinerary/);
  await paste(page, PARIS);
  await page.getByText("Mona Lisa first").waitFor();
  await (await held).abort();
  await page.getByText("Could not load the checker").waitFor();
  await press(page, "Try again");
  await verdict(page, "does not pass");
});

test("the zone shapes and the importers are loaded only when they are wanted, and give the command's findings", async () => {
  const made = await visitor();
  const parts = [];
  made.on("request", (request) => parts.push(...(/(\w+)-\w+\.bin$/.exec(request.url())?.slice(1) ?? [])));
  const page = await tab(made);
  await verdict(page, "The trip passes");
  assert.deepEqual(parts, ["checker"]);

  await paste(page, IN_THE_WRONG_ZONE);
  await verdict(page, "does not pass");
  assert.deepEqual(parts, ["checker", "shapes"]);
  const report = execFileSync("sh", ["-c", "oitin validate --format json - || true"], {
    input: IN_THE_WRONG_ZONE,
    stdio: "pipe",
  });
  const expected = JSON.parse(report).files[0].diagnostics.map((it) => it.message);
  assert.deepEqual(await page.locator("#findings p:first-of-type").allTextContents(), expected);

  await press(page, "Clear");
  await made.route("**/importers-*", (route) => route.abort(), { times: 1 });
  await drop(page, read("confirmations/flight.eml"));
  await press(page, "Try again");
  await page.frameLocator("iframe").getByText("HK4M2P").first().waitFor();
  assert.equal(parts.at(-1), "importers");
});

test("the towns are loaded for a trip that has only addresses", async () => {
  const page = await open();
  const towns = page.waitForRequest("**/towns-*");
  await paste(
    page,
    `itinerary Italy tz="Europe/Rome" { stop a Pantheon See addr="Roma" arr="09:00"; stop b Duomo See addr="Milano" arr="10:00"
    day "2027-05-11" { stop a; stop b; }; }`,
  );
  await towns;
  await page.getByText("km from Pantheon to Duomo").waitFor();
});

test("after one visit it works with no network", async () => {
  const page = await open({ serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.context().setOffline(true);
  await page.reload();
  await paste(page, IN_THE_WRONG_ZONE);
  await verdict(page, "does not pass");
  await press(page, "Clear");
  await drop(page, read("confirmations/flight.eml"));
  await page.frameLocator("iframe").getByText("HK4M2P").first().waitFor();
});
