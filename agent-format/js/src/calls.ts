import * as native from "./native.js";

export type Target = "kdl" | "dense" | "json" | "ics" | "md" | "html" | "text" | "geojson" | "gpx" | "trip-file";

/** Lines and columns count from 1, columns in code points, and ends are exclusive. */
export interface Place {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Fix {
  title: string;
  edits: (Place & { text: string })[];
}

/** One mistake, as in `oitin validate --format json`. */
export interface Finding extends Place {
  rule: string;
  group: string;
  severity: "error" | "warning" | "advice";
  message: string;
  help: string | null;
  /** In a JSON text, its place as a JSON Pointer. */
  pointer?: string;
  fix: Fix | null;
  suggestion: Fix | null;
  related: (Place & { text: string })[];
}

export interface Verdict {
  ok: boolean;
  /** The text after its repairs. */
  text: string;
  findings: Finding[];
  /** What to tell the model. It is empty if there is nothing to say. */
  feedback: string;
  /** How many stops the trip visits, and how many of them had their hours and their positions checked. */
  checked: { stops: number; hours: number; positions: number };
  /** What the trip gives too little to check. */
  not_checked: string[];
}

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
}

export interface CopyOptions {
  audience?: "internal" | "team" | "exec" | "admin";
  layout?: "days" | "summary" | "bookings";
  traveller?: string;
  trip?: string;
  /** Is told what was left out or had to be chosen. Without it, that goes to `console.warn`. */
  onNotice?: (notice: string) => void;
}

/** WebAssembly would take anything else for a string, and read past its end. */
function string(value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`expected a string, and got ${typeof value}`);
  return value;
}

function copy(call: (options: string) => string, { onNotice = console.warn, ...options }: CopyOptions): string {
  const now = Math.floor(Date.now() / 1000);
  const written: { text: string; notices: string[] } = JSON.parse(call(JSON.stringify({ ...options, now })));
  for (const notice of written.notices) onNotice(notice);
  return written.text;
}

/** Repairs a trip and checks it. Any text gets a verdict. */
export function check(text: string, options: CheckOptions = {}): Verdict {
  return JSON.parse(native.check(string(text), JSON.stringify(options)));
}

/** Writes a trip in another format. Throws if it cannot be read. */
export function convert(text: string, to: Target, options: CopyOptions = {}): string {
  return copy((json) => native.convert(string(text), string(to), json), options);
}

/** The timeline, nights and costs as plain text. */
export function show(text: string, options: CopyOptions = {}): string {
  return copy((json) => native.show(string(text), json), options);
}

/** The format guide for a model. */
export function prompt(notation: "kdl" | "dense" | "json" = "kdl", options: { bookings?: boolean } = {}): string {
  return native.prompt(JSON.stringify({ ...options, notation }));
}

/** The JSON Schema, or that for a vendor's structured output. */
export function schema(vendor?: "openai" | "anthropic" | "gemini"): Record<string, unknown> {
  return JSON.parse(native.schema(JSON.stringify({ vendor })));
}

/** The text of a file, as editors and mail programs save it. Throws if its encoding is unknown. */
export function decode(bytes: Uint8Array): string {
  return native.decode(bytes);
}
