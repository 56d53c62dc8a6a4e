// How the page loads, works with no network, and gives way to a new version.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  copied,
  drop,
  open,
  openWith,
  PARIS,
  PHONE,
  paste,
  press,
  read,
  report,
  site,
  tab,
  title,
  verdict,
  visitor,
} from "./planner.js";

const IN_THE_WRONG_ZONE = readFileSync("examples/vancouver-tokyo.oitinerary.kdl", "utf8").replaceAll(
  "Asia/Tokyo",
  "Asia/Dubai",
);

async function keptForOffline() {
  const page = await open({ serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return page;
}

test("the prompt and a paste work before the checker has loaded, and a failed load can be retried", async () => {
  const made = await visitor();
  const held = new Promise((resolve) => made.route("**/checker-*", resolve, { times: 1 }));
  const page = await tab(made);
  await page.getByRole("progressbar").waitFor();
  assert.match(await copied(page, "Copy a prompt"), /^Write the trip as one Open Itinerary/);
  await paste(page, PARIS);
  await (await held).abort();
  await page.getByText("Could not load the checker").waitFor();
  await press(page, "Try again");
  await verdict(page, "1 problem to mend");
});

test("only the checker comes before a verdict, and each other part when it is wanted", async () => {
  const made = await visitor(PHONE);
  const parts = [];
  made.on("request", (request) =>
    parts.push(...(/(\w+)-\w+\.bin$|\/(map|text)-\w+\.js$/.exec(request.url())?.slice(1).filter(Boolean) ?? [])),
  );
  const page = await tab(made);
  await paste(page, PARIS.replace("We-Mo", "Mo-Su"));
  await verdict(page, "Holds");
  assert.deepEqual(parts, ["checker"]);

  await press(page, "My trips");
  await press(page, "New trip");
  await paste(page, IN_THE_WRONG_ZONE);
  await verdict(page, /problems? to mend/);
  assert.ok(parts.includes("shapes") && !parts.includes("map") && !parts.includes("importers"), parts.join());
  await press(page, /^Map$/);
  await page.locator("[data-pin]").first().waitFor();
  assert.ok(parts.includes("map"));
});

test("the towns are loaded for a trip that has only addresses", async () => {
  const page = await openWith(`itinerary Italy tz="Europe/Rome" {
    stop a Pantheon See addr="Roma" arr="09:00"; stop b Duomo See addr="Milano" arr="10:00"
    day "2027-05-11" { stop a; stop b; }; }`);
  await page.getByText("km from Pantheon to Duomo").first().waitFor();
});

test("after one visit it plans, draws its map and reads files with no network", async () => {
  const page = await keptForOffline();
  await page.context().setOffline(true);
  site.change = () => assert.fail();
  try {
    await page.reload();
    await press(page, "Try it on");
    await page.locator('[data-shapes]:not([data-shapes="0"])').waitFor();
    await press(page, "Fill the days");
    await report(page, "Placed");
    await drop(page, read("confirmations/flight.eml"));
    await page.getByText("HK4M2P").first().waitFor();
  } finally {
    site.change = (_, bytes) => bytes;
  }
});

test("a new version takes over whole, and not while the host has only a part of it", async (t) => {
  t.after(() => {
    site.change = (_, bytes) => bytes;
  });
  const page = await keptForOffline();
  await paste(page, PARIS);
  await title(page, "Paris");
  const [old] = await page.evaluate(() => caches.keys());
  const hash = (text) => createHash("sha256").update(text).digest("base64");
  const newer = {
    "index.html": (text) => text.replace("<title>", "<title>New "),
    "offline.js": (text) =>
      text.replaceAll(old.split(" ").pop(), "next").replace(hash(readFileSync("LICENSE")), hash("New")),
    LICENSE: () => "New",
  };
  const publish = (names) => {
    site.change = (name, bytes) => (names.includes(name) ? newer[name](bytes.toString()) : bytes);
    return page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      return new Promise((resolve) => installing.addEventListener("statechange", () => resolve(installing.state)));
    });
  };
  const seen = async (page) => [
    (await page.title()).startsWith("New"),
    await page.evaluate(async () => (await (await fetch("LICENSE")).text()) === "New"),
  ];

  assert.equal(await publish(["index.html", "offline.js"]), "redundant");
  assert.equal(await publish(Object.keys(newer)), "installed");
  await page.getByText("A new version of this page is ready").waitFor();
  await page.reload();
  assert.deepEqual(await seen(page), [false, false]);

  await page.goto("about:blank");
  const worker = page.context().serviceWorkers().at(-1);
  await worker.evaluate(async () => {
    while (self.serviceWorker.state !== "activated") await new Promise((resolve) => setTimeout(resolve, 50));
  });
  await page.goto(site.home);
  await title(page, "Paris");
  assert.deepEqual(await seen(page), [true, true]);
  assert.deepEqual(await page.evaluate(() => caches.keys()), [`oitin ${site.home} next`]);
});
