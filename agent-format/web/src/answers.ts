// What passes between the page and its worker.
import type { ArrangeOptions } from "oitin";
import type { Inspected, Pasted, Question, Replied, Report, Review } from "./generated.js";

/** The answer to each question. */
export interface Answers extends Record<Question["ask"], unknown> {
  review: Review;
  inspect: Inspected;
  open: Report;
  repair: Report;
  arrange: Report;
  merge: Report;
  reply: Replied;
  paste: Pasted;
}

export type Options = Omit<ArrangeOptions, "now"> & { audience?: "team"; now?: number; local_time?: string };

/** What a question holds besides its name. */
export type More<K> = Omit<Extract<Question, { ask: K }>, "ask">;

export type Call =
  | { name: "answer"; text: string; question: object; options: Options }
  | { name: "save"; text: string; to: string; options: Options }
  | { name: "decode"; bytes: Uint8Array; options: Options };

export type Message =
  | { kind: "value"; id: number; value: unknown }
  | { kind: "refused" | "crashed"; id: number; reason: string }
  | { kind: "loading"; what: string; share: number }
  | { kind: "failed"; what: string };
