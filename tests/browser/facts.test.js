// Maps and timetables in the browser. Each service is a stand-in. Needs tilemaker and Python.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { assertAccessible } from "./browser.js";
import { card, dialog, draft, drop, oitin, open, openWith, press, report, verdict } from "./planner.js";

const EXTRACT = "examples/helsinki/centre.osm.pbf";
const DRAFT = readFileSync("examples/helsinki/draft.kdl", "utf8");
const SLICES = "https://slice.openstreetmap.us";
const TILES = "https://tiles.openfreemap.org";
const headers = { "Access-Control-Allow-Origin": "*" };
const scratch = mkdtempSync(`${tmpdir()}/oitin-`);
after(() => rmSync(scratch, { recursive: true }));

/** Without the credits, which name the file and the day on which it was added. */
const facts = (text) => text.replace(/^.*(©|[Tt]imetable).*\n/gm, "");

/** Gives the requests that the service gets. */
async function sliceService(page) {
  const [asked, bytes] = [[], readFileSync(EXTRACT)];
  const task = { SizeBytes: bytes.length, CellsProg: 1, NodesProg: 1, ElemsProg: 1, ElemsTotal: 2 };
  await page.context().route(`${SLICES}/**`, (route) => {
    const request = route.request();
    const path = request.url().slice(SLICES.length);
    asked.push([request.method(), path, request.postData(), request.headers().referer || null]);
    const answers = {
      "/api/": { status: 201, body: "a-b-c" },
      "/api/a-b-c": { json: { ...task, Complete: asked.length > 2 } },
      "/files/a-b-c.osm.pbf": { body: bytes },
    };
    return route.fulfill({ ...answers[path], headers });
  });
  return asked;
}

function tramFeed() {
  const tables = {
    agency: "agency_name,agency_url,agency_timezone\nTrams,https://example.org,Europe/Helsinki",
    stops: "stop_id,stop_name,stop_lat,stop_lon\na,Harbour,60.1664,24.9524\nb,Library,60.1735,24.9378",
    routes: "route_id,route_short_name,route_type\nr,4,0",
    calendar:
      "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\ns,1,1,1,1,1,1,1,20270101,20271231",
    trips: "route_id,service_id,trip_id\nr,s,t",
    stop_times:
      "trip_id,arrival_time,departure_time,stop_id,stop_sequence\nt,10:06:00,10:06:00,a,1\nt,10:09:00,10:09:00,b,2",
  };
  for (const [name, rows] of Object.entries(tables)) writeFileSync(`${scratch}/${name}.txt`, rows);
  const files = Object.keys(tables).map((name) => `${name}.txt`);
  execFileSync("python3", ["-m", "zipfile", "--create", "trams.zip", ...files], { cwd: scratch });
  return `${scratch}/trams.zip`;
}

test("a slice is fetched only after a yes, tells the service only an area, and is kept", async () => {
  const page = await openWith(DRAFT);
  const asked = await sliceService(page);
  await press(page, "Check against the map");
  await dialog(page).getByText("will learn your internet address and that area").waitFor();
  await assertAccessible(page);
  assert.deepEqual(asked, []);
  await press(page, "Fetch Helsinki from SliceOSM");
  await dialog(page).getByRole("progressbar").waitFor();
  await page.getByText("is closed on Monday 10 May").first().waitFor();
  const [method, , body, referrer] = asked[0];
  assert.deepEqual([method, referrer], ["POST", null]);
  assert.match(body, /^{"Name":"","RegionType":"bbox","RegionData":\[(\d\d(\.\d5?)?,?){4}\]}$/);

  const count = asked.length;
  await page.reload();
  await page.locator('[data-shapes]:not([data-shapes="0"])').waitFor();
  await press(page, "Mend it");
  await press(page, /^Take (this )?plan/);
  await report(page, "closed on Mondays");
  assert.equal(asked.length, count);
});

test("a service that fails, hangs or sends no map is named with a way on, and can be stopped", async () => {
  const page = await openWith(DRAFT);
  const fetchWith = async (answer) => {
    await page.context().route(`${SLICES}/**`, answer);
    await press(page, "Check against the map");
    await press(page, "Fetch Helsinki");
  };
  const told = async (words) => {
    await dialog(page).getByText(words).waitFor();
    await press(page, "Close");
  };
  await fetchWith((route) => route.fulfill({ status: 503, headers }));
  await told(/busy or out of order.*geofabrik/);
  await fetchWith((route) => route.abort());
  await told(/cannot be reached.*geofabrik/);
  await fetchWith((route) => route.fulfill({ json: { Complete: true, SizeBytes: 20 }, headers }));
  await told(/OpenStreetMap extract|\.osm\.pbf/);
  await fetchWith(() => {});
  await dialog(page).getByText("Asking SliceOSM").waitFor();
  await page.clock.fastForward("02:00");
  await told(/has stopped answering.*geofabrik/);
  await fetchWith(() => {});
  await press(page, "Stop");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await draft(page), DRAFT);
});

