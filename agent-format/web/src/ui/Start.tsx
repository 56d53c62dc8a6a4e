// The first screen: a town and dates, a chat's reply, a file, or the example.
import { ClipboardCopy, FolderOpen, Sparkles } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { act } from "../actions.js";
import { chooseFiles, copy } from "../files.js";
import { openExample, openFiles, receive } from "../intake.js";
import type { Fields } from "../kept/drafts.js";
import { amend, draft } from "../kept/history.js";
import { names, prompt } from "../request.js";
import { attempt, Button, Form, say } from "./dialogs.js";
import { Dates, Field, Wishes } from "./Request.js";

/** Makes days of the draft's ideas and these places. */
export async function plan({ wish, start, days, must, stay, ...form }: Fields): Promise<void> {
  const outline = { town: wish || undefined, start, days: Number(days), stay, request: undefined };
  await act({ do: "plan", names: names(must).join("\n") }, outline);
  // They are the trip itself now, and may change with it.
  amend({ form: { ...draft.value.form, ...form, wish: "", start: "", days: "", must: "", stay: "" } });
}

function Own(): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const form = (): HTMLFormElement => section.current?.querySelector("form") as HTMLFormElement;
  const keep = (): void => amend({ form: Object.fromEntries(new FormData(form())) as Fields });
  const copyPrompt = async (): Promise<void> => {
    await copy(prompt(draft.value.form));
    say("Copied the prompt. Paste it into your chat app, and its reply here. The reply is held to what you filled in.");
  };
  return (
    <section class="panel" ref={section} onInput={keep}>
      <h2>Start with a town and dates</h2>
      <Form submit={plan}>
        <Field name="wish" label="Where to?" placeholder="Lisbon" required whole />
        <Dates required />
        <label class="whole">
          Places that you want to see
          <textarea name="must" rows={3} placeholder="One on each line" defaultValue={draft.peek().form.must} />
        </label>
        <details class="whole">
          <summary>Your stay, your party and your budget</summary>
          <div class="fields">
            <Field name="stay" label="Where you sleep" placeholder="The hotel's name" whole />
            <Wishes />
          </div>
        </details>
        <p class="buttons whole">
          <button type="submit" class="main">
            Plan it here
          </button>
          <Button press={copyPrompt}>
            <ClipboardCopy /> Copy a prompt for my chat app
          </Button>
        </p>
      </Form>
    </section>
  );
}

function Reply(): JSX.Element {
  // The text stays in the box until it has been taken.
  const onPaste = (event: ClipboardEvent): void => {
    const box = event.currentTarget as HTMLTextAreaElement;
    setTimeout(() => box.value.trim() && attempt(() => receive(box.value)));
  };
  return (
    <section class="panel">
      <h2>Or bring what you have</h2>
      <Form submit={({ reply }) => receive(reply)}>
        <label class="whole">
          A chat's reply, or a list of places
          <textarea name="reply" rows={7} placeholder="Paste it here" required onPaste={onPaste} />
        </label>
        <p class="buttons whole">
          <button type="submit">Open it</button>
          <Button press={() => chooseFiles(openFiles)}>
            <FolderOpen /> Open a file
          </Button>
        </p>
      </Form>
      <p class="help">
        A file can be a spreadsheet, a calendar, a confirmation email, a map's list of places or a backup.
      </p>
    </section>
  );
}

export function Credits(): JSX.Element {
  return (
    <p class="help">
      Time zones and maps © OpenStreetMap contributors. Licences of the <a href="LICENSES.txt">world data</a> and the{" "}
      <a href="LIBRARIES.txt">libraries</a>.
    </p>
  );
}

export function Start(): JSX.Element {
  return (
    <main class="start">
      <div class="opening">
        <h1>Plan a trip that holds</h1>
        <p>
          Move a stop, and the day is mended around it: by real opening hours, real streets and the last bus. There is
          no account, and your trip stays in this browser.
        </p>
        <Button look="main" press={openExample}>
          <Sparkles /> Try it on three days in Helsinki
        </Button>
      </div>
      <Own />
      <Reply />
      <Credits />
    </main>
  );
}
