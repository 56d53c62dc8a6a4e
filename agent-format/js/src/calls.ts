import type { Edited, Found, Verdict, Written } from "./generated.js";
import { type MapOptions, withMaps } from "./maps.js";
import * as native from "./native.js";

export type { Choice, Edited, Edits as Fix, Finding, Found, Hit, Place, Step, Verdict } from "./generated.js";
export type { MapOptions } from "./maps.js";

export type Target =
  "kdl" | "dense" | "json" | "ics" | "md" | "html" | "text" | "geojson" | "gpx" | "kml" | "csv" | "trip-file";

export interface CheckOptions {
  /** Whether to repair first. It does unless this is false. */
  fix?: boolean;
  strict?: boolean;
  /** Today's date, as `2027-01-05`. */
  today?: string;
  /** The text of an oitin.toml. */
  config?: string;
  /** The text of the trip before the model's last repair, to notice a fact that was bent. */
  since?: string;
  /** The text of a request, which wins over the trip's own. */
  request?: string;
  /** The trip to take from a calendar that has several. */
  trip?: string;
  /** The date of day 1, for a sheet whose days have only numbers. */
  start?: string;
  /** What a sheet's columns are: a field such as `date`, by heading or letter. */
  columns?: Record<string, string>;
}

export interface ArrangeOptions extends CheckOptions, MapOptions {
  /** The only dates that may change. */
  day?: string[];
  /** Pairs of dates that exchange their plans. */
  swap?: [string, string][];
  /** The date to put each stop on, by its id. */
  put?: Record<string, string>;
  /** Whether stops may be left out. */
  drop?: boolean;
  /** Whether less travel counts for more than the order and the times. */
  shortest?: boolean;
  /** Whether to offer up to three plans, and change nothing. */
  choices?: boolean;
  /** Which of those to take, counting from 1. */
  choose?: number;
  /** Whether to put the ideas onto the days. */
  fill?: boolean;
  /** The local time on a trip that has begun, as `2027-05-11T16:00`. Nothing before it changes. */
  now?: string;
  /** The id of the stop where the traveller is then. */
  at?: string;
  /** The dates on which nothing is to be done outdoors. */
  rain?: string[];
}

export interface PlanOptions extends CheckOptions, MapOptions {
  start: string;
  days: number;
  /** The name of the place to sleep at. */
  stay?: string;
  /** The town, for a list that has only names. */
  town?: string;
}

export interface FindOptions extends MapOptions {
  /** A town, a place, or `LAT,LNG`. */
  near?: string;
  /** The local time at which a place must be open, as `2027-05-10T11:00`. */
  open?: string;
  limit?: number;
}

export interface CopyOptions extends MapOptions {
  audience?: "internal" | "team" | "exec" | "admin";
  layout?: "days" | "summary" | "bookings";
  traveller?: string;
  /** The text of a request, whose travellers and rates count in the total. */
  request?: string;
  trip?: string;
  start?: string;
  columns?: Record<string, string>;
  /** Is told what was left out or had to be chosen. Without it, that goes to `console.warn`. */
  onNotice?: (notice: string) => void;
}

/** WebAssembly would take anything else for a string, and read past its end. */
function string(value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`expected a string, and got ${typeof value}`);
  return value;
}

function call<T>(name: string, text: string, other: string, options: object): T {
  return JSON.parse(native.call(name, string(text), string(other), JSON.stringify(options)));
}

function callWithMaps<T>(name: string, text: string, other: string, options: MapOptions): T {
  return withMaps(options, (others) => call(name, text, other, others));
}

function withTime<O extends object>(options: O): O & { now: number } {
  return { ...options, now: Math.floor(Date.now() / 1000) };
}

function copy(name: string, text: string, other: string, { onNotice = console.warn, ...options }: CopyOptions): string {
  const written: Written = callWithMaps(name, text, other, withTime(options));
  for (const notice of written.notices) onNotice(notice);
  return written.text;
}

/** Repairs a trip and checks it. Any text gets a verdict. */
export function check(text: string, options: CheckOptions = {}): Verdict {
  return call("check", text, "", options);
}

