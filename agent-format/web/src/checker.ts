// The page's end of the worker. A call waits through a failed load, and is carried out after a retry.
import type { Answers, Call, Message, More, Options } from "./answers.js";
import { element } from "./dom.js";

interface Waiting {
  call: Call;
  resolve: (value: unknown) => void;
  reject: (error: Error) => void;
}

const waiting = new Map<number, Waiting>();
let worker: Worker | undefined;
let lastId = 0;

function showLoading(text: string, share?: number): void {
  element("loading").hidden = text === "";
  // A screen reader would repeat it at each step.
  if (element("loading-text").textContent !== text) element("loading-text").textContent = text;
  Object.assign(element("progress"), { hidden: share === undefined, value: share ?? 0 });
  element("retry").hidden = share !== undefined;
}

function stop(): void {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  worker = undefined;
}

function hear(message: Message): void {
  if (message.kind === "loading") {
    showLoading(message.share < 1 ? `Loading ${message.what}…` : "", message.share);
  } else if (message.kind === "failed") {
    stop();
    showLoading(`Could not load ${message.what}. Are you online?`);
  } else {
    const caller = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.kind === "value") caller?.resolve(message.value);
    else caller?.reject(new Error(message.reason));
    if (message.kind === "crashed") restart();
  }
}

export function restart(): void {
  stop();
  worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = (event) => hear(event.data);
  worker.onerror = () => hear({ kind: "failed", what: "the checker" });
  for (const [id, { call }] of waiting) worker.postMessage({ id, call });
}

function send<T>(call: Call): Promise<T> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { call, resolve: (value) => resolve(value as T), reject });
    if (worker) worker.postMessage({ id: lastId, call });
    else restart();
  });
}

export function ask<K extends keyof Answers>(
  ask: K,
  text: string,
  options: Options,
  more?: More<K>,
): Promise<Answers[K]> {
  return send({ name: "answer", text, question: { ask, ...more }, options });
}

export function toFile(
  text: string,
  to: string,
  options: Options,
): Promise<{ bytes: Uint8Array<ArrayBuffer>; notices: string[] }> {
  return send({ name: "save", text, to, options });
}

export async function decode(file: File): Promise<string> {
  return send({ name: "decode", bytes: new Uint8Array(await file.arrayBuffer()), options: {} });
}
