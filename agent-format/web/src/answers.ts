// What the page asks the library, and its answers, as embed/planner gives them.
import type { ArrangeOptions, Finding } from "oitin";

export interface Stop {
  id: string;
  name: string;
  time: string | null;
}

export interface Day {
  date: string;
  label: string;
  stops: Stop[];
}

export interface Outline {
  total: string;
  days: Day[];
  on_no_day: Stop[];
}

export interface Review {
  tone: "none" | "fails" | "partly" | "passes";
  headline: string;
  checked: string | null;
  gaps: string[];
  findings: Finding[];
  feedback: string | null;
  is_bent: boolean;
  can_repair: boolean;
  can_arrange: boolean;
  outline: Outline | null;
  page: string | null;
}

export interface Report {
  summary: string;
  lines: string[];
  notices: string[];
  can_drop?: boolean;
}

export type Change = Report & { text: string };

export interface Answers {
  review: Review;
  inspect: { is_native: boolean; is_a_plan: boolean; trips: { key: string; label: string }[] };
  open: Change;
  repair: Change;
  arrange: Change;
  merge: Change;
  reply: Change & { loses: string[]; is_another_trip: boolean };
  paste: { is_a_piece: boolean };
}

export type Options = ArrangeOptions & { audience?: "team"; now?: number };

/** What a question holds besides the draft. */
export interface More {
  source?: string;
  spliced?: string;
  is_a_new_trip?: boolean;
  keeps?: boolean;
}

export type Call =
  | { name: "answer"; question: { ask: keyof Answers; text: string } & More; options: Options }
  | { name: "save"; text: string; to: string; options: Options }
  | { name: "decode"; bytes: Uint8Array };

export type Message =
  | { kind: "value"; id: number; value: unknown }
  | { kind: "refused" | "crashed"; id: number; reason: string }
  | { kind: "loading"; what: string; share: number }
  | { kind: "failed"; what: string };
