// The draft, and what the traveller can do with it. Every finding and every change comes from the library.
import example from "../../../examples/porto-weekend.oitinerary.kdl";
import type { Answers, Options } from "./answers.js";
import { ask } from "./checker.js";
import { choose, element, say } from "./dom.js";
import { type Draft, newKey, restore } from "./drafts.js";
import { columns, request } from "./form.js";
import type { Report } from "./generated.js";
import { History } from "./history.js";

export const history: History = new History((await restore()) ?? { key: newKey(), text: example, form: {} });

export function hasOwnTrip(): boolean {
  return history.draft.text !== example && history.draft.text.trim() !== "";
}

export function options(): Options {
  const { since, form } = history.draft;
  // The example is no answer to the form, and its dates will pass one day. Swedish writes a date as the format does.
  return hasOwnTrip() ? { since, request: request(form), today: new Date().toLocaleDateString("sv") } : {};
}

/** Makes a change and shows its report, unless the draft has moved on while it was worked out. */
async function apply(work: Promise<Report>, more: Partial<Draft> = {}, isOneStep: boolean = false): Promise<void> {
  const before = history.draft.text;
  const { text, ...report } = await work;
  if (history.draft.text !== before) return say("The trip changed meanwhile, so that was not applied.");
  history[isOneStep ? "amend" : "commit"]({ text, report, ...more });
  element("report").focus();
}

export function repair(): Promise<void> {
  return apply(ask("repair", history.draft.text, options()));
}

export function arrange(wishes: Options): Promise<void> {
  return apply(ask("arrange", history.draft.text, { ...options(), ...wishes }), { wishes });
}

/** Lets the traveller choose among the ways to mend the trip. */
export async function chooseAMending(): Promise<void> {
  const { choices } = await ask("arrange", history.draft.text, { ...options(), choices: true });
  const numbered = choices.map((label, index): [string, number] => [label, index + 1]);
  const number = choices.length > 1 ? await choose("How should it be mended?", numbered, "You can undo it.") : 1;
  if (number) await apply(ask("arrange", history.draft.text, { ...options(), choose: number }), { wishes: {} });
}

/** While a fact is bent, the version that had it right stays the one to compare with. */
async function baseline(): Promise<string | undefined> {
  const { text, since, isClosed } = history.draft;
  if (isClosed) return undefined;
  const review = await ask("review", text, options()).catch(() => undefined);
  return review?.page && !review.is_bent ? text : since;
}

/** A reply takes the place of the draft, with what the chat was not sent. If it would lose something, the traveller decides. */
async function takeReply(source: string, reading: Options): Promise<void> {
  const { text, isClosed = false } = history.draft;
  const since = await baseline();
  const answer = (keeps: boolean): Promise<Answers["reply"]> =>
    ask("reply", text, { ...reading, since }, { source, is_a_new_trip: isClosed, keeps });
  const reply = await answer(false);
  let keeps: boolean | undefined = false;
  if (reply.loses.length) {
    keeps = await choose(
      "This plan lacks what you have added",
      [
        ["Add that to the new plan", true],
        ["Take the plan without it", false],
      ],
      `${reply.loses.join("; ")}. The trip as it is now stays under Other drafts.`,
    );
  }
  if (keeps === undefined || history.draft.text !== text) return;
  const key = reply.is_another_trip || reply.loses.length ? newKey() : history.draft.key;
  await apply(keeps ? answer(true) : Promise.resolve(reply), { key, since, isClosed: false });
}

/** Takes a pasted reply, or the text of the file `name`. `insert` puts it at the cursor, if it was pasted there. */
export async function receive(source: string, name?: string, insert?: () => void): Promise<void> {
  const hadATrip = hasOwnTrip();
  const fresh = { since: undefined, isClosed: false, report: undefined };
  // There is nothing to lose, so the reply need not wait for the checker to load.
  const isShown = !hadATrip && !name;
  if (isShown) history.commit({ text: source, ...fresh });

  const reading: Options = { start: history.draft.form.start || undefined, columns: columns() };
  const { is_native, is_a_plan, trips } = await ask("inspect", source, reading);
  if (trips.length) {
    reading.trip = await choose(
      "Which trip?",
      trips.map((it) => [it.label, it.key]),
    );
    if (!reading.trip) return;
  }
  if (hadATrip && is_native && is_a_plan && !name) return takeReply(source, reading);
  if (hadATrip) {
    const choices: [string, string][] = [
      ["Merge it into my trip", "merge"],
      ["Replace my trip", "replace"],
    ];
    if (insert) choices.push(["Put it where the cursor is", "insert"]);
    const chosen = await choose(`What should happen with ${name ?? "this"}?`, choices, "You can undo it.");
    if (chosen === "insert") return insert?.();
    if (chosen === "merge") return apply(ask("merge", history.draft.text, reading, { source }));
    if (chosen === undefined) return;
    if (is_native && !name) return takeReply(source, reading);
  }
  const key = hadATrip ? newKey() : history.draft.key;
  await apply(
    ask("open", source, { ...reading, since: undefined }),
    { key, since: undefined, isClosed: false },
    isShown,
  );
}
