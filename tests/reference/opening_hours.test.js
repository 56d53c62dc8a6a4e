// Generated opening hours, judged by oitin and by opening_hours.js, which defines what they mean. Needs oitin on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import OpeningHours from "opening_hours";

process.env.TZ = "Europe/Helsinki";
const FINLAND = { lat: "60.17", lon: "24.94", address: { country_code: "fi", state: "Uusimaa" } };
// Ascension Day, which is a Thursday, and other days in four seasons.
const DATES = ["01-16", "03-28", "05-05", "05-06", "05-07", "07-13", "10-31", "11-29"].map((day) => `2027-${day}`);
const TIMES = ["01:10", "07:40", "11:10", "13:40", "17:10", "21:40"];
const MINUTE = 60_000;

let seed = 20270416;
function pick(choices) {
  seed = (seed * 48271) % 2147483647;
  return choices[seed % choices.length];
}

const SEASONS = ["", "", "", "", "May-Sep ", "Nov-Mar: ", "May 05,07 ", "Jul 01-Aug 15 ", "week 18-30 ", "2027 "];
const DAYS = ["Mo-Fr", "Tu-Su", "Fr-Mo", "Sa,Su", "Tu, Th", "We", "Su[-1]", "PH", "Su,PH", "PH Mo-Fr", "PH -1 day"];
const SPANS = [
  "09:00-17:00",
  "08:30-12:00,14:30-19:00",
  "10:00-12:30, 16:00-23:00",
  "18:00-03:00",
  "20:00+",
  "00:00-24:00",
];
const open = () => `${pick(SEASONS)}${pick(DAYS)} ${pick(SPANS)}`;
const closed = () => `${pick(SEASONS)}${pick(DAYS)} ${pick(["off", "closed", "12:30-15:00 off"])}`;
const further = () => pick([() => "", () => `; ${open()}`, () => `, ${open()}`, () => `; ${closed()}`])();
const value = () => `${open()}${further()}${further()}${pick(["", "", "", "", " || 06:00-09:00"])}`;

const values = Array.from({ length: 200 }, value);
const visits = DATES.flatMap((date) => TIMES.flatMap((time) => values.map((hours) => ({ date, time, hours }))));

/** The visits that oitin reports as closed. Each has its own line. */
function reportedClosed() {
  const lines = [['itinerary T tz="Europe/Helsinki" {']];
  for (const [n, { date, time, hours }] of visits.entries()) {
    lines.push([`stop s${n} S G lat=60.17 lng=24.94 arr="${date}T${time}" min=0.02 hours="${hours}"`]);
  }
  for (const date of DATES) {
    const listings = visits.flatMap((visit, n) => (visit.date === date ? [[`stop s${n}`, visit]] : []));
    lines.push([`day "${date}" {`], ...listings, ["}"]);
  }
  const input = `${lines.map(([text]) => text).join("\n")}\n}\n`;
  const run = spawnSync("oitin", ["validate", "--format", "json", "-"], { input, encoding: "utf8", maxBuffer: 1e9 });
  const { diagnostics } = JSON.parse(run.stdout).files[0];
  assert.deepEqual(diagnostics.filter(({ group }) => group === "format").slice(0, 3), []);
  return new Set(diagnostics.filter(({ rule }) => rule === "closed").map(({ line }) => lines[line - 1][1]));
}

const reported = reportedClosed();
const references = new Map(values.map((hours) => [hours, new OpeningHours(hours, FINLAND)]));

function mayBeOpen({ date, time, hours }, minutesLater) {
  const instant = new Date(new Date(`${date}T${time}`).getTime() + minutesLater * MINUTE);
  return references.get(hours).getState(instant) || references.get(hours).getUnknown(instant);
}

test("nothing that may be open is reported as closed", () => {
  const opened = visits.filter((visit) => mayBeOpen(visit, 0));
  assert.ok(opened.length > 1000);
  assert.deepEqual(opened.filter((visit) => reported.has(visit)).slice(0, 5), []);
});

test("whatever is closed by day is reported", () => {
  // oitin lets a visitor queue for half an hour, and lets a late night run into a day off.
  const shut = visits.filter((visit) => visit.time > "07:00" && !mayBeOpen(visit, 0) && !mayBeOpen(visit, 30));
  assert.ok(shut.length > 1000);
  assert.deepEqual(shut.filter((visit) => !reported.has(visit)).slice(0, 5), []);
});
