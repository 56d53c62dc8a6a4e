// The page for travellers. Every finding and every copy comes from the oitin package.
import { check, convert, decode, type Finding, prompt, type Verdict } from "oitin";
import example from "../../../examples/porto-weekend.oitinerary.kdl";
import { Editor } from "./editor.js";

const DRAFT = "oitin-draft";
const PAUSE_MS = 250;
/** A longer list helps nobody, and the first of them often cause the rest. */
const MOST_SHOWN = 100;

function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function say(text: string): void {
  element("said").textContent = text;
}

/** A browser may refuse storage, as in a private window. */
function storage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    say("This browser will not keep your draft, so download it before you leave.");
  }
}

let pause: number | undefined;
/** The text that the model was last asked to repair. */
let since: string | undefined;
const editor = new Editor(element("editor"), storage((it) => it.getItem(DRAFT)) ?? example, () => {
  storage((it) => it.setItem(DRAFT, editor.text));
  clearTimeout(pause);
  pause = setTimeout(refresh, PAUSE_MS);
});

function verdict(fix: boolean): Verdict {
  // The example's dates will pass one day. Swedish writes a date as the format does.
  const today = editor.text === example ? undefined : new Date().toLocaleDateString("sv");
  return check(editor.text, { fix, today, since });
}

function listItem(finding: Finding): HTMLElement {
  const item = element<HTMLTemplateElement>("finding").content.firstElementChild?.cloneNode(true) as HTMLElement;
  const [button, message, help] = item.children;
  item.className = finding.severity;
  button.textContent = `Line ${finding.line}: ${finding.severity}`;
  button.addEventListener("click", () => editor.select(finding));
  message.textContent = finding.message;
  help.textContent = finding.help?.replace(" (--fix does this)", "") ?? "";
  return item;
}

function refresh(): void {
  const { ok, findings, feedback, checked } = verdict(false);
  const shown = findings.slice(0, MOST_SHOWN);
  editor.mark(shown);
  element("findings").replaceChildren(...shown.map(listItem));
  const count = findings.length === 1 ? "1 finding" : `${findings.length} findings`;
  element("verdict").textContent = `${ok ? "The trip passes" : "The trip does not pass"}, with ${count}.`;
  const { stops, hours, positions } = checked;
  element("checked").textContent = `Stops: ${stops}. Hours checked: ${hours}. Positions checked: ${positions}.`;
  element("verdict").className = ok ? "passes" : "error";
  element<HTMLButtonElement>("repair").disabled = !findings.some((it) => it.fix);
  element<HTMLButtonElement>("copy-feedback").disabled = feedback === "";
  preview();
}

function preview(): void {
  const frame = element<HTMLIFrameElement>("preview");
  let page: string | undefined;
  try {
    // What the page leaves out is told when it is downloaded.
    page = convert(editor.text, "html", { onNotice: () => {} });
    // No other site may load in the frame, so a link to a map opens a tab.
    page = page.replaceAll('<a href="http', '<a target="_blank" href="http');
  } catch {
    // The findings already say why it cannot be read.
  }
  URL.revokeObjectURL(frame.src);
  element("trip").hidden = page === undefined;
  element("no-trip").hidden = page !== undefined;
  if (page !== undefined) frame.src = URL.createObjectURL(new Blob([page], { type: "text/html" }));
}

function download(name: string, text: string, notices: string[] = []): void {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(new Blob([text])),
  });
  link.click();
  say([`Saved ${name}`, ...notices].join(". Note: "));
}

function downloadAs(target: "ics" | "html"): void {
  const notices: string[] = [];
  download(`trip.${target}`, convert(editor.text, target, { onNotice: (notice) => notices.push(notice) }), notices);
}

async function copy(what: string, text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  say(`Copied ${what}. Paste it into your chat app.`);
}

async function open(file: File | undefined): Promise<void> {
  if (!file) return;
  since = undefined;
  editor.text = decode(new Uint8Array(await file.arrayBuffer()));
  say(`Opened ${file.name}.`);
}

/** Runs what a person asked for, and tells them if it fails. */
async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    say(`That did not work: ${error instanceof Error ? error.message : error}`);
  }
}

const actions: Record<string, () => unknown> = {
  "copy-prompt": () => {
    since = undefined;
    return copy("the prompt", `${prompt("dense")}\nMy trip: `);
  },
  "copy-feedback": () => {
    const { feedback, findings } = verdict(false);
    // While a fact is bent, the version that had it right stays the one to compare with.
    if (!findings.some((it) => it.rule === "weakened")) since = editor.text;
    return copy("the feedback", feedback);
  },
  "choose-file": () => element("file").click(),
  clear: () => {
    editor.text = "";
    say("Cleared. Paste the reply into the box.");
  },
  repair: () => {
    editor.text = verdict(true).text;
    say("Repaired every slip that has only one reading.");
  },
  "download-calendar": () => downloadAs("ics"),
  "download-page": () => downloadAs("html"),
  "download-trip": () =>
    download(`trip.oitinerary.${editor.text.trimStart().startsWith("{") ? "json" : "kdl"}`, editor.text),
};
for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", () => attempt(action));

element("file").addEventListener("change", () => attempt(() => open(element<HTMLInputElement>("file").files?.[0])));
addEventListener("dragover", (event) => event.preventDefault());
// This comes before the editor's own handler, which would put the file into the middle of the text.
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(() => open(event.dataTransfer?.files[0]));
  },
  { capture: true },
);

refresh();
