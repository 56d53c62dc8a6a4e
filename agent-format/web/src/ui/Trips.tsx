// The trips that this browser keeps.
import { useSignal } from "@preact/signals";
import { ClipboardCopy, Download, FolderOpen, MapPinned, Plus, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { copyBookingPrompt } from "../actions.js";
import { chooseFiles } from "../files.js";
import { openFiles, receive } from "../intake.js";
import { saveABackup } from "../kept/backup.js";
import { forget, type Kept, others } from "../kept/drafts.js";
import { begin, draft, reopen } from "../kept/history.js";
import { Button, choose, closing, dialog, Form } from "./dialogs.js";
import { showSources } from "./Sources.js";

function titleOf({ text }: Kept): string {
  return (
    /(?:itinerary\s+|"name"\s*:\s*)"?([^"{\n]+)/
      .exec(text)?.[1]
      .replace(/\s+\w+=.*/, "")
      .trim() ?? "A trip"
  );
}

function Trips({ close }: { close: () => void }): JSX.Element {
  const kept = useSignal(others(draft.value));
  const hasATrip = draft.value.text.trim() !== "";
  const instead = closing(close);
  const remove = async (trip: Kept): Promise<void> => {
    if (await choose(`Delete ${titleOf(trip)}?`, [["Delete it for good", true]], "This cannot be undone."))
      await forget(trip);
    kept.value = others(draft.value);
  };
  return (
    <div class="stack">
      <ul class="rows">
        {kept.value.map((trip) => (
          <li key={trip.key}>
            <Button look="quiet" press={instead(() => reopen(trip))}>
              <b dir="auto">{titleOf(trip)}</b> <small>{new Date(trip.saved).toLocaleString()}</small>
            </Button>
            <Button look="icon" label={`Delete ${titleOf(trip)}`} press={() => remove(trip)}>
              <Trash2 />
            </Button>
          </li>
        ))}
      </ul>
      {!kept.value.length && <p class="help">This browser keeps no other trip.</p>}
      <p class="buttons">
        {hasATrip && (
          <Button look="main" press={instead(() => begin({ form: {} }))}>
            <Plus /> New trip
          </Button>
        )}
        <Button press={instead(() => chooseFiles(openFiles))}>
          <FolderOpen /> Open a file
        </Button>
        {(hasATrip || kept.value.length > 0) && (
          <Button press={() => saveABackup(draft.value)}>
            <Download /> Save a backup
          </Button>
        )}
        <Button press={instead(showSources)}>
          <MapPinned /> Maps and timetables
        </Button>
      </p>
      {hasATrip && (
        <Form submit={({ reply }) => receive(reply).then(close)}>
          <label class="whole">
            A chat's new reply, a booking or a list, for the trip on screen
            <textarea name="reply" rows={2} placeholder="Paste it here" required />
          </label>
          <button type="submit">Take it</button>
          <Button press={instead(copyBookingPrompt)}>
            <ClipboardCopy /> Prompt for a PDF
          </Button>
        </Form>
      )}
    </div>
  );
}

export function showTrips(): Promise<unknown> {
  return dialog("My trips", (close) => <Trips close={() => close()} />);
}
