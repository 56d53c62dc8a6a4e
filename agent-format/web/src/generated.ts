// Generated from the Rust types, by `UPDATE_SPEC=1 cargo test`.
import type { Finding } from "oitin";

/**
 * One stop.
 */
export type StopView = {
/**
 * Its id.
 */
id: string,
/**
 * Its name.
 */
name: string,
/**
 * Its stated start.
 */
time: string | null,
/**
 * Whether it is a bed or a station, which belongs to its day.
 */
is_a_base: boolean, };

/**
 * One journey.
 */
export type LegView = {
/**
 * Its id.
 */
id: string,
/**
 * Its mode and its ends, in words.
 */
name: string,
/**
 * The id of the stop where it starts.
 */
from: string,
/**
 * That of the stop where it ends.
 */
to: string,
/**
 * Its stated start.
 */
time: string | null, };

/**
 * One day.
 */
export type DayView = {
/**
 * As `2027-09-14`.
 */
date: string,
/**
 * As `Tue 14 Sep`.
 */
label: string,
/**
 * Its stops, in order.
 */
stops: Array<StopView>,
/**
 * Its journeys, in order.
 */
legs: Array<LegView>, };

/**
 * A trip with its findings.
 */
export type View = {
/**
 * Whether it passes.
 */
ok: boolean,
/**
 * What the rules found.
 */
findings: Array<Finding>,
/**
 * How many stops had their hours and their positions checked.
 */
checked: { stops: number; hours: number; positions: number },
/**
 * What it gives too little to check.
 */
not_checked: Array<string>,
/**
 * Its days. A text that cannot be read has none.
 */
days: Array<DayView>,
/**
 * The stops that are on no day.
 */
ideas: Array<StopView>,
/**
 * What it costs, in sentences.
 */
totals: Array<string>, };

/**
 * Something to ask about a text.
 */
export type Question = { "ask": "review" } | { "ask": "inspect" } | { "ask": "open" } | { "ask": "repair" } | { "ask": "arrange" } | { "ask": "merge", source: string, } | { "ask": "reply", source: string, is_a_new_trip: boolean, keeps: boolean, } | { "ask": "paste", source: string, spliced: string, };

export type Tone = "none" | "fails" | "partly" | "passes";

/**
 * All that the page shows of a draft.
 */
export type Review = { tone: Tone, headline: string, checked: string | null, view: View, feedback: string | null, is_bent: boolean, can_repair: boolean, can_arrange: boolean,
/**
 * The trip's own page, if it can be read.
 */
page: string | null, };

export type TripChoice = { key: string, label: string, };

/**
 * What must be asked before a text is taken: which of its trips, and whether to merge it.
 */
export type Inspected = { is_native: boolean, is_a_plan: boolean, trips: Array<TripChoice>, };

/**
 * A new draft, and what was done to get it.
 */
export type Report = { text: string, summary: string, lines: Array<string>, notices: Array<string>, can_drop: boolean,
/**
 * Each plan to choose from, in a line.
 */
choices: Array<string>, };

export type Replied = { loses: Array<string>, is_another_trip: boolean, text: string, summary: string, lines: Array<string>, notices: Array<string>, can_drop: boolean,
/**
 * Each plan to choose from, in a line.
 */
choices: Array<string>, };

export type Pasted = { is_a_piece: boolean, };
