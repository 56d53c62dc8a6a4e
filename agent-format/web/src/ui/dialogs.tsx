// Asking and telling the traveller.
import { type Signal, signal } from "@preact/signals";
import { X } from "lucide-preact";
import { type ComponentChildren, type JSX, render } from "preact";

const SHOWN_MS = 8000;

export const said: Signal<string> = signal("");
let fading: number | undefined;

export function say(text: string): void {
  said.value = text;
  clearTimeout(fading);
  fading = setTimeout(() => {
    said.value = "";
  }, SHOWN_MS);
}

export type Close<T> = (value?: T) => void;

/** `undefined` if it is dismissed. */
export function dialog<T>(
  title: string,
  body: (close: Close<T>) => ComponentChildren,
  size = "",
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const element = Object.assign(document.createElement("dialog"), { ariaLabel: title, className: size });
    const close: Close<T> = (value) => {
      resolve(value);
      element.close();
    };
    element.onclose = () => {
      resolve(undefined);
      render(null, element);
      element.remove();
    };
    render(
      <>
        <h2>{title}</h2>
        {body(close)}
        <button type="button" class="icon close" aria-label="Close" onClick={() => close()}>
          <X />
        </button>
      </>,
      element,
    );
    document.body.append(element);
    element.showModal();
  });
}

/** Gives what makes a press close its dialog before it does its work. */
export function closing(close: () => void): (work: () => unknown) => () => unknown {
  return (work) => () => {
    close();
    return work();
  };
}

export function choose<T>(question: string, choices: [label: string, value: T][], detail = ""): Promise<T | undefined> {
  return dialog<T>(question, (close) => (
    <div class="stack">
      {detail && <p class="lines">{detail}</p>}
      {choices.map(([label, value]) => (
        <button type="button" key={label} onClick={() => close(value)}>
          {label}
        </button>
      ))}
    </div>
  ));
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs what a person asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    await choose("That did not work", [], reasonOf(error));
  }
}

interface ButtonProps {
  press: () => unknown;
  /** For one whose own words do not say all. */
  label?: string;
  look?: "main" | "quiet" | "icon" | "small" | "small main";
  disabled?: boolean;
  children: ComponentChildren;
}

export function Button({ press, label, look, disabled, children }: ButtonProps): JSX.Element {
  const title = look === "icon" ? label : undefined;
  return (
    <button
      type="button"
      class={look}
      aria-label={label}
      title={title}
      disabled={disabled}
      onClick={() => attempt(press)}
    >
      {children}
    </button>
  );
}

interface FormProps {
  submit: (fields: Record<string, string>) => unknown;
  children: ComponentChildren;
}

/** What goes wrong is said within it, so that nothing has to be typed again. */
export function Form({ submit, children }: FormProps): JSX.Element {
  const onSubmit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const fault = form.querySelector(".fault") as HTMLElement;
    if (form.ariaBusy) return;
    [fault.textContent, form.ariaBusy] = ["", "true"];
    try {
      await submit(Object.fromEntries(new FormData(form)) as Record<string, string>);
    } catch (error) {
      fault.textContent = reasonOf(error);
      fault.scrollIntoView({ block: "nearest" });
    }
    form.ariaBusy = null;
  };
  return (
    <form class="fields" onSubmit={onSubmit}>
      {children}
      <p class="fault" role="alert" />
    </form>
  );
}
