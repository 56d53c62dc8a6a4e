// The draft, with the way back and forth through its changes.
import { type Draft, save } from "./drafts.js";

const MOST_STEPS = 200;

export class History {
  private past: Draft[] = [];
  private future: Draft[] = [];

  onChange: () => void = () => {};

  constructor(public draft: Draft) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** A step of its own. */
  commit(change: Partial<Draft>): void {
    this.past = [...this.past.slice(-MOST_STEPS), this.draft];
    this.future = [];
    this.amend(change);
  }

  /** A part of the last step. */
  amend(change: Partial<Draft>): void {
    this.go({ ...this.draft, ...change });
  }

  undo(): void {
    this.step(this.past, this.future);
  }

  redo(): void {
    this.step(this.future, this.past);
  }

  private step(from: Draft[], to: Draft[]): void {
    const next = from.pop();
    if (!next) return;
    to.push(this.draft);
    this.go(next);
  }

  private go(draft: Draft): void {
    this.draft = draft;
    save(draft);
    this.onChange();
  }
}
