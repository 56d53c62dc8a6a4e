// What the traveller asks for, as a request and as a prompt.
import type { Fields } from "./kept/drafts.js";

/** The names in a field, each on a line of its own or with commas between. */
export function names(text: string = ""): string[] {
  const items = text.split(text.trim().includes("\n") ? "\n" : ",");
  return items.map((it) => it.trim()).filter(Boolean);
}

/** The fields as a request in JSON, or `undefined` if they ask for nothing that can be checked. */
export function request(fields: Fields): string | undefined {
  const number = (name: string): number | undefined => (fields[name] ? Number(fields[name]) : undefined);
  const list = (name: string): string[] | undefined => (names(fields[name]).length ? names(fields[name]) : undefined);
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

export function prompt(fields: Fields): string {
  const asked = request(fields);
  const terms = asked ? `The plan will be checked against this, so write it as the request: ${asked}\n` : "";
  const stay = fields.stay ? `. We stay at ${fields.stay}` : "";
  return `${PROMPTS.plan}\n${terms}My trip: ${fields.wish ?? ""}${stay}`;
}
