// One stop, way, choice or note.
import { EyeOff, GripVertical, Lock, Pencil, Ticket } from "lucide-preact";
import type { JSX } from "preact";
import type { Card } from "../generated.js";
import { draft } from "../kept/history.js";
import { chosenDate, chosenId } from "../trip.js";
import { showCardForm } from "./CardForm.js";
import { Problems } from "./Checks.js";
import { Button } from "./dialogs.js";
import { carried, pickUp, useDragging } from "./drag.js";
import { Picture } from "./symbols.js";

function Marks({ card }: { card: Card }): JSX.Element {
  return (
    <p class="marks">
      {card.booking && (
        <span>
          <Ticket /> {card.booking}
        </span>
      )}
      {card.is_locked && !card.booking && (
        <span>
          <Lock /> Locked
        </span>
      )}
      {card.is_private && (
        <span>
          <EyeOff /> Private
        </span>
      )}
    </p>
  );
}

/** With no date it is an idea. */
export function CardItem({ card, date }: { card: Card; date?: string }): JSX.Element {
  const element = useDragging(card);
  const isAStop = card.kind === "stop";
  const states = {
    chosen: isAStop && card.id === chosenId.value,
    touched: !!card.id && draft.value.report?.touched?.includes(card.id),
    carried: card.key === carried.value?.card.key,
    off: card.is_called_off,
    bed: card.symbol === "accommodation",
  };
  const classes = Object.entries(states)
    .filter(([, isSo]) => isSo)
    .map(([name]) => name);
  const choose = (): void => {
    chosenId.value = card.id ?? undefined;
    if (date) chosenDate.value = date;
  };
  return (
    <li
      class={["card", card.kind, ...classes].join(" ")}
      id={card.key}
      data-stop={isAStop ? card.id : undefined}
      ref={element}
    >
      {date && (
        <p class="when">
          {(isAStop || !card.start?.startsWith("~")) && card.start}
          {card.end && card.end !== card.start && !card.end.startsWith("~") && <small>{card.end}</small>}
        </p>
      )}
      <span class={`badge ${card.symbol}`}>{card.number ?? (card.id && <Picture of={card.symbol} />)}</span>
      <div class="body">
        <div class="what">
          {isAStop ? (
            <button type="button" class="title" dir="auto" aria-pressed={states.chosen} onClick={choose}>
              {card.title}
            </button>
          ) : (
            <span class="title" dir="auto">
              {card.title}
            </span>
          )}
          <p class="facts">
            {card.facts.map((fact, index) => (
              <span key={fact}>{index + 1 < card.facts.length ? `${fact} · ` : fact}</span>
            ))}
          </p>
          {card.lines.map((line) => (
            <p class="line" dir="auto" key={line}>
              {line}
            </p>
          ))}
          <Marks card={card} />
        </div>
        <div class="handles">
          {card.form && (
            <Button look="icon" label={`Change ${card.title}`} press={() => showCardForm(card, date)}>
              <Pencil />
            </Button>
          )}
          {card.can_move && (
            <button
              type="button"
              class="icon handle"
              aria-label={`Move ${card.title}`}
              title="Drag it, or press it"
              onClick={() => pickUp(card)}
            >
              <GripVertical />
            </button>
          )}
        </div>
        <Problems on={card.key} card={card} />
        {card.options.length > 0 && (
          <ul class="cards options">
            {card.options.map((option) => (
              <CardItem key={option.key} card={option} date={date} />
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}
