// What the last change did.
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { act, actAgain } from "../actions.js";
import type { Doubt } from "../generated.js";
import { amend, draft } from "../kept/history.js";
import { Button } from "./dialogs.js";

function Lines({ lines }: { lines: string[] }): JSX.Element {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line} dir="auto">
          {line}
        </li>
      ))}
    </ul>
  );
}

function DoubtNote({ doubt }: { doubt: Doubt }): JSX.Element {
  return (
    <div class="doubt">
      <p>{doubt.message}</p>
      <p class="buttons">
        {doubt.places.map(([place_id, label]) => (
          <Button key={place_id} look="small" press={() => act({ do: "pin", id: doubt.id, place_id })}>
            {label}
          </Button>
        ))}
      </p>
    </div>
  );
}

export function ReportPanel(): JSX.Element {
  const { report } = draft.value;
  return (
    <div class="reporting" aria-live="polite">
      {report && (
        <section id="report" class={report.is_refused ? "panel refused" : "panel"} aria-label="The last change">
          <header>
            <h2>{report.summary}</h2>
            <Button look="icon" label="Hide the report" press={() => amend({ report: undefined })}>
              <X />
            </Button>
          </header>
          <Lines lines={report.lines} />
          {report.doubts?.map((doubt) => (
            <DoubtNote key={doubt.id} doubt={doubt} />
          ))}
          <div class="help">
            <Lines lines={report.notices} />
          </div>
          {!!report.details?.length && (
            <details>
              <summary>What else changed</summary>
              <Lines lines={report.details} />
            </details>
          )}
          <p class="buttons">
            {report.can_drop && (
              <Button look="small" press={() => actAgain({ drop: true })}>
                Leave out as few stops as it takes
              </Button>
            )}
            {report.can_force && (
              <Button look="small" press={() => actAgain({ as_is: true })}>
                Do it anyway
              </Button>
            )}
            {report.can_refresh && (
              <Button look="small" press={() => act({ do: "locate" }, { refresh: true })}>
                Take the map's word for all
              </Button>
            )}
          </p>
        </section>
      )}
    </div>
  );
}
