// Runs the library off the main thread. It loads the checker at once, and each other part when a call wants it.
import * as native from "../../js/dist/native.js";
import { start } from "../../js/dist/start.js";
import type { Call, Message } from "../src/answers.js";

interface Part {
  url: string;
  size: number;
}
declare const PARTS: Record<string, Part>;

const LATER: Record<string, { what: string; supply: () => void; ready?: Promise<void> }> = {
  shapes: { what: "the map of time zones", supply: native.supply_shapes },
  towns: { what: "the names of towns", supply: native.supply_towns },
  planner: { what: "the planner", supply: native.supply_planner },
  importers: { what: "the readers and writers of files", supply: native.supply_importers },
};

const tell: (message: Message) => void = (message) => postMessage(message);

/** The parts are gzipped by the build, as many hosts compress only text. */
async function load({ url, size }: Part, what: string): Promise<ArrayBuffer> {
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      loaded += chunk.length;
      tell({ kind: "loading", what, share: loaded / size });
      next.enqueue(chunk);
    },
  });
  try {
    tell({ kind: "loading", what, share: 0 });
    const { body } = await fetch(url);
    return await new Response(body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  } catch (error) {
    tell({ kind: "failed", what });
    throw error;
  }
}

function run(call: Call): unknown {
  const options = JSON.stringify({ ...call.options, for_a_traveller: true });
  if (call.name === "decode") return native.decode(call.bytes, options);
  if (call.name === "answer") return JSON.parse(native.answer(call.text, JSON.stringify(call.question), options));
  const saved = native.to_bytes(call.text, call.to, options);
  const file = { bytes: saved.bytes, notices: saved.notices };
  saved.free();
  return file;
}

const checker = load(PARTS.checker, "the checker").then(start);

async function carryOut(call: Call): Promise<unknown> {
  const imports = await checker;
  try {
    return run(call);
  } catch (error) {
    if (!(error instanceof native.Wanted)) throw error;
    const name = error.part;
    const part = LATER[name];
    part.ready ??= load(PARTS[name], part.what)
      .then((bytes) => WebAssembly.instantiate(bytes, imports))
      .then(part.supply);
    await part.ready;
    return carryOut(call);
  }
}

addEventListener("message", async ({ data: { id, call } }: MessageEvent<{ id: number; call: Call }>) => {
  try {
    tell({ kind: "value", id, value: await carryOut(call) });
  } catch (error) {
    // The library refuses with a plain Error. After any other, its memory is not to be trusted.
    const { name, message } = error as Error;
    if (name === "Error") tell({ kind: "refused", id, reason: message });
    else tell({ kind: "crashed", id, reason: message });
  }
});
