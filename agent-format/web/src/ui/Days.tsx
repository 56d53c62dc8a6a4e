// The days, each with its cards, and what can be done to a whole day.
import { Clock, CloudRain, Ellipsis, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { Fragment } from "preact";
import { act } from "../actions.js";
import type { Card, DayView } from "../generated.js";
import { saveABackup } from "../kept/backup.js";
import { draft } from "../kept/history.js";
import { chosenDate, day as chosenDay, review } from "../trip.js";
import { CardItem } from "./Card.js";
import { Checks, Problems } from "./Checks.js";
import { Button, choose, dialog, Form } from "./dialogs.js";
import { Slot } from "./drag.js";
import { Dates, Field, Rates, showRequest } from "./Request.js";
import { Credits, plan } from "./Start.js";

function isTimed(day: DayView): boolean {
  return day.cards.some((card) => card.start && card.can_move);
}

function late(day: DayView): Promise<unknown> {
  const places = new Map(
    day.cards.filter((it) => it.kind === "stop" && !it.is_called_off).map((it) => [it.id, it.title]),
  );
  return dialog(`We are late on ${day.label}`, (close) => (
    <Form
      submit={({ time, at }) =>
        act({ do: "arrange" }, { local_time: `${day.date}T${time}`, at: at || undefined }).then(() => close())
      }
    >
      <Field
        name="time"
        label="The time there"
        type="time"
        defaultValue={new Date().toTimeString().slice(0, 5)}
        required
      />
      <label>
        We are at
        <select name="at">
          {[...places].map(([id, title]) => (
            <option key={id} value={id ?? ""}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <button type="submit" class="main whole">
        Mend the rest of the day
      </button>
    </Form>
  ));
}

type Choices = [string, () => unknown][];

function choicesFor(day: DayView, days: DayView[]): Choices {
  const canMove = (it: DayView): boolean => it.cards.some((card) => card.can_move);
  const others = days.filter((it) => it !== day && (canMove(it) || canMove(day)));
  const choices: Choices = others.map((it) => [
    `Swap with ${it.label}`,
    () => act({ do: "arrange" }, { swap: [[day.date, it.date]] }),
  ]);
  if (day.cards.filter((card) => card.can_move && card.position).length > 1)
    choices.unshift(["Take the shortest way round", () => act({ do: "arrange" }, { shortest: true, day: [day.date] })]);
  if (days.length > 1)
    choices.push(["Remove this day, and keep its stops as ideas", () => act({ do: "remove", id: day.date })]);
  return choices;
}

function OnTheDay({ day }: { day: DayView }): JSX.Element {
  return (
    <>
      {isTimed(day) && (
        <Button look="small" label={`We are late on ${day.label}`} press={() => late(day)}>
          <Clock /> We are late
        </Button>
      )}
      {day.is_outdoors && (
        <Button
          look="small"
          label={`It rains on ${day.label}`}
          press={() => act({ do: "arrange" }, { rain: [day.date] })}
        >
          <CloudRain /> It rains
        </Button>
      )}
    </>
  );
}

function Day({ day, days }: { day: DayView; days: DayView[] }): JSX.Element {
  const followed = day.cards.filter((card) => card.after);
  const startsAtABed = day.cards[0]?.after && day.cards[0].symbol === "accommodation";
  const choices = choicesFor(day, days);
  const more = async (): Promise<unknown> => (await choose(day.label, choices))?.();
  const show = (): void => {
    chosenDate.value = day.date;
  };
  return (
    <section class={day === chosenDay.value ? "day chosen" : "day"} id={day.date} aria-label={day.label} data-zone>
      <header>
        <h2>
          <button type="button" onClick={show}>
            <small>Day {days.indexOf(day) + 1}</small> {day.label}
          </button>
        </h2>
        <OnTheDay day={day} />
        {choices.length > 0 && (
          <Button look="icon" label={`More for ${day.label}`} press={more}>
            <Ellipsis />
          </Button>
        )}
      </header>
      {day.note && (
        <p class="theme" dir="auto">
          {day.note}
        </p>
      )}
      <Problems on={day.date} />
      <ol class="cards">
        {!startsAtABed && <Slot day={day} next={followed[0]} />}
        {day.cards.map((card) => (
          <Fragment key={card.key}>
            <CardItem card={card} date={day.date} />
            {card.after && <Slot day={day} card={card} next={followed[followed.indexOf(card) + 1]} />}
          </Fragment>
        ))}
      </ol>
      {day.cards.every((card) => !card.number && !card.options.length) && (
        <p class="empty">Nothing is planned yet. Move an idea here.</p>
      )}
      <p class="help">{[day.night && `Night at ${day.night}`, day.cost].filter(Boolean).join(" · ")}</p>
    </section>
  );
}

/** While the trip is under way. */
function Next({ card, day }: { card: Card; day: DayView }): JSX.Element {
  return (
    <section class="next" aria-label="Next">
      <p class="eyebrow">Next, at {card.start}</p>
      <h2 dir="auto">{card.title}</h2>
      <p>{[...card.facts, card.booking].filter(Boolean).join(" · ")}</p>
      <p class="buttons">
        <Button look="small" press={() => document.getElementById(day.date)?.scrollIntoView()}>
          Today's plan
        </Button>
        <OnTheDay day={day} />
      </p>
    </section>
  );
}

function NoDates(): JSX.Element {
  return (
    <section class="panel">
      <h2>When do you go?</h2>
      <Form submit={plan}>
        <Field name="wish" label="The town" placeholder="Lisbon" whole />
        <Dates required />
        <Field name="stay" label="Where you sleep" placeholder="The hotel's name" whole />
        <button type="submit" class="main whole">
          Make the days
        </button>
      </Form>
    </section>
  );
}

export function Days(): JSX.Element {
  const { view, next } = review.value ?? {};
  const today = view?.days.find((day) => day.cards.some((card) => card.key === next));
  const card = today?.cards.find((it) => it.key === next);
  return (
    <div class="pane days">
      {today && card && <Next card={card} day={today} />}
      <Checks />
      {view?.title && !view.days.length && <NoDates />}
      {view?.days.map((day) => (
        <Day key={day.date} day={day} days={view.days} />
      ))}
      {!!view?.days.length && (
        <>
          <p class="buttons">
            <Button press={() => act({ do: "extend" })}>
              <Plus /> Add a day
            </Button>
            <Button press={showRequest}>Dates and wishes</Button>
          </p>
          <section class="panel" id="costs">
            <h2>Costs</h2>
            {view.totals.map((line) => (
              <p key={line}>{line}</p>
            ))}
            <Rates />
          </section>
        </>
      )}
      <p class="help">
        This trip is kept only in this browser. Safari clears a site that you have not opened for a week.
      </p>
      <p class="buttons">
        <Button look="small" press={() => saveABackup(draft.value)}>
          Save a backup
        </Button>
      </p>
      <Credits />
    </div>
  );
}
