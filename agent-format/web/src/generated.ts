// Generated from the Rust types, by `UPDATE_SPEC=1 cargo test`.
import type { Choice, Finding } from "oitin";

/**
 * What a card stands for.
 */
export type CardKind = "stop" | "way" | "choice" | "note";

/**
 * What can be changed on a card. An empty text is no value, and `None` is a field that this card does not have.
 */
export type Form = {
/**
 * A stop's name.
 */
name: string | null,
/**
 * Its stated start, as `09:30`.
 */
start: string | null,
/**
 * Its stated end, if it has one.
 */
end: string | null,
/**
 * The time to allow.
 */
minutes: string | null,
/**
 * A stop's opening hours.
 */
hours: string | null,
/**
 * Its price.
 */
price: string,
/**
 * The currency of that.
 */
currency: string,
/**
 * Its note.
 */
note: string,
/**
 * The note that no shared copy has.
 */
private_note: string,
/**
 * Its status, such as `confirmed`.
 */
status: string,
/**
 * The reference of its one booking.
 */
reference: string | null,
/**
 * Whether it is `fixed`.
 */
is_fixed: boolean,
/**
 * Whether shared copies leave it out.
 */
is_private: boolean, };

/**
 * One item of a day, or one idea.
 */
export type Card = {
/**
 * Tells it from every other card: its date and its place in that day, or else its id.
 */
key: string,
/**
 * What it stands for.
 */
kind: CardKind,
/**
 * The id of its stop or its route.
 */
id: string | null,
/**
 * Its name.
 */
title: string,
/**
 * A stop's category, or a route's mode.
 */
symbol: string | null,
/**
 * When it starts. A time with `~` is the earliest that the plan allows.
 */
start: string | null,
/**
 * When it ends.
 */
end: string | null,
/**
 * A visit's number within its day.
 */
number: number | null,
/**
 * Longitude, then latitude.
 */
position: [number, number] | null,
/**
 * Its length, its distance, its hours on that day and its price.
 */
facts: Array<string>,
/**
 * The vehicles to take, why to go, and its note.
 */
lines: Array<string>,
/**
 * Whether it is booked, and under what reference.
 */
booking: string | null,
/**
 * Whether arranging leaves its day and its times alone.
 */
is_locked: boolean,
/**
 * Whether shared copies leave it out.
 */
is_private: boolean,
/**
 * Whether it is cancelled or skipped.
 */
is_called_off: boolean,
/**
 * Whether it can be put elsewhere.
 */
can_move: boolean,
/**
 * Whether it can be taken off its day, or replaced.
 */
can_drop: boolean,
/**
 * Whether it can be deleted.
 */
can_remove: boolean,
/**
 * The id to put a stop after, so that it follows this card.
 */
after: string | null,
/**
 * The names of the alternatives that can take its place.
 */
alternatives: Array<string>,
/**
 * The options of a choice.
 */
options: Array<Card>,
/**
 * What can be changed on it.
 */
form: Form | null, };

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
 * Its own note.
 */
note: string | null,
/**
 * One for each of its items, in order.
 */
cards: Array<Card>,
/**
 * Where the night is spent, if at a stop.
 */
night: string | null,
/**
 * Its cost.
 */
cost: string | null,
/**
 * Whether rain would spoil something that can be moved.
 */
is_outdoors: boolean, };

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
 * Its name. A text that cannot be read has none, and no days.
 */
title: string | null,
/**
 * Its days.
 */
days: Array<DayView>,
/**
 * The stops that are on no day.
 */
ideas: Array<Card>,
/**
 * What it costs, in sentences.
 */
totals: Array<string>, };

export type Tone = "none" | "fails" | "partly" | "passes";

/**
 * A part of the page in which a problem can be put right.
 */
export type Screen = "request" | "facts" | "rates" | "text";

/**
 * A finding in plain words.
 */
export type Problem = { severity: "error" | "warning" | "advice", message: string, help: string | null,
/**
 * The key of its card, or else the date of its day. With neither it is about the whole trip.
 */
on: string | null, screen: Screen | null,
/**
 * Whether going somewhere else would end it.
 */
is_of_the_place: boolean,
/**
 * If there is a likely reading that would end it, where its finding starts.
 */
guess: number | null, };

/**
 * All that the page shows of a draft.
 */
