// Every draft in one file, as a browser may clear what a site keeps.
import { today } from "../clock.js";
import { download } from "../files.js";
import { all, type Draft, type Kept, setAside } from "./drafts.js";

const MARK = "oitin_backup";
const VERSION = 1;

export function saveABackup(own: Draft): void {
  let drafts: Draft[] = [own];
  try {
    drafts = [own, ...all().filter((it) => it.key !== own.key)];
  } catch {
    // The draft on screen is then all that there is.
  }
  const backup = JSON.stringify({ [MARK]: VERSION, drafts: drafts.filter((it) => it.text.trim()) }, null, 1);
  download(`oitin-backup-${today()}.json`, backup, "application/json");
}

export function isABackup(text: string): boolean {
  return text.trimStart().startsWith("{") && text.includes(`"${MARK}"`);
}

/** Adds the drafts that this browser lacks, and gives their number. It replaces none. */
export function restoreABackup(text: string): number {
  const damaged = new Error("This backup is cut short or damaged.");
  let backup: { [MARK]: number; drafts: Kept[] };
  try {
    backup = JSON.parse(text);
  } catch {
    throw damaged;
  }
  if (backup[MARK] > VERSION) throw new Error("This backup is from a later version of the page.");
  const isSound = (it?: Kept): boolean =>
    [it?.text, it?.since ?? "", ...Object.values(it?.form ?? {})].every((part) => typeof part === "string");
  if (!Array.isArray(backup.drafts) || !backup.drafts.every(isSound)) throw damaged;
  const known = new Set(all().map((it) => it.text));
  const lacking = backup.drafts.filter((it) => !known.has(it.text) && known.add(it.text));
  for (const { text, since, form, isExample } of lacking) setAside({ text, since, form: form ?? {}, isExample });
  return lacking.length;
}
