// The form for what the traveller asks for.
import { element } from "./dom.js";

export type Fields = Record<string, string>;

export const form: HTMLFormElement = element("request");

export function read(): Fields {
  return Object.fromEntries(new FormData(form)) as Fields;
}

/** What someone has typed, while the page was still loading. */
export function typedSoFar(): Fields {
  const inputs = [...form.querySelectorAll<HTMLInputElement>("[name]")];
  const isTyped = (it: HTMLInputElement): boolean => (it.type === "checkbox" ? it.checked : it.value !== "");
  return Object.fromEntries(inputs.filter(isTyped).map((it) => [it.name, it.value]));
}

export function write(fields: Fields): void {
  for (const input of form.querySelectorAll<HTMLInputElement>("[name]")) {
    const value = fields[input.name] ?? "";
    if (input.type === "checkbox") input.checked = value !== "";
    else if (input.value !== value) input.value = value;
  }
}

/** The fields as a request in JSON, or `undefined` if they ask for nothing that can be checked. */
export function request(fields: Fields): string | undefined {
  const number = (name: string): number | undefined => (fields[name] ? Number(fields[name]) : undefined);
  const list = (name: string): string[] | undefined => {
    const items = fields[name]
      ?.split(",")
      .map((it) => it.trim())
      .filter(Boolean);
    return items?.length ? items : undefined;
  };
  const asked = {
    start: fields.start || undefined,
    days: number("days"),
    travellers: number("travellers"),
    must: list("must"),
    without: list("without"),
    needs: list("needs"),
    budget: fields.budget ? { amt: number("budget"), cur: fields.cur?.trim().toUpperCase() || undefined } : undefined,
  };
  return Object.values(asked).some((it) => it !== undefined) ? JSON.stringify({ request: asked }) : undefined;
}

/** What the traveller has said of a sheet's columns, as in `A=date, B=activity`. */
export function columns(): Record<string, string> {
  const pairs = element<HTMLInputElement>("columns")
    .value.split(",")
    .filter((pair) => pair.trim())
    .map((pair) => pair.split("="));
  return Object.fromEntries(pairs.map(([heading = "", field = ""]) => [heading, field]));
}

export function prompt(fields: Fields): string {
  const asked = request(fields);
  const terms = asked ? `The plan will be checked against this, so write it as the request: ${asked}\n` : "";
  return `${PROMPTS.plan}\n${terms}My trip: ${fields.wish ?? ""}`;
}
