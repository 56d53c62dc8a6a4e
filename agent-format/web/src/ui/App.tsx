// The frame of the page: its bar, its parts and their tabs.
import {
  CalendarDays,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  FileText,
  Lightbulb,
  Luggage,
  Map as MapIcon,
  Redo2,
  Share2,
  TriangleAlert,
  Undo2,
} from "lucide-preact";
import type { JSX } from "preact";
import { saveABackup } from "../kept/backup.js";
import { isUnkept } from "../kept/drafts.js";
import { draft, redo, steps, undo } from "../kept/history.js";
import { failure, loading } from "../library.js";
import { busy, isStale, refusal, review, type Tab, tab } from "../trip.js";
import { Days } from "./Days.js";
import { Button, said } from "./dialogs.js";
import { Carrying } from "./drag.js";
import { showExport } from "./Export.js";
import { Ideas } from "./Ideas.js";
import { MapPane, TextPane } from "./Panes.js";
import { ReportPanel } from "./Report.js";
import { Start } from "./Start.js";
import { showTrips } from "./Trips.js";

const TABS = [
  ["days", "Days", CalendarDays],
  ["map", "Map", MapIcon],
  ["ideas", "Ideas", Lightbulb],
  ["text", "Text", FileText],
] as const;
const SIGNS = { none: CircleDashed, fails: CircleAlert, partly: TriangleAlert, passes: CircleCheck };

/** No verdict is shown of a draft other than the one on screen. */
function Verdict(): JSX.Element {
  const known = busy.value || isStale.value ? undefined : review.value;
  const tone = known?.tone ?? "none";
  const Sign = SIGNS[tone];
  const waiting = busy.value ? "Working…" : isStale.value ? "Checking…" : "Not checked";
  const show = (): void => {
    tab.value = "days";
    requestAnimationFrame(() => document.getElementById("checks")?.focus());
  };
  return (
    <div role="status" class="verdict">
      <button type="button" id="verdict" class={tone} onClick={show}>
        <Sign /> {known?.headline ?? waiting}
      </button>
    </div>
  );
}

function Bar({ hasATrip }: { hasATrip: boolean }): JSX.Element {
  const view = review.value?.view;
  const [first, last] = [view?.days[0], view?.days.at(-1)];
  return (
    <header class="bar">
      <span class="brand">oitin</span>
      {hasATrip && (
        <div class="name">
          <h1 dir="auto">{view?.title ?? "Your trip"}</h1>
          <span>{first === last ? first?.label : `${first?.label} to ${last?.label}`}</span>
        </div>
      )}
      {hasATrip && <Verdict />}
      <div class="tools">
        {(hasATrip || steps.value.past.length + steps.value.future.length > 0) && (
          <>
            <Button look="icon" label="Undo" disabled={!steps.value.past.length} press={undo}>
              <Undo2 />
            </Button>
            <Button look="icon" label="Redo" disabled={!steps.value.future.length} press={redo}>
              <Redo2 />
            </Button>
          </>
        )}
        <Button look="quiet" label="My trips" press={showTrips}>
          <Luggage /> <span>My trips</span>
        </Button>
        {hasATrip && (
          <Button look="main" label="Take it along" press={showExport}>
            <Share2 /> <span>Take it along</span>
          </Button>
        )}
      </div>
    </header>
  );
}

function Notices(): JSX.Element {
  return (
    <section class="notices" aria-label="The page's state">
      {loading.value && !failure.value && (
        <progress value={loading.value.share} aria-label={`Loading ${loading.value.what}`} />
      )}
      {failure.value && (
        <p role="alert">
          Could not load {failure.value.what}. Are you online? If so, reload the page.
          <Button look="small" press={failure.value.retry}>
            Try again
          </Button>
        </p>
      )}
      {refusal.value && <p role="alert">Not checked: {refusal.value}</p>}
      {isUnkept.value && (
        <p role="alert">
          This browser will not keep your trip, so save it before you leave.
          <Button look="small" press={() => saveABackup(draft.value)}>
            Save a backup
          </Button>
        </p>
      )}
      <div id="said" role="status">
        {said.value}
      </div>
    </section>
  );
}

function Tabs(): JSX.Element {
  const choose = (name: Tab) => (): void => {
    tab.value = name;
  };
  return (
    <nav class="tabs" aria-label="Parts of the planner">
      {TABS.map(([name, label, Icon]) => (
        <button type="button" key={name} class={`to-${name}`} aria-current={tab.value === name} onClick={choose(name)}>
          <Icon /> {label}
        </button>
      ))}
    </nav>
  );
}

export function App(): JSX.Element {
  const hasATrip = draft.value.text.trim() !== "" || tab.value === "text";
  return (
    <>
      <Bar hasATrip={hasATrip} />
      <Notices />
      {hasATrip ? (
        <main class={`planner on-${tab.value}`} key={draft.value.key}>
          <Tabs />
          <Days />
          <MapPane />
          {tab.value === "text" && <TextPane />}
          <Ideas />
          <ReportPanel />
          <Carrying />
        </main>
      ) : (
        <Start key={draft.value.key} />
      )}
    </>
  );
}
