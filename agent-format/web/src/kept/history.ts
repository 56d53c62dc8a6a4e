// The draft on screen, with the way back and forth through its changes. That outlives the tab.
import { batch, type Signal, signal } from "@preact/signals";
import { get, set } from "idb-keyval";
import { type Draft, type Kept, newKey, restore, save, take } from "./drafts.js";
import { STEPS } from "./stores.js";

const MOST_STEPS = 200;

type Step = Pick<Draft, "text" | "since" | "form">;

interface Steps {
  past: Step[];
  future: Step[];
}

const NONE: Steps = { past: [], future: [] };

async function stepsOf(key: string): Promise<Steps> {
  return (await get<Steps>(key, STEPS).catch(() => NONE)) ?? NONE;
}

export const draft: Signal<Draft> = signal((await restore()) ?? { key: newKey(), text: "", form: {} });
export const steps: Signal<Steps> = signal(await stepsOf(draft.value.key));

export function hasOwnTrip(): boolean {
  return !draft.value.isExample && draft.value.text.trim() !== "";
}

let hasAskedToStay = false;

/** A part of the last step. */
export function amend(change: Partial<Draft>): void {
  draft.value = { ...draft.value, ...change };
  save(draft.value);
  if (hasAskedToStay || !draft.value.text || draft.value.isExample) return;
  hasAskedToStay = true;
  navigator.storage?.persist?.().catch(() => {});
}

function go(change: Partial<Draft>, next: Steps): void {
  batch(() => {
    steps.value = next;
    amend({ report: undefined, action: undefined, wishes: undefined, ...change });
  });
  // Without it, undo still works until the tab is closed.
  set(draft.value.key, next, STEPS).catch(() => {});
}

function present(): Step {
  const { text, since, form } = draft.value;
  return { text, since, form };
}

/** A step of its own. */
export function commit(change: Partial<Draft>): void {
  go(change, { past: [...steps.value.past.slice(1 - MOST_STEPS), present()], future: [] });
}

export function undo(): void {
  const { past, future } = steps.value;
  if (past.length) go(past[past.length - 1], { past: past.slice(0, -1), future: [...future, present()] });
}

export function redo(): void {
  const { past, future } = steps.value;
  if (future.length) go(future[future.length - 1], { past: [...past, present()], future: future.slice(0, -1) });
}

/** Another trip. The one on screen stays among the drafts. */
export function begin(change: Partial<Draft>): void {
  if (draft.value.text.trim()) go({ key: newKey(), text: "", since: undefined, isExample: false, ...change }, NONE);
  else commit({ isExample: false, ...change });
}

export async function reopen(kept: Kept): Promise<void> {
  const [own, taken] = await Promise.all([stepsOf(kept.key), take(kept)]);
  go({ since: undefined, isExample: false, ...taken }, own);
}
