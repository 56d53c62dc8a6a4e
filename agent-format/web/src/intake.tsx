// What becomes of a pasted text or a file.
import example from "../example.kdl";
import { act, copyBookingPrompt, inTurn } from "./actions.js";
import type { Inspected, Report } from "./generated.js";
import { isABackup, restoreABackup } from "./kept/backup.js";
import { type Draft, setAside } from "./kept/drafts.js";
import { begin, commit, draft, hasOwnTrip } from "./kept/history.js";
import { ask, decode, inspect, review } from "./library.js";
import type { Options } from "./protocol.js";
import { options } from "./trip.js";
import { askAboutColumns } from "./ui/Columns.js";
import { attempt, choose, say } from "./ui/dialogs.js";
import { MAP_FILES, openMaps } from "./ui/Sources.js";
import { showTrips } from "./ui/Trips.js";

export function openExample(): void {
  begin({ text: example, isExample: true });
}

function asADraft({ text, ...report }: Report): Partial<Draft> {
  const hasNews = report.lines.length + report.notices.length > 0;
  return { text, report: hasNews ? report : undefined };
}

/** While a fact is bent, the version that had it right stays the one to compare with. */
async function baseline(): Promise<string | undefined> {
  const { text, since } = draft.value;
  const reviewed = await review(text, options()).catch(() => undefined);
  return reviewed?.view.title && !reviewed.is_bent ? text : since;
}

/** A reply takes the place of the draft, with what the chat was not sent. If it would lose something, the traveller decides. */
async function takeReply(source: string): Promise<void> {
  const [before, since] = [draft.value, await baseline()];
  const answer = (keeps: boolean) => inTurn(() => ask({ ask: "reply", source, keeps }, before.text, { since }));
  const reply = await answer(false);
  let keeps: boolean | undefined = false;
  if (reply.loses.length) {
    keeps = await choose(
      "This plan lacks what you have added",
      [
        ["Add that to the new plan", true],
        ["Take the plan without it", false],
      ],
      `${reply.loses.join("; ")}. The trip as it is now stays under My trips.`,
    );
  }
  if (keeps === undefined) return;
  const { report } = keeps ? await answer(true) : reply;
  if (draft.value.text !== before.text) throw new Error("The trip changed meanwhile, so paste the reply again.");
  if (reply.is_another_trip || reply.loses.length) {
    setAside(before);
    report.notices.push("The trip that you had stays under My trips");
  }
  commit({ ...asADraft(report), since });
}

/** `undefined` if the traveller gives up. */
async function howToRead(source: string): Promise<[Inspected, Options] | undefined> {
  let reading: Options | undefined = { start: draft.value.form.start || undefined };
  const seen = await inspect(source, reading);
  if (seen.trips.length) {
    reading.trip = await choose(
      "Which trip?",
      seen.trips.map(([key, label]) => [label, key]),
    );
    if (!reading.trip) return;
  } else if (seen.columns.length) {
    reading = await askAboutColumns(source, seen, reading);
  } else if (seen.fault) {
    throw new Error(seen.fault);
  }
  return reading && [seen, reading];
}

async function open(source: string, seen: Inspected, reading: Options): Promise<void> {
  const report = seen.opened ?? (await inTurn(() => ask({ ask: "open" }, source, reading)));
  begin({ ...asADraft(report), form: hasOwnTrip() ? {} : draft.value.form });
}

async function openBackup(text: string): Promise<void> {
  const count = restoreABackup(text);
  say(count ? `Restored ${count} of the backup's trips.` : "This browser has every trip of that backup already.");
  await showTrips();
}

/** Takes a pasted reply, or the text of the file `name`. `insert` puts it at the cursor, if it was pasted there. */
export async function receive(source: string, name?: string, insert?: () => void): Promise<void> {
  if (isABackup(source)) return openBackup(source);
  const [seen, reading] = (await howToRead(source)) ?? [];
  if (!seen || !reading) return;
  const choices: [string, () => unknown][] = [];
  if (seen.sort === "lines") {
    const take = hasOwnTrip() ? () => act({ do: "names", names: source }) : () => open(source, seen, reading);
    choices.push(["Take each line as a place to see", take], ["Copy a prompt that makes it a plan", copyBookingPrompt]);
  } else if (!hasOwnTrip()) {
    return open(source, seen, reading);
  } else if (seen.sort === "plan" && !name) {
    return takeReply(source);
  } else {
    choices.push(["Merge it into my trip", () => act({ do: "merge", source }, reading)]);
    // A new version is held to the one before it, however it arrives.
    if (seen.opened) choices.push(["Take it as my trip's new version", () => takeReply(source)]);
    choices.push(["Open it as another trip", () => open(source, seen, reading)]);
  }
  if (insert) choices.push(["Put it where the cursor is", insert]);
  const detail =
    seen.sort === "lines" ? "It is no plan or booking that the page can read." : "Nothing is lost either way.";
  await (await choose(`What should happen with ${name ?? "this"}?`, choices, detail))?.();
}

async function openFile(file: File): Promise<void> {
  await receive(await inTurn(() => decode(file)), file.name);
}

export async function openFiles(files: File[]): Promise<void> {
  const isAMap = (file: File): boolean => MAP_FILES.some((ending) => file.name.toLowerCase().endsWith(ending));
  for (const file of files.filter((it) => !isAMap(it))) await attempt(() => openFile(file));
  if (files.some(isAMap)) await attempt(() => openMaps(files.filter(isAMap)));
}
