// The trip's text, with each finding at its line.
import { effect, signal } from "@preact/signals";
import type { Finding } from "oitin";
import { type JSX, render } from "preact";
import { receive } from "../intake.js";
import { amend, commit, draft, hasOwnTrip } from "../kept/history.js";
import * as library from "../library.js";
import { isStale, options } from "../trip.js";
import { attempt, Button } from "../ui/dialogs.js";
import { Editor } from "./editor.js";

async function repair(): Promise<void> {
  const before = draft.value.text;
  const { opened } = await library.inspect(before, {});
  if (!opened || draft.value.text !== before) return;
  const { text, ...report } = opened;
  commit({ text, report: { ...report, summary: "Repaired" } });
}

export function mount(parent: HTMLElement): () => void {
  const [box, list] = [document.createElement("div"), document.createElement("div")];
  parent.append(box, list);
  const findings = signal<Finding[]>([]);
  // Typing with no pause is one step to undo.
  const editor = new Editor(box, draft.value.text, () => (isStale.value ? amend : commit)({ text: editor.text }));

  /** Comes before the editor's own handler, which would put a whole reply into the middle of the text. */
  const intercept = (event: Event, data: DataTransfer | null): void => {
    const source = data?.getData("text/plain");
    if (!source) return;
    event.preventDefault();
    event.stopPropagation();
    attempt(async () => {
      const mayBeAPiece = (hasOwnTrip() || draft.value.isExample) && !editor.isAllSelected;
      const isAPiece =
        mayBeAPiece && (await library.ask({ ask: "paste", source, spliced: editor.spliced(source) }, editor.text));
      if (isAPiece) editor.insert(source);
      else await receive(source, undefined, () => editor.insert(source));
    });
  };
  box.addEventListener("paste", (event) => intercept(event, event.clipboardData), { capture: true });
  box.addEventListener("drop", (event) => intercept(event, event.dataTransfer), { capture: true });

  const stop = effect(() => {
    const { text } = draft.value;
    editor.text = text;
    if (isStale.value) return;
    const mark = (found: Finding[]): void => {
      if (draft.value.text !== text) return;
      findings.value = found;
      editor.mark(found);
    };
    library.review(text, { ...options(), fix: false }).then(
      (it) => mark(it.view.findings),
      () => mark([]),
    );
  });

  const Findings = (): JSX.Element => (
    <ul id="findings" class="rows">
      {findings.value.some((it) => it.fix) && (
        <li>
          <Button look="small main" press={repair}>
            Repair the slips
          </Button>
        </li>
      )}
      {findings.value.map((it) => (
        <li key={`${it.line} ${it.column} ${it.message}`}>
          <Button look="small" press={() => editor.select(it)}>
            Line {it.line}: {it.severity}
          </Button>
          <div>
            <p class="message">{it.message}</p>
            <p class="help">{it.help}</p>
          </div>
        </li>
      ))}
    </ul>
  );
  render(<Findings />, list);
  return () => {
    stop();
    editor.destroy();
    render(null, list);
  };
}
