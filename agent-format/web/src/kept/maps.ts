// The maps and timetables that this browser keeps, and the making of one from an extract or a feed.
import { type Signal, signal } from "@preact/signals";
import { proxy } from "comlink";
import { del, entries, set } from "idb-keyval";
import { today } from "../clock.js";
import { connect } from "../library.js";
import type { KeptMap, Made } from "../protocol.js";
import { MAPS } from "./stores.js";

/** Making an index takes about five times the extract's size in memory, and a browser gives 2 GB or so. */
export const LARGEST_BYTES = 300e6;
export const TOO_LARGE = "This is over 300 MB, which is too much for a browser. Take a smaller region.";

const list = (): Promise<[string, KeptMap][]> => entries<string, KeptMap>(MAPS).catch(() => []);

export const keptMaps: Signal<[key: string, map: KeptMap][]> = signal(await list());

export async function forgetMap(key: string): Promise<void> {
  await del(key, MAPS);
  keptMaps.value = await list();
}

/** It has a worker of its own, so that it can be stopped, and its memory is given back. */
export async function keepMap(
  file: Blob,
  name: string,
  source: string,
  progress: (share: number) => void,
  signal: AbortSignal,
): Promise<Made> {
  if (file.size > LARGEST_BYTES) throw new Error(TOO_LARGE);
  const { remote, gone, end } = connect();
  signal.addEventListener("abort", end);
  const label = { name, source, date: today() };
  const failed = (error: Error): never => {
    throw error.name === "Error" ? error : new Error("The browser ran out of memory. Take a smaller region.");
  };
  const made = await Promise.race([remote.makeMap(file, label, proxy(progress)).catch(failed), gone]).finally(end);
  if (!made) throw new Error("The planner could not be loaded. Try again when you are online.");
  const older = keptMaps.value.filter(([, it]) => it.about.source === made.about.source);
  await set(`${Date.now()}-${Math.random()}`, { about: made.about, bytes: made.bytes }, MAPS).catch(() => {
    throw new Error("This browser would not keep the map. It may be full, or in a private window.");
  });
  await Promise.all(older.map(([key]) => del(key, MAPS)));
  keptMaps.value = await list();
  return made;
}
