// The form of one card.
import type { JSX } from "preact";
import { act } from "../actions.js";
import type { Action, Card, Form as Values } from "../generated.js";
import { maps, review } from "../trip.js";
import { Button, closing, dialog, Form } from "./dialogs.js";
import { showPlaces } from "./Ideas.js";
import { Currency, Field, Tick } from "./Request.js";

const STATUSES: Record<string, string> = {
  "": "Not booked",
  tentative: "Not confirmed",
  confirmed: "Booked",
  done: "Done",
  skipped: "Skipped",
  cancelled: "Cancelled",
  unknown: "Not known",
};

function Fields({ was, isAWay }: { was: Values; isAWay: boolean }): JSX.Element {
  // With a reference and no status, it counts as booked.
  const statuses = Object.entries(was.reference && !was.status ? { ...STATUSES, "": "Has a reference" } : STATUSES);
  return (
    <>
      {was.name !== null && <Field name="name" label="Name" defaultValue={was.name} required whole />}
      {was.start !== null && (
        <Field name="start" label={isAWay ? "Leaves" : "Time"} type="time" defaultValue={was.start} />
      )}
      {was.end !== null && <Field name="end" label={isAWay ? "Arrives" : "Until"} type="time" defaultValue={was.end} />}
      {was.minutes !== null && (
        <Field name="minutes" label="Minutes" type="number" min={0} defaultValue={was.minutes} />
      )}
      <div class="fields whole">
        <Field name="price" label="Price" type="number" min={0} step="any" defaultValue={was.price} />
        <Currency name="currency" defaultValue={was.currency} />
        <label>
          Booking
          <select name="status">
            {statuses
              .filter(([value]) => value !== "unknown" || value === was.status)
              .map(([value, label]) => (
                <option key={value} value={value} selected={value === was.status}>
                  {label}
                </option>
              ))}
          </select>
        </label>
        {was.reference !== null && <Field name="reference" label="Reference" defaultValue={was.reference} />}
      </div>
      {was.hours !== null && (
        <Field name="hours" label="Opening hours" placeholder="Tu-Su 10:00-18:00" defaultValue={was.hours} whole />
      )}
      <label>
        Note <textarea name="note" rows={2} defaultValue={was.note} />
      </label>
      <label>
        Private note <textarea name="private_note" rows={2} defaultValue={was.private_note} />
      </label>
      <Tick name="is_fixed" label="Lock its day and time" isOn={was.is_fixed} />
      <Tick name="is_private" label="Keep it out of shared copies" isOn={was.is_private} />
    </>
  );
}

/** With no date it is an idea. */
export function showCardForm(card: Card, date?: string): Promise<unknown> {
  const [was, id, isAWay] = [card.form as Values, card.id as string, card.kind === "way"];
  return dialog(card.title, (close) => {
    const save = async (fields: Record<string, string>): Promise<void> => {
      const form = { ...was, ...fields, is_fixed: "is_fixed" in fields, is_private: "is_private" in fields };
      await act({ do: "set", id, is_a_way: isAWay, was, form });
      close();
    };
    const instead = closing(close);
    const doing = (action: Action): (() => unknown) => instead(() => act(action));
    const canBePut = !date && card.can_move && card.symbol !== "accommodation" && review.value?.view.days.length;
    return (
      <>
        <Form submit={save}>
          <Fields was={was} isAWay={isAWay} />
          <button type="submit" class="main whole">
            Save
          </button>
        </Form>
        <p class="buttons apart">
          {!!canBePut && (
            <Button look="small" press={doing({ do: "put", id, date: null, after: null })}>
              Put it on the best day
            </Button>
          )}
          {card.alternatives.map((name) => (
            <Button key={name} look="small" press={doing({ do: "replace", id, name })}>
              Go to {name} instead
            </Button>
          ))}
          {!isAWay && maps.value.length > 0 && (
            <Button look="small" press={instead(() => showPlaces(card))}>
              Find it on the map
            </Button>
          )}
          {card.can_drop && (
            <Button look="small" press={doing({ do: "drop", id })}>
              Keep it as an idea
            </Button>
          )}
          {card.can_remove && (
            <Button look="small" press={doing({ do: "remove", id })}>
              Remove it
            </Button>
          )}
        </p>
      </>
    );
  });
}
