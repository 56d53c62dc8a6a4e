// Where real facts come from: the kept maps, a file, or a service that the traveller has agreed to.
import { type Signal, signal, useSignal } from "@preact/signals";
import { Download, FolderOpen, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { act, inTurn } from "../actions.js";
import { chooseFiles } from "../files.js";
import type { Area, Areas } from "../generated.js";
import { draft, hasOwnTrip } from "../kept/history.js";
import { forgetMap, keepMap, keptMaps } from "../kept/maps.js";
import { ask } from "../library.js";
import { fetchSlice, type Progress } from "../slices.js";
import { maps } from "../trip.js";
import { attempt, Button, type Close, choose, closing, dialog, Form, say } from "./dialogs.js";
import { Field } from "./Request.js";

export const MAP_FILES = [".pbf", ".zip", ".map"];
const TILES_AGREED = "oitin-tiles";
const MOST_ROWS_NAMED = 10;

function hasAgreed(): boolean {
  try {
    return localStorage.getItem(TILES_AGREED) !== null;
  } catch {
    return false;
  }
}

/** Whether the traveller lets the map fetch its streets from OpenFreeMap. */
export const usesTiles: Signal<boolean> = signal(hasAgreed());
/** What the map has under its pins. */
export const ground: Signal<"drawn" | "plain" | "failed"> = signal("drawn");

function agreeToTiles(agrees: boolean): void {
  usesTiles.value = agrees;
  if (agrees) localStorage.setItem(TILES_AGREED, "yes");
  else localStorage.removeItem(TILES_AGREED);
}

export async function askForTiles(): Promise<void> {
  const learns =
    "OpenFreeMap will learn your internet address and which parts of the map you look at, and so where your stops are. " +
    "It gets no names or dates. Its streets are only drawn: they check nothing.";
  if (await choose("Draw the streets from OpenFreeMap?", [["Use OpenFreeMap from now on", true]], learns))
    agreeToTiles(true);
}

/** `undefined` if the traveller stops it. */
async function withProgress<T>(
  title: string,
  work: (tell: Progress, stop: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const [state, stop] = [signal<{ what: string; share?: number }>({ what: "Starting" }), new AbortController()];
  let end: Close<void> = () => {};
  const Shown = (): JSX.Element => (
    <div class="stack">
      <p role="status">{state.value.what}…</p>
      {state.value.share === undefined ? (
        <progress key="busy" aria-label={title} />
      ) : (
        <progress value={state.value.share} aria-label={title} />
      )}
      <Button press={() => end()}>Stop</Button>
    </div>
  );
  dialog<void>(title, (close) => {
    end = close;
    return <Shown />;
  }).then(() => stop.abort());
  const tell: Progress = (what, share) => {
    state.value = { what, share };
  };
  try {
    return await work(tell, stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    end();
  }
}

async function add(
  name: string,
  source: string,
  get: (tell: Progress, stop: AbortSignal) => Promise<Blob>,
): Promise<boolean> {
  const made = await withProgress(`Adding ${name}`, async (tell, stop) => {
    const file = await get(tell, stop);
    tell("Reading it");
    return keepMap(file, name, source, (share) => tell("Reading it", share), stop);
  });
  if (made?.skipped.length) {
    const named = made.skipped.slice(0, MOST_ROWS_NAMED).join("\n");
    await choose(`Rows of this timetable were left out: ${made.skipped.length}`, [], named);
  }
  if (made) say(`This browser now keeps ${name}.`);
  return !!made;
}

const areasOfTheTrip = (town?: string): Promise<Areas> => ask({ ask: "areas" }, draft.value.text, { town }, maps.value);

async function locateWithNewMaps(): Promise<void> {
  if (hasOwnTrip()) await act({ do: "locate" });
}

export async function openMaps(files: File[]): Promise<void> {
  for (const file of files) {
    const name = file.name.replace(/(-latest)?(\.osm)?\.\w+$/, "");
    if (!(await add(name, file.name, async () => file))) return;
  }
  await locateWithNewMaps();
}

async function fetchAreas(areas: Area[]): Promise<void> {
  for (const area of areas) {
    const source = `the area ${area.edges.join(", ")} from SliceOSM`;
    if (!(await add(area.name, source, (tell, stop) => fetchSlice(area, tell, stop)))) return;
  }
  await locateWithNewMaps();
}

function Kept(): JSX.Element {
  return (
    <ul class="rows">
      {keptMaps.value.map(([key, { about, bytes }]) => (
        <li key={key}>
          <div>
            <b>{about.name}</b>
            <p class="help">
              {about.timetable
                ? `Timetable of ${about.timetable[0]}, ${about.timetable[1]} to ${about.timetable[2]}`
                : `Map of ${about.date}`}
              {` · ${(bytes.size / 1e6).toFixed(1)} MB · ${about.licence}`}
            </p>
          </div>
          <Button look="icon" label={`Delete ${about.name}`} press={() => forgetMap(key)}>
            <Trash2 />
          </Button>
        </li>
      ))}
    </ul>
  );
}

function Sources({ areas, close }: { areas?: Areas; close: () => void }): JSX.Element {
  const lacking = useSignal(areas?.lacking ?? []);
  const instead = closing(close);
  const findTown = async ({ town }: Record<string, string>): Promise<void> => {
    lacking.value = (await areasOfTheTrip(town)).lacking;
    if (!lacking.value.length) throw new Error(`This browser keeps a map of ${town} already.`);
  };
  return (
    <div class="stack">
      <p>
        A map knows where each stop is, when it is open and how long each walk takes. This browser keeps it, for use
        offline too.
      </p>
      {lacking.value.length > 0 ? (
        <>
          {lacking.value.map((area) => (
            <Button key={area.edges.join()} look="main" press={instead(() => fetchAreas([area]))}>
              <Download /> Fetch {area.name} from SliceOSM
            </Button>
          ))}
          <p class="help">
            SliceOSM, a service of OpenStreetMap US, will learn your internet address and that area, to about 5 km. It
            gets no stops, names or dates. A city can be 50 MB or more.
          </p>
        </>
      ) : (
        <Form submit={findTown}>
          <Field name="town" label="A map of which town?" placeholder="Lisbon" required />
          <button type="submit">Look it up</button>
        </Form>
      )}
      <Button press={() => chooseFiles((files) => attempt(instead(() => openMaps(files))), MAP_FILES.join())}>
        <FolderOpen /> Open a map or a timetable
      </Button>
      <p class="help">That sends nothing. It takes an OpenStreetMap extract (.osm.pbf) or a GTFS timetable (.zip).</p>
      {areas && maps.value.length > 0 && <Button press={instead(locateWithNewMaps)}>Check with what I have</Button>}
      <Kept />
      {usesTiles.value && <Button press={() => agreeToTiles(false)}>Stop drawing streets from OpenFreeMap</Button>}
    </div>
  );
}

export function showSources(areas?: Areas): Promise<unknown> {
  return dialog("Maps and timetables", (close) => <Sources areas={areas} close={() => close()} />);
}

export async function checkAgainstTheMap(): Promise<unknown> {
  const areas = await inTurn(() => areasOfTheTrip());
  const hasAll = draft.value.isExample || (areas.is_covered && !areas.lacking.length);
  return hasAll ? act({ do: "locate" }) : showSources(areas);
}