test("an extract and a feed from disk give what the command gives", async () => {
  const trip = `itinerary Helsinki tz="Europe/Helsinki" {
  stop hall "Vanha Kauppahalli" "Eat" arr="09:00" dep="10:00"
  stop oodi "Oodi" "Read"
  route over hall oodi transit
  day "2027-05-11" { stop hall; route over; stop oodi; }
}\n`;
  const [page, feed, store] = [await openWith(trip), tramFeed(), `${scratch}/store`];
  await press(page, "Check against the map");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a map or a timetable")]);
  await chooser.setFiles([EXTRACT, feed]);
  await page.locator(".way").getByText("Tram 4 from Harbour at 10:06").waitFor();
  for (const file of [EXTRACT, feed]) oitin(["maps", "add", file], "", store);
  assert.equal(facts(await draft(page)), facts(oitin(["locate", "-"], trip, store)));

  await drop(page, readFileSync(EXTRACT).subarray(0, 9000), "cut.osm.pbf");
  await dialog(page).getByText("That did not work").waitFor();
  await press(page, "Close");
  await press(page, "My trips");
  await press(page, "Maps and timetables");
  assert.deepEqual(await dialog(page).locator("li b").allTextContents(), ["centre", "trams"]);
});

test("a town, dates and names become a checked trip, and a name in doubt is asked about", async () => {
  const page = await open();
  await drop(page, readFileSync(EXTRACT), "centre.osm.pbf");
  await page.getByText("This browser now keeps centre").waitFor();
  await page.getByLabel("Where to").fill("Helsinki");
  await page.getByLabel("First day").fill("2027-05-11");
  await page.getByLabel("Days", { exact: true }).fill("2");
  await page.getByLabel("Places that you want").fill("Ateneum\nKiasma\nFazer Café");
  await press(page, "Plan it here");
  await card(page, "kiasma")
    .getByText(/Open 10:00/)
    .waitFor();
  await report(page, "Which place is Fazer Café?");
  await page.locator(".doubt button").first().click();
  await page.locator('[data-pin="fazer-cafe"]').waitFor();
  await verdict(page, /holds/i);
});

test("streets are drawn from a tile service only after a yes, which can be taken back", async () => {
  const examples = "/usr/share/doc/tilemaker/examples";
  const config = JSON.parse(readFileSync(`${examples}/config-openmaptiles.json`));
  // Coasts come in files of their own.
  for (const layer of Object.values(config.layers)) delete layer.source;
  writeFileSync(
    `${scratch}/tiles.json`,
    JSON.stringify({ ...config, settings: { ...config.settings, compress: "none" } }),
  );
  const how = ["--config", `${scratch}/tiles.json`, "--process", `${examples}/process-openmaptiles.lua`];
  execFileSync(
    "tilemaker",
    ["--input", "fixtures/map/town.osm.pbf", "--output", `${scratch}/tiles`, "--bbox=-8.7,41.1,-8.5,41.2", ...how],
    { stdio: "pipe" },
  );

  const page = await openWith('itinerary Town { stop a A Go lat=41.15 lng=-8.61; day "2027-05-11" { stop a; }; }');
  await press(page, "Only draw the streets");
  await dialog(page).getByText("OpenFreeMap will learn").waitFor();
  await page.context().route(`${TILES}/**`, (route) => {
    const path = `${scratch}/tiles${route.request().url().slice(TILES.length)}`;
    const about = { json: { tiles: [`${TILES}/{z}/{x}/{y}.pbf`], maxzoom: 14 } };
    return route.fulfill({
      headers,
      ...(path.endsWith("planet") ? about : existsSync(path) ? { path } : { status: 204 }),
    });
  });
  await press(page, "Use OpenFreeMap");
  await page.locator('[data-tiles="loaded"]').waitFor();
  await page.getByRole("link", { name: "OpenFreeMap" }).waitFor();

  await page.context().route(`${TILES}/**`, (route) => route.fulfill({ status: 500, headers }));
  await page.reload();
  await page.getByText("OpenFreeMap does not answer").waitFor();
  await press(page, "Get a map");
  await press(page, "Stop drawing streets");
  await page.context().unroute(`${TILES}/**`);
  await page.reload();
  await page.getByText("There are no streets to draw").waitFor();
});
