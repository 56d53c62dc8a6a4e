// The page for travellers: which control does what, and when the draft is checked.
import { ask, decode, restart } from "./checker.js";
import { showDays } from "./days.js";
import { attempt, choose, element, say } from "./dom.js";
import { downloadAs, MEDIA_TYPES } from "./downloads.js";
import { forget, others, take } from "./drafts.js";
import { Editor } from "./editor.js";
import * as fields from "./form.js";
import { arrange, chooseAMending, hasOwnTrip, history, options, receive, repair } from "./planner.js";
import { notChecked, showReport, showReview, showVerdict } from "./view.js";

const PAUSE_MS = 250;

let pause: number | undefined;
let isTyping = false;
/** Kept at hand, as a browser lets only a click itself write to the clipboard. */
let feedback = "";

/** Typing with no pause is one step to undo. */
function typed(): void {
  history[isTyping ? "amend" : "commit"]({ text: editor.text, form: fields.read() });
  isTyping = true;
}

const editor = new Editor(element("editor"), history.draft.text, typed);

async function check(): Promise<void> {
  isTyping = false;
  element("other-drafts").hidden = others(history.draft).length === 0;
  const { draft } = history;
  const slow = setTimeout(() => draft === history.draft && showVerdict("none", "Checking…"), PAUSE_MS);
  const review = await ask("review", draft.text, options()).catch(notChecked);
  clearTimeout(slow);
  if (draft !== history.draft) return;
  showReview(review, editor);
  feedback = review.feedback ?? "";
  if (review.page) showDays(review.view, arrange);
  // It fetches every part for later, which must not hold up the first verdict.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

function show(): void {
  isTyping = false;
  editor.text = history.draft.text;
  fields.write(history.draft.form);
  showReport(history.draft.report);
  element<HTMLButtonElement>("undo").disabled = !history.canUndo;
  element<HTMLButtonElement>("redo").disabled = !history.canRedo;
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE_MS);
}

async function copy(what: string, text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  say(`Copied ${what}.`);
}

async function openAnotherDraft(): Promise<void> {
  const named = (text: string): string => /itinerary\s+"?([^"{\n]+)/.exec(text)?.[1] ?? "A trip";
  const draft = await choose(
    "Other drafts in this browser",
    others(history.draft).map((it) => [`${named(it.text)}, ${new Date(it.saved).toLocaleString()}`, it]),
  );
  if (!draft) return;
  const opens = await choose(named(draft.text), [
    ["Open it here", true],
    ["Delete it for good", false],
  ]);
  if (opens) history.commit({ since: undefined, report: undefined, isClosed: false, ...(await take(draft)) });
  if (opens === false) forget(draft);
  show();
}

const actions: Record<string, () => unknown> = {
  "copy-prompt": () => {
    if (!fields.form.reportValidity()) return;
    history.amend({ isClosed: true });
    return copy("the prompt. Paste it into your chat app", fields.prompt(history.draft.form));
  },
  "copy-booking-prompt": () =>
    copy("the prompt for a booking. Give it to your chat app with the PDF or the email", PROMPTS.booking),
  "copy-feedback": () => {
    history.amend({ isClosed: false });
    return copy("the feedback, without your references and private notes. Paste it into your chat app", feedback);
  },
  "choose-file": () => element("file").click(),
  "other-drafts": openAnotherDraft,
  clear: () => history.commit({ text: "", form: {}, since: undefined, report: undefined }),
  undo: () => history.undo(),
  redo: () => history.redo(),
  retry: restart,
  repair,
  arrange: () => arrange({}),
  choices: chooseAMending,
  drop: () => arrange({ ...history.draft.wishes, drop: true }),
  accept: () => history.commit({ since: undefined }),
};
for (const to of Object.keys(MEDIA_TYPES)) actions[`download-${to}`] = () => downloadAs(history.draft.text, to);
for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", () => attempt(action));

async function open(files: File[]): Promise<void> {
  for (const file of files) await attempt(async () => receive(await decode(file), file.name));
}

const chooser = element<HTMLInputElement>("file");
chooser.addEventListener("change", () => {
  open([...(chooser.files ?? [])]);
  // Otherwise the same file would be no change.
  chooser.value = "";
});
fields.form.addEventListener("input", typed);
fields.form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());

/** Comes before the editor's own handler, which would put the file or the reply into the middle of the text. */
function intercept(event: Event, data: DataTransfer | null): void {
  const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain") ?? ""];
  const target = event.target as Element;
  const mayBeAPiece = event.type === "paste" && target.closest("#editor") && hasOwnTrip() && !editor.isAllSelected;
  // A spreadsheet puts a picture of its cells beside their text.
  const isFiles = files.length > 0 && (event.type === "drop" || text === "");
  if (!isFiles && (text === "" || target.closest("form, dialog"))) return;
  event.preventDefault();
  event.stopPropagation();
  if (isFiles) open(files);
  else attempt(() => (mayBeAPiece ? pasteAtTheCursor(text) : receive(text)));
}

async function pasteAtTheCursor(source: string): Promise<void> {
  const { is_a_piece } = await ask("paste", editor.text, {}, { source, spliced: editor.spliced(source) });
  if (is_a_piece) editor.insert(source);
  else await receive(source, undefined, () => editor.insert(source));
}
addEventListener("drop", (event) => intercept(event, event.dataTransfer), { capture: true });
addEventListener("paste", (event) => intercept(event, event.clipboardData), { capture: true });

const typedEarly = fields.typedSoFar();
if (Object.keys(typedEarly).length) history.amend({ form: { ...history.draft.form, ...typedEarly } });
history.onChange = show;
show();
restart();
