// The page's end of the worker. A call waits through a failed load, and is carried out after a retry.
import { type Signal, signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import type { FeatureCollection } from "geojson";
import type { Areas, Inspected, Offer, Question, Replied, Report, Review, Spot } from "./generated.js";
import type { Host, Library, Options, Saved } from "./protocol.js";

/** The answer to each question. */
interface Answers extends Record<Question["ask"], unknown> {
  do: Report;
  offer: Offer;
  open: Report;
  feedback: string | null;
  reply: Replied;
  paste: boolean;
  areas: Areas;
  find: Spot[];
  ways: FeatureCollection;
  scenery: FeatureCollection;
}

export const loading: Signal<{ what: string; share: number } | undefined> = signal();
export const failure: Signal<{ what: string; retry: () => void } | undefined> = signal();

const host: Host = {
  loading(what, share) {
    loading.value = share < 1 ? { what, share } : undefined;
  },
  failed(what) {
    loading.value = undefined;
    return new Promise((resolve) => {
      const earlier = failure.value?.retry;
      const retry = (): void => {
        failure.value = undefined;
        earlier?.();
        resolve();
      };
      failure.value = { what, retry };
    });
  },
};

export interface Connection {
  remote: Remote<Library>;
  /** Settles when the worker is gone, and its calls will get no answer. */
  gone: Promise<void>;
  end: () => void;
}

export function connect(): Connection {
  const worker = new Worker(WORKERS.library, { type: "module" });
  const remote = wrap<Library>(worker);
  let end = (): void => {};
  const gone = new Promise<void>((resolve) => {
    end = resolve;
  }).then(() => worker.terminate());
  worker.onerror = () => host.failed("the checker").then(end);
  remote.connect(proxy(host));
  return { remote, gone, end };
}

let connection = connect();

async function use<T>(call: (remote: Remote<Library>) => Promise<T>): Promise<T> {
  const own = connection;
  const again = (): Promise<T> => {
    if (connection === own) connection = connect();
    return use(call);
  };
  try {
    const answer = await Promise.race([call(own.remote).then((value) => ({ value })), own.gone]);
    return answer ? answer.value : again();
  } catch (error) {
    // The library refuses with a plain Error. After any other, its memory is not to be trusted.
    if ((error as Error).name === "Error") throw error;
    own.end();
    throw new Error("The planner broke down on this, which is a bug in oitin. Your trip is as it was.");
  }
}

export function review(text: string, options: Options): Promise<Review> {
  return use((it) => it.call("review", text, "", options, [])) as Promise<Review>;
}

export function inspect(text: string, options: Options): Promise<Inspected> {
  return use((it) => it.call("inspect", text, "", options, [])) as Promise<Inspected>;
}

export function ask<Q extends Question>(
  question: Q,
  text: string,
  options: Options = {},
  maps: string[] = [],
): Promise<Answers[Q["ask"]]> {
  return use((it) => it.call("answer", text, JSON.stringify(question), options, maps)) as Promise<Answers[Q["ask"]]>;
}

export function toFile(text: string, to: string, options: Options, maps: string[]): Promise<Saved> {
  return use((it) => it.save(text, to, options, maps));
}

export function decode(file: File): Promise<string> {
  return use((it) => it.decode(file));
}
