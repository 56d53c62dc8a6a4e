// Changing the draft. Every change, and every word about it, comes from the library.
import { copy } from "./files.js";
import type { Action, Report } from "./generated.js";
import { amend, commit, draft } from "./kept/history.js";
import { ask } from "./library.js";
import type { Options } from "./protocol.js";
import { busy, maps, options, review } from "./trip.js";
import { say } from "./ui/dialogs.js";

let last: Promise<unknown> = Promise.resolve();

/** One piece of work after another, so that none starts from a draft that is about to change. */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  busy.value += 1;
  const result = last.then(work).finally(() => {
    busy.value -= 1;
  });
  last = result.catch(() => {});
  return result;
}

/** What a change would do. */
export function tryOut(action: Action, wishes: Options = {}): Promise<Report> {
  return ask({ ask: "do", action }, draft.value.text, { ...options(), since: undefined, ...wishes }, maps.value);
}

/** Makes a change, and shows its report. One undo takes it all back. */
export function act(action: Action, wishes: Options = {}): Promise<Report> {
  return inTurn(async () => {
    const before = draft.value;
    const result = await tryOut(action, wishes);
    if (draft.value.text !== before.text) throw new Error("The trip changed meanwhile, so that was not done.");
    const { text, ...report } = result;
    const hasASequel = report.can_drop || report.can_force || report.can_refresh;
    const told = { report, action: hasASequel ? action : undefined, wishes };
    // The traveller may change any fact. One that a reply has bent stays in view until it is accepted.
    if (text === before.text) amend(told);
    else commit({ text, since: review.value?.is_bent ? before.since : undefined, ...told });
    return result;
  });
}

/** The last change again, with more leeway. */
export function actAgain(leeway: Options): Promise<Report> {
  return act(draft.value.action ?? { do: "arrange" }, { ...draft.value.wishes, ...leeway });
}

export async function copyFeedback(): Promise<void> {
  await copy(ask({ ask: "feedback" }, draft.value.text, options()).then((it) => it ?? ""));
  say("Copied the feedback, without your references and private notes. Paste it into your chat app.");
}

export async function copyBookingPrompt(): Promise<void> {
  await copy(PROMPTS.booking);
  say("Copied the prompt. Give it to your chat app with the PDF, the email or the plan, and paste its reply here.");
}
