// The text box, which shows each finding at its place.
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { lineNumbers, placeholder } from "@codemirror/view";
import { EditorView, minimalSetup } from "codemirror";
import type { Finding } from "oitin";

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, text: string, onTyping: () => void) {
    const extensions = [
      minimalSetup,
      lineNumbers(),
      lintGutter(),
      placeholder("Paste the reply here, or drop a file."),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The trip", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions[0].isUserEvent("set")) onTyping();
      }),
    ];
    this.view = new EditorView({ parent, doc: text, extensions });
  }

  destroy(): void {
    this.view.destroy();
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    if (this.view.state.toText(insert).eq(this.view.state.doc)) return;
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: 0 }, userEvent: "set" });
  }

  get isAllSelected(): boolean {
    const { from, to } = this.view.state.selection.main;
    return to - from === this.view.state.doc.length;
  }

  /** The text as it would be with this in the place of the selection. */
  spliced(insert: string): string {
    return this.view.state.update(this.view.state.replaceSelection(insert)).state.doc.toString();
  }

  insert(text: string): void {
    this.view.dispatch(this.view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.paste" });
  }

  /** A finding counts code points, and the editor counts UTF-16 units. */
  private offset(line: number, column: number): number {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    return from + [...text.slice(0, 2 * column)].slice(0, column - 1).join("").length;
  }

  mark(findings: Finding[]): void {
    const diagnostics = findings.map((it) => ({
      from: this.offset(it.line, it.column),
      to: this.offset(it.end_line, it.end_column),
      severity: it.severity === "advice" ? ("info" as const) : it.severity,
      message: it.message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  select(it: Finding): void {
    const selection = { anchor: this.offset(it.line, it.column), head: this.offset(it.end_line, it.end_column) };
    this.view.dispatch({ selection, scrollIntoView: true });
    this.view.focus();
  }
}
