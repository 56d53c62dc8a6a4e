// The stops that are on no day, and the search of the map.
import { type Signal, signal, useSignal } from "@preact/signals";
import { Check, Plus, Search as SearchIcon, Sparkles } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { act } from "../actions.js";
import type { Card, Spot } from "../generated.js";
import { draft } from "../kept/history.js";
import { ask } from "../library.js";
import { day, maps, review } from "../trip.js";
import { CardItem } from "./Card.js";
import { Button, closing, dialog, reasonOf } from "./dialogs.js";
import { IdeaSlot } from "./drag.js";
import { checkAgainstTheMap } from "./Sources.js";
import { Picture } from "./symbols.js";

const TYPING_PAUSE_MS = 200;
const KINDS = ["Museums", "Cafés", "Restaurants", "Parks"];

/** What the last search found, for the map to show. */
export const found: Signal<Spot[]> = signal([]);

interface SearchProps {
  words: Signal<string>;
  /** The button for one place. */
  take: (spot: Spot) => JSX.Element;
}

function Search({ words, take }: SearchProps): JSX.Element {
  const answer = useSignal<{ words: string; spots: Spot[]; fault?: string }>();
  const [typed, { text }, lent] = [words.value.trim(), draft.value, maps.value];
  useEffect(() => {
    let isWanted = true;
    const search = async (): Promise<void> => {
      const asked =
        typed && lent.length ? ask({ ask: "find", words: typed, date: day.value?.date ?? null }, text, {}, lent) : [];
      const result = await Promise.resolve(asked).then(
        (spots) => ({ spots }),
        (error) => ({ spots: [], fault: reasonOf(error) }),
      );
      if (isWanted) [answer.value, found.value] = [{ words: typed, ...result }, result.spots];
    };
    const timer = setTimeout(search, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [typed, text, lent]);
  const type = (event: Event): void => {
    words.value = (event.target as HTMLInputElement).value;
  };
  const hasNothing = typed && lent.length > 0 && answer.value?.words === typed && !answer.value.spots.length;
  return (
    <>
      <label class="search">
        <SearchIcon />
        <input
          type="search"
          aria-label="Search for a place"
          placeholder="A name, or a kind of place"
          value={words.value}
          onInput={type}
        />
      </label>
      <ul class="spots">
        {answer.value?.spots.map((spot) => (
          <li key={spot.place_id}>
            <span class={`badge ${spot.cat}`}>
              <Picture of={spot.cat} />
            </span>
            <div>
              <b dir="auto">{spot.name}</b>
              <p class="facts">
                {[spot.kind, spot.km !== null && `${spot.km} km`, spot.addr, spot.hours].filter(Boolean).join(" · ")}
              </p>
            </div>
            {take(spot)}
          </li>
        ))}
      </ul>
      <p class="help" role="status">
        {hasNothing && (answer.value?.fault ?? "Your maps have no such place near this trip.")}
      </p>
    </>
  );
}

/** Lets the traveller say which place on the map a stop is. */
export function showPlaces(card: Card): Promise<unknown> {
  const words = signal(card.title);
  return dialog(`Which place is ${card.title}?`, (close) => {
    const instead = closing(close);
    const pin = (spot: Spot): unknown => act({ do: "pin", id: card.id as string, place_id: spot.place_id });
    const take = (spot: Spot): JSX.Element => (
      <Button look="small" label={`This one: ${spot.name}`} press={instead(() => pin(spot))}>
        This one
      </Button>
    );
    return <Search words={words} take={take} />;
  }).finally(() => {
    found.value = [];
  });
}

function Add({ spot }: { spot: Spot }): JSX.Element {
  if (spot.is_in_the_trip) return <Check role="img" aria-label="In the trip" aria-hidden={false} />;
  return (
    <Button look="icon" label={`Add ${spot.name}`} press={() => act({ do: "add", spot })}>
      <Plus />
    </Button>
  );
}

export function Ideas(): JSX.Element {
  const words = useSignal("");
  const view = review.value?.view;
  const typed = words.value.trim();
  const searchFor = (kind: string) => (): void => {
    words.value = kind;
  };
  const addByName = async (): Promise<void> => {
    await act({ do: "names", names: typed });
    words.value = "";
  };
  const canFill = view?.days.length && view.ideas.some((it) => it.can_move && it.symbol !== "accommodation");
  return (
    <section class="pane ideas" aria-label="Ideas" data-zone>
      <header>
        <h2>Ideas</h2>
        {!!canFill && (
          <Button look="small main" press={() => act({ do: "arrange" }, { fill: true })}>
            <Sparkles /> Fill the days
          </Button>
        )}
      </header>
      {view?.title && (
        <>
          <Search words={words} take={(spot) => <Add spot={spot} />} />
          <p class="buttons">
            {typed && (
              <Button look="small" press={addByName}>
                <Plus /> Add “{typed}” by its name
              </Button>
            )}
            {!typed &&
              maps.value.length > 0 &&
              KINDS.map((kind) => (
                <Button key={kind} look="small" press={searchFor(kind)}>
                  {kind}
                </Button>
              ))}
            {maps.value.length === 0 && (
              <Button look="small" press={checkAgainstTheMap}>
                Get a map to search
              </Button>
            )}
          </p>
          <ul class="cards">
            <IdeaSlot />
            {view.ideas.map((card) => (
              <CardItem key={card.key} card={card} />
            ))}
          </ul>
          {!view.ideas.length && <p class="empty">Places that are on no day wait here.</p>}
        </>
      )}
    </section>
  );
}
