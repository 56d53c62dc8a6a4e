// Runs the library off the main thread. It loads the checker at once, and each other part when a call wants it.
import { expose } from "comlink";
import { get } from "idb-keyval";
import { partsWithin } from "../../js/dist/__wasm_split.js";
import { inMemory, useStore as lend, withMaps } from "../../js/dist/maps.js";
import * as native from "../../js/dist/native.js";
import { start } from "../../js/dist/start.js";
import { MAPS } from "../src/kept/stores.js";
import { EXAMPLE_MAP, type Host, type KeptMap, type Library, type Options } from "../src/protocol.js";

declare const PARTS: Record<string, { url: string; size: number }>;

const NAMES: Record<string, string> = {
  checker: "the checker",
  shapes: "the map of time zones",
  towns: "the names of towns",
  importers: "the readers and writers of files",
  example: "the example's map",
};
/** A line on which nothing comes for this long has failed. */
const PATIENCE_MS = 30_000;

let host: Host;

/** The parts are gzipped by the build, as many hosts compress only text. It tries for as long as the traveller does. */
async function load(name: string): Promise<ArrayBuffer> {
  const [{ url, size }, what, stop] = [PARTS[name], NAMES[name] ?? "the planner", new AbortController()];
  let [loaded, timer] = [0, 0];
  const tell = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(), PATIENCE_MS);
    host.loading(what, loaded / size);
  };
  const counter = new TransformStream({
    transform(chunk, next) {
      loaded += chunk.length;
      tell();
      next.enqueue(chunk);
    },
  });
  try {
    tell();
    const { body } = await fetch(url, { signal: stop.signal });
    return await new Response(body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  } catch {
    await host.failed(what);
    return load(name);
  } finally {
    clearTimeout(timer);
  }
}

const started = new Map<string, Promise<unknown>>();

function once<T>(key: string, work: () => Promise<T>): Promise<T> {
  if (!started.has(key)) started.set(key, work());
  return started.get(key) as Promise<T>;
}

const checker = (): Promise<WebAssembly.Imports> => once("checker", () => load("checker").then(start));

async function link(name: string): Promise<void> {
  const imports = await checker();
  const common = once("common", async () => {
    const chunks = partsWithin(await WebAssembly.compile(await load("common")));
    for (const chunk of chunks) await WebAssembly.instantiate(chunk, imports);
  });
  const [bytes] = await Promise.all([load(name), common]);
  await WebAssembly.instantiate(bytes, imports);
  native.supply(name);
}

async function bytesOf(key: string): Promise<Uint8Array | undefined> {
  const bytes = key === EXAMPLE_MAP ? await load(key) : await (await get<KeptMap>(key, MAPS))?.bytes.arrayBuffer();
  return bytes && new Uint8Array(bytes);
}

async function run<T>(options: Options, keys: string[], work: (options: string) => T): Promise<T> {
  await checker();
  const maps = await Promise.all(keys.map((key) => once(`map ${key}`, () => bytesOf(key))));
  lend(() => maps.filter((it) => it !== undefined).map(inMemory));
  try {
    return withMaps({}, () => work(JSON.stringify({ ...options, for_a_traveller: true })));
  } catch (error) {
    if (!(error instanceof native.Wanted)) throw error;
    await once(error.part, () => link(error.part));
    return run(options, keys, work);
  }
}

const library: Library = {
  connect(given) {
    host = given;
    checker();
  },
  call: (name, text, other, options, maps) =>
    run(options, maps, (json) => JSON.parse(native.call(name, text, other, json))),
  save: (text, to, options, maps) =>
    run(options, maps, (json) => {
      const saved = native.to_bytes(text, to, json);
      const file = { bytes: saved.bytes as Uint8Array<ArrayBuffer>, notices: saved.notices };
      saved.free();
      return file;
    }),
  async decode(file) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return run({}, [], (json) => native.decode(bytes, json));
  },
  async makeMap(file, label, progress) {
    const source = new Uint8Array(await file.arrayBuffer());
    const tell = (share: number): void => progress(share);
    const { bytes, about, skipped } = await run({}, [], (json) =>
      native.make_map(source, JSON.stringify(label), tell, json),
    );
    return { bytes: new Blob([bytes as Uint8Array<ArrayBuffer>]), about: JSON.parse(about), skipped };
  },
};
expose(library);
