// Making elements, and talking to the traveller. Text is only ever put in as text.

const SHOWN_MS = 10_000;
let fading: number | undefined;

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function button(text: string, action: () => unknown, label: string = text): HTMLElement {
  return Object.assign(make("button", "", text), { ariaLabel: label, onclick: () => attempt(action) });
}

export function fill(id: string, lines: string[]): void {
  element(id).replaceChildren(...lines.map((line) => make("li", "", line)));
}

export function say(text: string): void {
  element("said").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => element("said").replaceChildren(), SHOWN_MS);
}

/** `undefined` if the question is dismissed. */
export function choose<T>(
  question: string,
  choices: [label: string, value: T][],
  detail: Node | string = "",
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: question });
    const close = (value?: T): void => {
      resolve(value);
      dialog.close();
    };
    const buttons = choices.map(([label, value]) => button(label, () => close(value)));
    const dismiss = button(choices.length ? "Cancel" : "Close", close);
    dismiss.className = "plain";
    dialog.append(make("h2", "", question), make("p", "", detail), ...buttons, dismiss);
    dialog.onclose = () => {
      resolve(undefined);
      dialog.remove();
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** Runs what a person asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    await choose("That did not work", [], error instanceof Error ? error.message : String(error));
  }
}
