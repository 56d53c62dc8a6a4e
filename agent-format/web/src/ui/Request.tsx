// The form for what the traveller asks for, and that for the rates of currencies.
import type { InputHTMLAttributes, JSX } from "preact";
import { act } from "../actions.js";
import { amend, commit, draft } from "../kept/history.js";
import { review } from "../trip.js";
import { dialog, Form } from "./dialogs.js";

const NEEDS = ["wheelchair", "vegetarian", "vegan", "halal", "kosher", "gluten-free"];

type FieldProps = InputHTMLAttributes<HTMLInputElement> & { name: string; label: string; whole?: boolean };

/** Unless it is given a value, it has that of the draft's form. */
export function Field({ label, whole, ...input }: FieldProps): JSX.Element {
  return (
    <label class={whole ? "whole" : undefined}>
      {label}
      <input defaultValue={draft.peek().form[input.name]} {...(input as InputHTMLAttributes<HTMLInputElement>)} />
    </label>
  );
}

export function Tick({
  name,
  label,
  value,
  isOn,
}: {
  name: string;
  label: string;
  value?: string;
  isOn: boolean;
}): JSX.Element {
  return (
    <label class="tick">
      <input type="checkbox" name={name} value={value ?? "on"} defaultChecked={isOn} /> {label}
    </label>
  );
}

export function Currency(props: { name: string; defaultValue?: string }): JSX.Element {
  return (
    <Field label="Currency" placeholder="EUR" pattern=" *[A-Za-z]{3} *" title="Three letters, such as EUR" {...props} />
  );
}

export function Dates({ required }: { required?: boolean }): JSX.Element {
  return (
    <>
      <Field name="start" label="First day" type="date" max="9999-12-31" required={required} />
      <Field name="days" label="Days" type="number" min={1} max={366} required={required} />
    </>
  );
}

export function Wishes(): JSX.Element {
  const { form } = draft.peek();
  return (
    <>
      <Field name="travellers" label="Travellers" type="number" min={1} max={99} />
      <label>
        Needs
        <select name="needs">
          <option value="">none</option>
          {NEEDS.map((need) => (
            <option key={need} selected={need === form.needs}>
              {need}
            </option>
          ))}
        </select>
      </label>
      <Field name="budget" label="Budget" type="number" min={1} step="any" />
      <Currency name="cur" />
      <Tick name="without" label="No car" value="drive" isOn={!!form.without} />
    </>
  );
}

export function showRequest(): Promise<unknown> {
  const first = review.value?.view.days[0]?.date;
  return dialog("Dates and wishes", (close) => {
    const shift = async ({ start }: Record<string, string>): Promise<void> => {
      await act({ do: "shift" }, { start });
      if (draft.value.form.start) amend({ form: { ...draft.value.form, start } });
      close();
    };
    const hold = (form: Record<string, string>): void => {
      commit({ form: { wish: draft.value.form.wish ?? "", ...form } });
      close();
    };
    return (
      <div class="stack">
        {first && (
          <Form submit={shift}>
            <Field name="start" label="The trip begins on" type="date" defaultValue={first} max="9999-12-31" required />
            <button type="submit">Move the trip</button>
          </Form>
        )}
        {!draft.value.isExample && (
          <>
            <h3>Hold the plan to this</h3>
            <Form submit={hold}>
              <Dates />
              <label class="whole">
                Must see
                <textarea name="must" rows={2} defaultValue={draft.value.form.must} />
              </label>
              <Wishes />
              <button type="submit" class="main">
                Save
              </button>
            </Form>
          </>
        )}
      </div>
    );
  });
}

/** A field for each rate that is wanted. The page fetches none, and guesses none. */
export function Rates(): JSX.Element {
  return (
    <>
      {review.value?.rates.map(([currency, own]) => (
        <Form key={currency} submit={({ value }) => act({ do: "rate", currency, value })}>
          <Field name="value" label={`1 ${currency} in ${own}`} type="number" min={0} step="any" required />
          <button type="submit">Use this rate</button>
        </Form>
      ))}
    </>
  );
}
