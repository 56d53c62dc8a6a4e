// The drafts that this browser keeps. A tab writes only to those whose locks it holds, so none overwrites another's.
import { type Signal, signal } from "@preact/signals";
import { del } from "idb-keyval";
import type { Action, Report } from "../generated.js";
import type { Options } from "../protocol.js";
import { STEPS } from "./stores.js";

export type Fields = Record<string, string>;

/** Earlier releases kept only these parts of a report. */
export type Told = Pick<Report, "summary" | "lines" | "notices"> & Partial<Report>;

export interface Draft {
  /** Where it is kept. Another trip gets another key, so that this one stays. */
  key: string;
  text: string;
  /** The reply before this one, whose facts still count. */
  since?: string;
  /** What the traveller has asked for. */
  form: Fields;
  /** What the last change did. */
  report?: Told;
  /** That change and its options, to ask for it again in another way. Without an action, it was to arrange. */
  action?: Action;
  wishes?: Options;
  isExample?: boolean;
}

export type Kept = Draft & { saved: number };

const PREFIX = "oitin-draft:";
/** In a tab's own storage, the key of its draft. In the browser's, the bare text that earlier releases kept. */
const DRAFT = "oitin-draft";

const held = new Set<string>();

/** Whether the browser refuses to keep the draft, as in a private window or when it is full. */
export const isUnkept: Signal<boolean> = signal(false);

function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    isUnkept.value = true;
  }
}

function unusedKey(): string {
  return `${PREFIX}${Date.now()}-${Math.random()}`;
}

/** The newest first. */
export function all(): Kept[] {
  const text = localStorage.getItem(DRAFT);
  if (text !== null) localStorage.setItem(unusedKey(), JSON.stringify({ text, form: {}, saved: Date.now() }));
  localStorage.removeItem(DRAFT);
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.flatMap(read).sort((a, b) => b.saved - a.saved);
}

/** One that is damaged stays where it is, and hides no other. */
function read(key: string): Kept[] {
  try {
    const draft = JSON.parse(localStorage[key]);
    return typeof draft.text === "string" ? [{ form: {}, ...draft, key }] : [];
  } catch {
    return [];
  }
}

/** Keeps a draft beside the others, for any tab to open. */
export function setAside(draft: Omit<Draft, "key"> & { saved?: number }): void {
  localStorage.setItem(unusedKey(), JSON.stringify({ saved: Date.now() - 1, ...draft }));
}

/** Holds a lock for as long as the tab lives, unless another tab has it. */
function lock(key: string): Promise<boolean> {
  if (held.has(key)) return Promise.resolve(true);
  return new Promise((resolve) => {
    const hold = (granted: Lock | null): Promise<never> | undefined => {
      if (granted) held.add(key);
      resolve(granted !== null);
      return granted ? new Promise(() => {}) : undefined;
    };
    if (navigator.locks) navigator.locks.request(key, { ifAvailable: true }, hold).catch(() => resolve(false));
    else resolve(false);
  });
}

/** A key for a draft of this tab's alone. */
export function newKey(): string {
  const key = unusedKey();
  lock(key);
  return key;
}

/** A draft to work on in this tab. If another tab has it open, this one gets a copy. */
export async function take(kept: Kept): Promise<Draft> {
  const draft = { ...kept, key: (await lock(kept.key)) ? kept.key : newKey() };
  save(draft);
  return draft;
}

/** This tab's draft, or else the newest. */
export async function restore(): Promise<Draft | undefined> {
  const kept = withStorage(() => {
    const drafts = all();
    return drafts.find((it) => it.key === sessionStorage.getItem(DRAFT)) ?? drafts[0];
  });
  return kept && take(kept);
}

export function save(draft: Draft): void {
  withStorage(() => {
    sessionStorage.setItem(DRAFT, draft.key);
    localStorage.setItem(draft.key, JSON.stringify({ ...draft, saved: Date.now() }));
    isUnkept.value = false;
  });
}

/** The drafts that say something else than this one, each once. */
export function others(own: Draft): Kept[] {
  const seen = new Set(["", own.text]);
  return withStorage(() => all().filter((it) => it.key !== own.key && !seen.has(it.text) && seen.add(it.text))) ?? [];
}

export async function forget(draft: Draft): Promise<void> {
  const keys = all()
    .filter((it) => it.text === draft.text)
    .map((it) => it.key);
  for (const key of keys) localStorage.removeItem(key);
  await Promise.allSettled(keys.map((key) => del(key, STEPS)));
}
