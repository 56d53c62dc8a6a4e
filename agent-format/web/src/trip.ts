// What the library says of the draft, and what the traveller is looking at.
import { batch, computed, effect, type ReadonlySignal, type Signal, signal, untracked } from "@preact/signals";
import { now, today } from "./clock.js";
import type { DayView, Offer, Review } from "./generated.js";
import { draft } from "./kept/history.js";
import { keptMaps } from "./kept/maps.js";
import * as library from "./library.js";
import { EXAMPLE_MAP, type Options } from "./protocol.js";
import { request } from "./request.js";

const TYPING_PAUSE_MS = 250;
const MINUTE_MS = 60_000;

export type Tab = "days" | "map" | "ideas" | "text";

export const tab: Signal<Tab> = signal("days");
export const chosenDate: Signal<string | undefined> = signal();
/** The id of the stop that is marked, on its cards and on the map. */
export const chosenId: Signal<string | undefined> = signal();
/** How many changes are being worked out. */
export const busy: Signal<number> = signal(0);

/** The last review. It stays on screen while the next is made. */
export const review: Signal<Review | undefined> = signal();
export const offer: Signal<Offer | undefined> = signal();
/** Why there is no review of this draft. */
export const refusal: Signal<string | undefined> = signal();

const isExample = computed(() => draft.value.isExample);
export const maps: ReadonlySignal<string[]> = computed(() =>
  isExample.value ? [EXAMPLE_MAP] : keptMaps.value.map(([key]) => key),
);

export function options(): Options {
  const { since, form, isExample } = draft.value;
  // The example is no answer to the form, and its dates will pass one day.
  return isExample ? {} : { since, request: request(form), today: today() };
}

/** All that a review depends on. */
const subject = computed(() => JSON.stringify([draft.value.key, draft.value.text, options()]));
const reviewed = signal("");
export const isStale: ReadonlySignal<boolean> = computed(() => reviewed.value !== subject.value);

export const day: ReadonlySignal<DayView | undefined> = computed(() => {
  const days = review.value?.view.days ?? [];
  const wanted = chosenDate.value ?? review.value?.next?.slice(0, 10);
  return days.find((it) => it.date === wanted) ?? days[0];
});

async function check(): Promise<void> {
  const [own, { text }] = [subject.value, draft.value];
  const answer = await library.review(text, { ...options(), now: now() }).catch((it: Error) => it);
  if (own !== subject.value) return;
  batch(() => {
    if (isStale.value) offer.value = undefined;
    reviewed.value = own;
    review.value = answer instanceof Error ? undefined : answer;
    refusal.value = answer instanceof Error ? answer.message : undefined;
  });
}

const key = computed(() => draft.value.key);
effect(() => {
  key.value;
  batch(() => {
    review.value = chosenDate.value = chosenId.value = undefined;
    tab.value = "days";
  });
});

effect(() => {
  subject.value;
  const timer = setTimeout(check, untracked(() => tab.value) === "text" ? TYPING_PAUSE_MS : 0);
  return () => clearTimeout(timer);
});

effect(() => {
  const [own, lent] = [reviewed.value, maps.value];
  if (!review.peek()?.may_be_mended) return;
  const asked = untracked(() => library.ask({ ask: "offer" }, draft.value.text, options(), lent));
  asked.then(
    (answer) => {
      if (own === subject.value) offer.value = answer;
    },
    // Then there is nothing to offer.
    () => {},
  );
});

// The next stop moves on with the clock.
setInterval(() => document.hidden || check(), MINUTE_MS);
document.addEventListener("visibilitychange", () => document.hidden || check());
