// The page for travellers: it draws the planner, and takes what is pasted or dropped anywhere on it.
import "maplibre-gl/dist/maplibre-gl.css";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/cards.css";
import "./styles/map.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { openFiles, receive } from "./intake.js";
import { redo, undo } from "./kept/history.js";
import { isStale } from "./trip.js";
import { App } from "./ui/App.js";
import { attempt, say } from "./ui/dialogs.js";

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
render(<App />, root);

const isInAField = (event: Event): boolean =>
  !!(event.target as Element).closest?.("input, textarea, dialog, .cm-editor");

function intercept(event: Event, data: DataTransfer | null): void {
  const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain") ?? ""];
  // A spreadsheet puts a picture of its cells beside their text.
  const isFiles = files.length > 0 && (event.type === "drop" || text === "");
  if (!isFiles && (text === "" || isInAField(event))) return;
  event.preventDefault();
  event.stopPropagation();
  attempt(() => (isFiles ? openFiles(files) : receive(text)));
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => intercept(event, event.dataTransfer), { capture: true });
addEventListener("paste", (event) => intercept(event, event.clipboardData), { capture: true });

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isInAField(event)) return;
  event.preventDefault();
  (event.shiftKey ? redo : undo)();
});

async function keepForOffline(): Promise<void> {
  const registration = await navigator.serviceWorker.register("offline.js", { updateViaCache: "none" });
  const tell = (): void => {
    if (!registration.waiting || !registration.active) return;
    say("A new version of this page is ready. It takes over once you have closed all its tabs.");
  };
  registration.addEventListener("updatefound", () => registration.installing?.addEventListener("statechange", tell));
  tell();
}

// That fetches every part for later, which must not hold up the checker.
const stop = effect(() => {
  if (isStale.value) return;
  queueMicrotask(() => stop());
  keepForOffline().catch(() => {});
});
