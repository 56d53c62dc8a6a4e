// The drafts that this browser keeps. A tab writes only to the one whose lock it holds, so none overwrites another's.
import type { Options, Report } from "./answers.js";
import { say } from "./dom.js";

export interface Draft {
  text: string;
  /** The reply before this one, whose facts still count. */
  since?: string;
  /** Whether a new prompt was copied, so that the next reply is another trip. */
  isClosed?: boolean;
  form: Record<string, string>;
  /** What the last change did. */
  report?: Report;
  /** What was last asked of `arrange`, to ask it again with leave to drop stops. */
  wishes?: Options;
}

export type Kept = Draft & { key: string; saved: number };

const PREFIX = "oitin-draft:";
/** In a tab's own storage, the key of its draft. In the browser's, the bare text that earlier releases kept. */
const DRAFT = "oitin-draft";

let ownKey = `${PREFIX}${Date.now()}-${Math.random()}`;

/** A browser may refuse storage, as in a private window. */
function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    say("This browser will not keep your draft, so download it before you leave.");
  }
}

/** The newest first. */
function all(): Kept[] {
  const text = localStorage.getItem(DRAFT);
  if (text !== null) localStorage.setItem(`${ownKey}-old`, JSON.stringify({ text, form: {}, saved: Date.now() }));
  localStorage.removeItem(DRAFT);
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.map((key): Kept => ({ ...JSON.parse(localStorage[key]), key })).sort((a, b) => b.saved - a.saved);
}

/** Holds a lock for as long as the tab lives, unless another tab has it. */
function lock(key: string): Promise<boolean> {
  return new Promise((resolve) => {
    const hold = (granted: Lock | null): Promise<never> | undefined => {
      resolve(granted !== null);
      return granted ? new Promise(() => {}) : undefined;
    };
    if (navigator.locks) navigator.locks.request(key, { ifAvailable: true }, hold).catch(() => resolve(false));
    else resolve(false);
  });
}

/** This tab's draft, or else the newest. If another tab has that open, this one works on a copy. */
export async function restore(): Promise<Draft | undefined> {
  const kept = withStorage(() => {
    const drafts = all();
    return drafts.find((it) => it.key === sessionStorage.getItem(DRAFT)) ?? drafts[0];
  });
  if (kept && (await lock(kept.key))) ownKey = kept.key;
  else await lock(ownKey);
  if (kept) withStorage(() => sessionStorage.setItem(DRAFT, kept.key));
  return kept;
}

export function save(draft: Draft): void {
  withStorage(() => {
    sessionStorage.setItem(DRAFT, ownKey);
    localStorage.setItem(ownKey, JSON.stringify({ ...draft, saved: Date.now() }));
  });
}

export function others(): Kept[] {
  return withStorage(() => all().filter((it) => it.key !== ownKey && it.text !== "")) ?? [];
}

export function forget(draft: Kept): void {
  localStorage.removeItem(draft.key);
}
