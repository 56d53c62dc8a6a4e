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

function withTime(options: object): string {
  return JSON.stringify({ ...options, now: Math.floor(Date.now() / 1000) });
}

function copy(call: (options: string) => string, { onNotice = console.warn, ...options }: CopyOptions): string {
  const written: Written = JSON.parse(withMaps(options, (others) => call(withTime(others))));
  for (const notice of written.notices) onNotice(notice);
  return written.text;
}

/** Repairs a trip and checks it. Any text gets a verdict. */
export function check(text: string, options: CheckOptions = {}): Verdict {
  return JSON.parse(native.check(string(text), JSON.stringify(options)));
}

/** Makes changes that are written in the trip's own notation, all or none. Unless `as_is`, the days are mended around them. */
export function edit(
  text: string,
  changes: string,
  options: CheckOptions & MapOptions & { as_is?: boolean } = {},
): Edited {
  return JSON.parse(withMaps(options, (others) => native.edit(string(text), string(changes), JSON.stringify(others))));
}

/** Mends a trip that cannot be travelled. Throws if it cannot be read, or for a wrong wish. */
export function arrange(text: string, options: ArrangeOptions = {}): Edited {
  const { now, ...wishes } = options;
  return JSON.parse(
    withMaps({ ...wishes, local_time: now }, (others) => native.arrange(string(text), JSON.stringify(others))),
  );
}

/** Makes a trip from a list of places: a name on each line, a sheet or a map's. */
export function plan(places: string, options: PlanOptions): Edited {
  return JSON.parse(withMaps(options, (others) => native.plan(string(places), JSON.stringify(others))));
}

/** Writes in the positions, hours and travel times that the maps know. Nothing is fetched. */
export function locate(text: string, options: CheckOptions & MapOptions & { refresh?: boolean } = {}): Edited {
  return JSON.parse(withMaps(options, (others) => native.locate(string(text), JSON.stringify(others))));
}

/** Real places on the maps, by name or by kind. */
export function find(words: string, options: FindOptions = {}): Found {
  return JSON.parse(withMaps(options, (others) => native.find(string(words), JSON.stringify(others))));
}

/** Brings the bookings and places of an email, a calendar, a sheet or a map into a trip. */
export function merge(text: string, source: string, options: CheckOptions = {}): Edited {
  return JSON.parse(native.merge(string(text), string(source), JSON.stringify(options)));
}

/** Moves a trip by `days`, or to begin on `start`. The changes name what has to be booked again. */
export function shift(text: string, options: CheckOptions & ({ days: number } | { start: string })): Edited {
  return JSON.parse(native.shift(string(text), JSON.stringify(options)));
}

/** What changed between two versions of a trip. */
export function diff(old: string, text: string, options: Pick<CopyOptions, "audience" | "onNotice"> = {}): string {
  return copy((json) => native.diff(string(old), string(text), json), options);
}

/** Writes a trip in another format. Throws if it cannot be read. */
export function convert(text: string, to: Target, options: CopyOptions = {}): string {
  return copy((json) => native.convert(string(text), string(to), json), options);
}

/** The bytes of a workbook, a Word file, or any format of `convert`. */
export function toBytes(text: string, to: Target | "xlsx" | "docx", options: CopyOptions = {}): Uint8Array {
  const { onNotice = console.warn, ...others } = options;
  const saved = withMaps(others, (rest) => native.to_bytes(string(text), string(to), withTime(rest)));
  const { bytes, notices } = saved;
  saved.free();
  for (const notice of notices) onNotice(notice);
  return bytes;
}

/** The timeline, nights and costs as plain text. */
export function show(text: string, options: CopyOptions = {}): string {
  return copy((json) => native.show(string(text), json), options);
}

/** The format guide for a model, or with `transcribe` the guide for copying a booking. */
export function prompt(
  notation: "kdl" | "dense" | "json" = "kdl",
  options: { bookings?: boolean; transcribe?: boolean } = {},
): string {
  return native.prompt(JSON.stringify({ ...options, notation }));
}

/** The JSON Schema, or that for a vendor's structured output. */
export function schema(vendor?: "openai" | "anthropic" | "gemini"): Record<string, unknown> {
  return JSON.parse(native.schema(JSON.stringify({ vendor })));
}

/** The text of a file, as editors, mail programs and spreadsheets save it. Throws if its encoding is unknown. */
export function decode(bytes: Uint8Array): string {
  return native.decode(bytes, "{}");
}