/** Makes changes that are written in the trip's own notation, all or none. Unless `as_is`, the days are mended around them. */
export function edit(
  text: string,
  changes: string,
  options: CheckOptions & MapOptions & { as_is?: boolean } = {},
): Edited {
  return callWithMaps("edit", text, changes, options);
}

/** Mends a trip that cannot be travelled. Throws if it cannot be read, or for a wrong wish. */
export function arrange(text: string, options: ArrangeOptions = {}): Edited {
  const { now, ...wishes } = options;
  const named = { ...wishes, local_time: now };
  return callWithMaps("arrange", text, "", named);
}

/** Makes a trip from a list of places: a name on each line, a sheet or a map's. */
export function plan(places: string, options: PlanOptions): Edited {
  return callWithMaps("plan", places, "", options);
}

/** Writes in the positions, hours and travel times that the maps know. Nothing is fetched. */
export function locate(text: string, options: CheckOptions & MapOptions & { refresh?: boolean } = {}): Edited {
  return callWithMaps("locate", text, "", options);
}

/** Real places on the maps, by name or by kind. */
export function find(words: string, options: FindOptions = {}): Found {
  return callWithMaps("find", words, "", options);
}

/** The bytes of an `.osm.pbf` extract or a GTFS zip as a map, for the option `maps`. Throws if they cannot be read. */
export function makeMap(source: Uint8Array, name: string, options: Pick<CopyOptions, "onNotice"> = {}): Uint8Array {
  const label = { name: string(name), source: name, date: new Date().toISOString().slice(0, 10) };
  const made = native.make_map(source, JSON.stringify(label), () => {}, "{}");
  const { bytes, skipped } = made;
  made.free();
  for (const row of skipped) (options.onNotice ?? console.warn)(row);
  return bytes;
}

/** Brings the bookings and places of an email, a calendar, a sheet or a map into a trip. */
export function merge(text: string, source: string, options: CheckOptions = {}): Edited {
  return call("merge", text, source, options);
}

/** Moves a trip by `days`, or to begin on `start`. The changes name what has to be booked again. */
export function shift(text: string, options: CheckOptions & ({ days: number } | { start: string })): Edited {
  return call("shift", text, "", options);
}

/** What changed between two versions of a trip. */
export function diff(old: string, text: string, options: Pick<CopyOptions, "audience" | "onNotice"> = {}): string {
  return copy("diff", old, text, options);
}

/** Writes a trip in another format. Throws if it cannot be read. */
export function convert(text: string, to: Target, options: CopyOptions = {}): string {
  return copy("convert", text, to, options);
}

/** The bytes of a workbook, a Word file, or any format of `convert`. */
export function toBytes(text: string, to: Target | "xlsx" | "docx", options: CopyOptions = {}): Uint8Array {
  const { onNotice = console.warn, ...others } = options;
  const saved = withMaps(others, (rest) => native.to_bytes(string(text), string(to), JSON.stringify(withTime(rest))));
  const { bytes, notices } = saved;
  saved.free();
  for (const notice of notices) onNotice(notice);
  return bytes;
}

/** The timeline, nights and costs as plain text. */
export function show(text: string, options: CopyOptions = {}): string {
  return copy("show", text, "", options);
}

/** The format guide for a model, or with `transcribe` the guide for copying a booking. */
export function prompt(
  notation: "kdl" | "dense" | "json" = "kdl",
  options: { bookings?: boolean; transcribe?: boolean } = {},
): string {
  return call("prompt", "", "", { ...options, notation });
}

/** The JSON Schema, or that for a vendor's structured output. */
export function schema(vendor?: "openai" | "anthropic" | "gemini"): Record<string, unknown> {
  return JSON.parse(call("schema", "", "", { vendor }));
}

/** The text of a file, as editors, mail programs and spreadsheets save it. Throws if its encoding is unknown. */
export function decode(bytes: Uint8Array): string {
  return native.decode(bytes, "{}");
}
