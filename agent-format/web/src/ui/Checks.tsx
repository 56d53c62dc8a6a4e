// What is wrong and what is not checked, each with what can be done about it.
import { CircleAlert, Info, MapPinned, MessageSquare, TriangleAlert, WandSparkles } from "lucide-preact";
import type { JSX } from "preact";
import { act, copyFeedback, inTurn, tryOut } from "../actions.js";
import type { Card, Problem, Screen } from "../generated.js";
import { commit, draft } from "../kept/history.js";
import { isStale, offer, review, tab } from "../trip.js";
import { Button, dialog } from "./dialogs.js";
import { Rates, showRequest } from "./Request.js";
import { checkAgainstTheMap } from "./Sources.js";

const SIGNS = { error: CircleAlert, warning: TriangleAlert, advice: Info };

/** Shows the ways to mend the trip side by side, and changes nothing until one is chosen. */
async function mend(): Promise<void> {
  const drop = offer.value?.drops;
  const { choices } = await inTurn(() => tryOut({ do: "arrange" }, { choices: true, drop }));
  const pick = (close: (choice: number) => void): JSX.Element => (
    <div class="choices">
      {choices.map((choice, index) => (
        <section class="panel" key={choice.summary}>
          <h3>{choice.summary}</h3>
          {choice.gains.map((it) => (
            <p class="gain" key={it}>
              For it: {it}
            </p>
          ))}
          {choice.costs.map((it) => (
            <p class="loss" key={it}>
              Against it: {it}
            </p>
          ))}
          <ul>
            {choice.changes.map((it) => (
              <li key={it.message}>{it.message}</li>
            ))}
          </ul>
          <button type="button" class={index ? "" : "main"} onClick={() => close(index + 1)}>
            Take {choices.length > 1 ? `plan ${index + 1}` : "this plan"}
          </button>
        </section>
      ))}
    </div>
  );
  const choose = await dialog<number>("How should it be mended?", pick, choices.length > 1 ? "wide" : "");
  if (choose) await act({ do: "arrange" }, { choose, drop });
}

function MendButton(): JSX.Element {
  return (
    <Button look="small main" press={mend}>
      <WandSparkles /> {offer.value?.drops ? "Mend it, leaving something out" : "Mend it"}
    </Button>
  );
}

function Remedy({ screen }: { screen: Screen }): JSX.Element {
  const showText = (): void => {
    tab.value = "text";
  };
  if (screen === "rates") return <Rates />;
  if (screen === "request")
    return (
      <Button look="small" press={showRequest}>
        Change the dates or wishes
      </Button>
    );
  if (screen === "text")
    return (
      <Button look="small" press={showText}>
        Show the text
      </Button>
    );
  return (
    <>
      <Button look="small" press={() => commit({ text: draft.value.since, since: undefined })}>
        Go back to the version before
      </Button>
      <Button look="small" press={() => commit({ since: undefined })}>
        Accept the changed facts
      </Button>
    </>
  );
}

function ProblemNote({ problem, card }: { problem: Problem; card?: Card }): JSX.Element {
  const [Sign, at] = [SIGNS[problem.severity], problem.guess];
  const isMended = offer.value?.mends.includes(review.value?.problems.indexOf(problem) ?? -1);
  const id = problem.is_of_the_place && card?.can_drop ? card.id : null;
  return (
    <div class={`problem ${problem.severity}`}>
      <Sign role="img" aria-label={problem.severity} aria-hidden={false} />
      <div>
        <p class="message">{problem.message}</p>
        {problem.help && <p class="help">{problem.help}</p>}
        <div class="buttons remedies" inert={isStale.value}>
          {isMended && <MendButton />}
          {at !== null && (
            <Button look="small" press={() => act({ do: "guess", at })}>
              Take the likeliest reading
            </Button>
          )}
          {id &&
            card?.alternatives.map((name) => (
              <Button key={name} look="small" press={() => act({ do: "replace", id, name })}>
                Go to {name} instead
              </Button>
            ))}
          {id && (
            <Button look="small" press={() => act({ do: "drop", id })}>
              Keep it as an idea
            </Button>
          )}
          {problem.screen && <Remedy screen={problem.screen} />}
        </div>
      </div>
    </div>
  );
}

/** Those of one card, of one day, or with `null` of the whole trip. */
export function Problems({ on, card }: { on: string | null; card?: Card }): JSX.Element {
  const own = review.value?.problems.filter((it) => it.on === on);
  return (
    <>
      {own?.map((it) => (
        <ProblemNote key={it.message} problem={it} card={card} />
      ))}
    </>
  );
}

export function Checks(): JSX.Element | null {
  if (!review.value) return null;
  const { problems, gaps, checked, view, has_feedback } = review.value;
  const below = problems.filter((it) => it.on && it.severity !== "advice");
  const show = (on: string | null): void => document.getElementById(on ?? "")?.scrollIntoView({ block: "center" });
  return (
    <section id="checks" class="checks" aria-label="The checks" tabIndex={-1}>
      <Problems on={null} />
      {below.length > 0 && (
        <ul class="index">
          {below.map((it) => (
            <li key={it.message} class={it.severity}>
              <button type="button" onClick={() => show(it.on)}>
                {it.message}
              </button>
            </li>
          ))}
        </ul>
      )}
      {offer.value?.obstacle && <p class="help">{offer.value.obstacle}.</p>}
      {view.title && (
        <details>
          <summary>{gaps.length ? "What could not be checked" : "What was checked"}</summary>
          <ul>
            {gaps.map((gap) => (
              <li key={gap}>{gap}</li>
            ))}
          </ul>
          <p class="help">{checked} Prices are never checked, and a map can be out of date.</p>
        </details>
      )}
      <div class="buttons" inert={isStale.value}>
        {!!offer.value?.mends.length && below.length > 1 && <MendButton />}
        {view.title && (
          <Button look="small" press={checkAgainstTheMap}>
            <MapPinned /> Check against the map
          </Button>
        )}
        {has_feedback && (
          <Button look="small" press={copyFeedback}>
            <MessageSquare /> Copy feedback for my chat
          </Button>
        )}
      </div>
    </section>
  );
}
