// The drafts that this browser keeps. A tab writes only to those whose locks it holds, so none overwrites another's.
import type { Options } from "./answers.js";
import { say } from "./dom.js";
import type { Report } from "./generated.js";

export interface Draft {
  /** Where it is kept. Another trip gets another key, so that this one stays. */
  key: string;
  text: string;
  /** The reply before this one, whose facts still count. */
  since?: string;
  /** Whether a new prompt was copied, so that the next reply is another trip. */
  isClosed?: boolean;
  form: Record<string, string>;
  /** What the last change did. */
  report?: Omit<Report, "text">;
  /** What was last asked of `arrange`, to ask it again with leave to drop stops. */
  wishes?: Options;
}

export type Kept = Draft & { saved: number };

const PREFIX = "oitin-draft:";
/** In a tab's own storage, the key of its draft. In the browser's, the bare text that earlier releases kept. */
const DRAFT = "oitin-draft";

const held = new Set<string>();

/** A browser may refuse storage, as in a private window. */
function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    say("This browser will not keep your draft, so download it before you leave.");
  }
}

function unusedKey(): string {
  return `${PREFIX}${Date.now()}-${Math.random()}`;
}

/** The newest first. */
function all(): Kept[] {
  const text = localStorage.getItem(DRAFT);
  if (text !== null) localStorage.setItem(unusedKey(), JSON.stringify({ text, form: {}, saved: Date.now() }));
  localStorage.removeItem(DRAFT);
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key): Kept => ({ ...JSON.parse(localStorage[key]), key })).sort((a, b) => b.saved - a.saved);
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
  });
}

/** The drafts that say something else than this one, each once. */
export function others(own: Draft): Kept[] {
  const seen = new Set(["", own.text]);
  return withStorage(() => all().filter((it) => it.key !== own.key && !seen.has(it.text) && seen.add(it.text))) ?? [];
}

export function forget(draft: Kept): void {
  for (const copy of all().filter((it) => it.text === draft.text)) localStorage.removeItem(copy.key);
}
