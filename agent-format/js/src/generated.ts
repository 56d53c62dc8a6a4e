// Generated from the Rust types, by `UPDATE_SPEC=1 cargo test`.

export type Place = { line: number, column: number, end_line: number, end_column: number, };

export type PlacedText = { text: string, line: number, column: number, end_line: number, end_column: number, };

export type Edits = { title: string, edits: Array<PlacedText>, };

/**
 * A finding as plain data, with lines and columns.
 */
export type Finding = {
/**
 * The name of its rule.
 */
rule: string,
/**
 * The name of that rule's group.
 */
group: string,
/**
 * `error`, `warning` or `advice`.
 */
severity: "error" | "warning" | "advice",
/**
 * What is wrong.
 */
message: string,
/**
 * What to do about it.
 */
help: string | null,
/**
 * In a JSON text, its place as a JSON Pointer.
 */
pointer?: string, fix: Edits | null, suggestion: Edits | null, related: Array<PlacedText>, line: number, column: number, end_line: number, end_column: number, };

/**
 * The result of a check.
 */
export type Verdict = {
/**
 * Whether the trip passes.
 */
ok: boolean,
/**
 * The text after its repairs.
 */
text: string,
/**
 * What remains, each as in the JSON report.
 */
findings: Array<Finding>,
/**
 * What to tell the model. It is empty if there is nothing to say.
 */
feedback: string,
/**
 * How many stops had their hours and their positions checked.
 */
checked: { stops: number; hours: number; positions: number },
/**
 * What the trip gives too little to check.
 */
not_checked: Array<string>,
/**
 * What was left out or had to be chosen. Tell the user.
 */
notices: Array<string>, };

/**
 * How a change ended.
 */
export type Ending = "unchanged" | "repaired" | "edited" | "arranged" | "offered" | "merged" | "shifted" | "located" | "doubtful" | "impossible" | "gave-up";

/**
 * One part of a change.
 */
export type Step = {
/**
 * A word, such as `moved`, `cancelled` or `rebook`.
 */
kind: string,
/**
 * The id of its stop or route, if it is about one.
 */
ref?: string,
/**
 * What was done, and why.
 */
message: string, };

/**
 * One way to mend a trip.
 */
export type Choice = {
/**
 * What it does, in a line.
 */
summary: string,
/**
 * Where it is better than another choice.
 */
gains: Array<string>,
/**
 * Where it is worse than one.
 */
costs: Array<string>,
/**
 * All that it would change.
 */
changes: Array<Step>, };

/**
 * A trip after a change.
 */
export type Edited = {
/**
 * How it ended.
 */
result: Ending,
/**
 * The same, in a line.
 */
summary: string,
/**
 * What was done and why, or what stands in the way.
 */
changes: Array<Step>,
/**
 * The plans to choose from, if `choices` asked for them.
 */
choices: Array<Choice>,
/**
 * Whether a trip that is impossible could be arranged with `drop`.
 */
can_drop: boolean,
/**
 * Whether the trip passes.
 */
ok: boolean,
/**
 * The text after its repairs.
 */
text: string,
/**
 * What remains, each as in the JSON report.
 */
findings: Array<Finding>,
/**
 * What to tell the model. It is empty if there is nothing to say.
 */
feedback: string,
/**
 * How many stops had their hours and their positions checked.
 */
checked: { stops: number; hours: number; positions: number },
/**
 * What the trip gives too little to check.
 */
not_checked: Array<string>,
/**
 * What was left out or had to be chosen. Tell the user.
 */
notices: Array<string>, };

/**
 * A text that was made from a trip.
 */
export type Written = {
/**
 * The text.
 */
text: string,
/**
 * What was left out or had to be chosen. Tell the user.
 */
notices: Array<string>, };

/**
 * A place that was found.
 */
export type Hit = {
/**
 * The `cat` of a stop there.
 */
cat: string | null,
/**
 * Its opening hours.
 */
hours: string | null,
/**
 * The straight line from the point that was given.
 */
km: number | null,
/**
 * Its id, as a stop's `place_id` would give it.
 */
place_id: string,
/**
 * Its name on the map.
 */
name: string,
/**
 * What it is, such as "museum".
 */
kind: string | null,
/**
 * Its address.
 */
addr: string | null,
/**
 * Degrees north.
 */
lat: number,
/**
 * Degrees east.
 */
lng: number,
/**
 * Whether the map says that it has closed for good.
 */
closed_for_good: boolean, };

/**
 * The answer to a [`Query`]. As text it is a list for a person.
 */
export type Found = {
/**
 * The nearest first.
 */
places: Array<Hit>,
/**
 * How many nearer places were left out because the map does not say whether they are open then.
 */
without_hours: number, };
