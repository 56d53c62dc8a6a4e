// How a sheet is read, for the traveller to correct before it is opened.
import type { Inspected } from "../generated.js";
import { inspect } from "../library.js";
import type { Options } from "../protocol.js";
import { dialog, Form } from "./dialogs.js";
import { Field } from "./Request.js";

export function askAboutColumns(source: string, seen: Inspected, reading: Options): Promise<Options | undefined> {
  return dialog<Options>("What is in each column?", (close) => {
    const submit = async ({ start, ...chosen }: Record<string, string>): Promise<void> => {
      const corrected = seen.columns.filter(([letter, , field]) => chosen[letter] !== field);
      const columns = Object.fromEntries(corrected.map(([letter]) => [letter, chosen[letter]]));
      const options = { ...reading, start: start || undefined, columns };
      const { fault } = await inspect(source, options);
      if (fault) throw new Error(fault);
      close(options);
    };
    return (
      <Form submit={submit}>
        {seen.fault && <p class="whole lines">{seen.fault}</p>}
        {seen.columns.map(([letter, heading, field]) => (
          <label key={letter}>
            {heading || `Column ${letter}`}
            <select name={letter}>
              {!field && <option value="">not known: kept as a private note</option>}
              {seen.fields.map((name) => (
                <option key={name} value={name} selected={name === field}>
                  {name.replaceAll("-", " ")}
                </option>
              ))}
            </select>
          </label>
        ))}
        <Field name="start" label="The date of day 1, if the sheet does not say" type="date" max="9999-12-31" whole />
        <button type="submit" class="main whole">
          Read it like this
        </button>
      </Form>
    );
  });
}
