// What passes between the page and its worker.
import type { ArrangeOptions } from "oitin";

export type Options = Omit<ArrangeOptions, "now" | "maps"> & {
  audience?: "team";
  /** Seconds since 1970. */
  now?: number;
  local_time?: string;
  as_is?: boolean;
  refresh?: boolean;
  days?: number;
  stay?: string;
  town?: string;
};

/** The name of the example's map. It comes with the page, and is too old for any real trip. */
export const EXAMPLE_MAP = "example";

/** What a map says of itself. */
export interface About {
  name: string;
  source: string;
  date: string;
  licence: string;
  /** Its publisher, and its first and last dates. */
  timetable?: [string, string, string];
}

export interface KeptMap {
  about: About;
  bytes: Blob;
}

/** How the worker tells of its loading. */
export interface Host {
  loading(what: string, share: number): void;
  /** Settles when the traveller wants another try. */
  failed(what: string): Promise<void>;
}

/** `maps` are the keys of the kept maps to use. */
export interface Library {
  connect(host: Host): void;
  call(name: string, text: string, other: string, options: Options, maps: string[]): Promise<unknown>;
  save(text: string, to: string, options: Options, maps: string[]): Promise<Saved>;
  decode(file: Blob): Promise<string>;
  makeMap(file: Blob, label: Omit<About, "licence">, progress: (share: number) => void): Promise<Made>;
}

export type Made = KeptMap & { skipped: string[] };

export interface Saved {
  bytes: Uint8Array<ArrayBuffer>;
  notices: string[];
}
