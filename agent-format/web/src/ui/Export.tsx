// Saving the trip as a file, which can be read first.
import { useSignal } from "@preact/signals";
import { Download } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { now } from "../clock.js";
import { download } from "../files.js";
import { draft } from "../kept/history.js";
import { toFile } from "../library.js";
import type { Saved } from "../protocol.js";
import { isStale, maps, options, review } from "../trip.js";
import { Button, dialog, reasonOf } from "./dialogs.js";

const FORMATS = {
  html: ["Page", "text/html"],
  ics: ["Calendar", "text/calendar"],
  xlsx: ["Spreadsheet", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
  kml: ["Map", "application/vnd.google-earth.kml+xml"],
  kdl: ["Text", "application/vnd.kdl"],
};
type Format = keyof typeof FORMATS;

const OWN = "It has everything, with your prices, references and private notes.";
const SHARED =
  "It keeps places, addresses, times, notes, travellers' names, seats and the first characters of references. " +
  "It leaves out prices, contact details, private notes and private stops.";

async function write(to: string, isShared: boolean): Promise<Saved> {
  const { text } = draft.value;
  // The traveller's own text is saved as it is, with its comments.
  if (to === "kdl" && !isShared) return { bytes: new TextEncoder().encode(text), notices: [] };
  const wishes = { request: options().request, now: now() };
  return toFile(text, to, { ...wishes, audience: isShared ? "team" : undefined }, to === "html" ? maps.value : []);
}

/** `undefined` while it is being written, and if no format is asked for. */
function useFile(to: string | undefined, isShared: boolean): Saved | string | undefined {
  // A change may still be under way when the dialog opens.
  const [result, key] = [useSignal<[string, Saved | string]>(), `${to} ${isShared} ${draft.value.text}`];
  useEffect(() => {
    if (!to) return;
    let isWanted = true;
    write(to, isShared)
      .catch(reasonOf)
      .then((file) => {
        if (isWanted) result.value = [key, file];
      });
    return () => {
      isWanted = false;
    };
  }, [key]);
  return result.value?.[0] === key ? result.value[1] : undefined;
}

/** Nothing in it is a step in the browser's history, so that Back still leaves the planner. */
function Preview({ page }: { page: Saved }): JSX.Element {
  const src = useSignal(URL.createObjectURL(new Blob([page.bytes], { type: "text/html" }))).value;
  useEffect(() => () => URL.revokeObjectURL(src), []);
  const onLoad = (event: Event): void => {
    const frame = event.target as HTMLIFrameElement;
    for (const link of frame.contentDocument?.links ?? []) {
      // No other site may load in the frame, so a link to a map opens a tab.
      if (link.protocol.startsWith("http")) link.target = "_blank";
      if (link.protocol !== "blob:") continue;
      link.addEventListener("click", (click) => {
        click.preventDefault();
        frame.contentWindow?.location.replace(link.href);
      });
    }
  };
  return (
    <iframe
      title="The copy, day by day"
      src={src}
      onLoad={onLoad}
      sandbox="allow-same-origin allow-popups allow-popups-to-escape-sandbox"
    />
  );
}

function Export(): JSX.Element {
  const [format, isShared, saved] = [useSignal<Format>("html"), useSignal(false), useSignal("")];
  const [to, known] = [format.value, isStale.value ? undefined : review.value];
  const page = useFile("html", isShared.value);
  const other = useFile(to === "html" ? undefined : to, isShared.value);
  const cells = useFile(to === "xlsx" ? "csv" : undefined, isShared.value);
  const file = to === "html" ? page : other;
  const readable = to === "xlsx" ? cells : file;
  const cards = [...(known?.view.days.flatMap((day) => day.cards) ?? []), ...(known?.view.ideas ?? [])];
  const isOnAMap = cards
    .flatMap((it) => [it, ...it.options])
    .some((it) => it.position && !(isShared.value && it.is_private));
  const warnings = [
    known?.tone === "fails" && `${known.headline}. The copy has the trip as it stands.`,
    to === "kml" && !isOnAMap && "No stop has a position, so this map is empty. Check the trip against a map first.",
  ].filter(Boolean);
  const save = ({ bytes }: Saved): void => {
    const isJson = to === "kdl" && !isShared.value && draft.value.text.trimStart().startsWith("{");
    const ending = to === "kdl" ? `oitinerary.${isJson ? "json" : "kdl"}` : to;
    const name = `trip${isShared.value ? "-to-share" : ""}.${ending}`;
    download(name, bytes, isJson ? "application/json" : FORMATS[to][1]);
    saved.value = `Saved ${name}.`;
  };
  const pick = (next: Format, shared: boolean) => (): void => {
    [format.value, isShared.value, saved.value] = [next, shared, ""];
  };
  return (
    <div class="export">
      <div class="stack">
        <fieldset>
          <legend>Who is it for?</legend>
          <label>
            <input type="radio" name="for" checked={!isShared.value} onChange={pick(to, false)} /> For me
          </label>
          <label>
            <input type="radio" name="for" checked={isShared.value} onChange={pick(to, true)} /> To share
          </label>
        </fieldset>
        <p id="keeps">{isShared.value ? SHARED : OWN}</p>
        <fieldset>
          <legend>As what?</legend>
          {Object.entries(FORMATS).map(([name, [label]]) => (
            <label key={name}>
              <input type="radio" name="as" checked={name === to} onChange={pick(name as Format, isShared.value)} />{" "}
              {label}
            </label>
          ))}
        </fieldset>
        {warnings.map((it) => (
          <p class="fault" key={it}>
            {it}
          </p>
        ))}
        {typeof file === "string" && (
          <p class="fault" role="alert">
            {file}
          </p>
        )}
        {typeof file === "object" && (
          <>
            <ul class="help">
              {file.notices.map((it) => (
                <li key={it}>{it}</li>
              ))}
            </ul>
            <Button look="main" disabled={isStale.value} press={() => save(file)}>
              <Download /> {warnings.length ? "Save it anyway" : "Save it"}
            </Button>
          </>
        )}
        <p role="status">{file ? saved.value : "Writing it…"}</p>
        {to !== "html" && typeof readable === "object" && (
          <details>
            <summary>Every word of the file</summary>
            <textarea
              readOnly
              rows={10}
              aria-label="The file's own text"
              value={new TextDecoder().decode(readable.bytes)}
            />
          </details>
        )}
      </div>
      {typeof page === "object" && <Preview key={isShared.value} page={page} />}
    </div>
  );
}

export function showExport(): Promise<unknown> {
  return dialog("Take it along", () => <Export />, "wide");
}