export type Review = { tone: Tone, headline: string, checked: string | null, view: View, problems: Array<Problem>,
/**
 * What could not be checked.
 */
gaps: Array<string>, is_bent: boolean,
/**
 * Whether it is worth asking what mending would achieve.
 */
may_be_mended: boolean,
/**
 * Whether there is anything to tell the chat.
 */
has_feedback: boolean,
/**
 * Each currency that has no rate, with the one to give it in.
 */
rates: Array<[string, string]>,
/**
 * While the trip is under way, the key of the card that comes next.
 */
next: string | null, };

/**
 * A stop that the map leaves in doubt.
 */
export type Doubt = { id: string, message: string,
/**
 * What it could be: each place's id on the map, and its description.
 */
places: Array<[string, string]>, };

/**
 * A new draft, and what was done to get it.
 */
export type Report = { text: string, summary: string, lines: Array<string>,
/**
 * What follows from the lines, such as the ways between the stops.
 */
details: Array<string>, notices: Array<string>,
/**
 * The ids of the stops that changed.
 */
touched: Array<string>, choices: Array<Choice>, doubts: Array<Doubt>,
/**
 * Whether the days cannot hold it, so that nothing changed.
 */
is_refused: boolean,
/**
 * Whether it could be done with the option `drop`.
 */
can_drop: boolean,
/**
 * The same for `as_is`.
 */
can_force: boolean,
/**
 * Whether the option `refresh` would take a fact from the map in place of the trip's.
 */
can_refresh: boolean, };

export type Sort = "plan" | "source" | "lines";

/**
 * What must be known of a text before it is taken.
 */
export type Inspected = { sort: Sort,
/**
 * The draft that it makes, if it is in our own notation.
 */
opened: Report | null,
/**
 * Where one of several trips must be chosen: how to ask for each, and how to describe it.
 */
trips: Array<[string, string]>,
/**
 * For a sheet, each column's letter, its heading and the field that it is read as.
 */
columns: Array<[string, string, string]>,
/**
 * What a column can be.
 */
fields: Array<string>,
/**
 * Why another format cannot be read with these options.
 */
fault: string | null, };

/**
 * A reply, as the draft that it would make.
 */
export type Replied = { report: Report,
/**
 * The bookings and private items of the draft that it lacks.
 */
loses: Array<string>,
/**
 * Whether it is no version of the draft, which must then be kept beside it.
 */
is_another_trip: boolean, };

/**
 * A part of the world to fetch a map of.
 */
export type Area = { name: string,
/**
 * South, west, north and east.
 */
edges: [number, number, number, number], };

/**
 * Where a trip goes.
 */
export type Areas = {
/**
 * Those that no map covers.
 */
lacking: Array<Area>,
/**
 * Whether a map covers any of it.
 */
is_covered: boolean, };

/**
 * A place that a search has found.
 */
export type Spot = { name: string, kind: string | null, cat: string | null, addr: string | null, hours: string | null, place_id: string,
/**
 * Longitude, then latitude.
 */
position: [number, number], km: number | null, is_in_the_trip: boolean, };

/**
 * A change to a draft. The call's options say the rest.
 */
export type Action = { "do": "put", id: string, date: string | null, after: string | null, } | { "do": "drop", id: string, } | { "do": "remove", id: string, } | { "do": "replace", id: string, name: string, } | { "do": "set", id: string, is_a_way: boolean, was: Form, form: Form, } | { "do": "add", spot: Spot, } | { "do": "names", names: string, } | { "do": "pin", id: string, place_id: string, } | { "do": "extend" } | { "do": "rate", currency: string, value: string, } | { "do": "merge", source: string, } | { "do": "guess", at: number, } | { "do": "arrange" } | { "do": "shift" } | { "do": "locate" } | { "do": "plan", names: string, };

/**
 * What mending would achieve.
 */
export type Offer = {
/**
 * The numbers of the problems that it would end, counting from 0.
 */
mends: Array<number>,
/**
 * Whether it would have to leave stops out.
 */
drops: boolean,
/**
 * What stands in the way, if the days cannot be mended as they are.
 */
obstacle: string | null, };

/**
 * Something to ask about a text.
 */
export type Question = { "ask": "do", action: Action, } | { "ask": "offer" } | { "ask": "open" } | { "ask": "feedback" } | { "ask": "reply", source: string, keeps: boolean, } | { "ask": "paste", source: string, spliced: string, } | { "ask": "areas" } | { "ask": "find", words: string, date: string | null, } | { "ask": "ways", date: string, } | { "ask": "scenery", corners: [[number, number], [number, number]], metres_a_dot: number, };
