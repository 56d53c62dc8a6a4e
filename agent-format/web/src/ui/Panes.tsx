// The map and the text. Each loads its code when it is first shown.
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { chosenDate, day, review } from "../trip.js";
import { Button } from "./dialogs.js";
import { askForTiles, checkAgainstTheMap, ground } from "./Sources.js";

type Loader = () => Promise<{ mount: (parent: HTMLElement) => () => void }>;

function Lazy({ load, fault }: { load: Loader; fault: string }): JSX.Element {
  const [parent, hasFailed] = [useRef<HTMLDivElement>(null), useSignal(false)];
  useEffect(() => {
    const element = parent.current as HTMLElement;
    let unmount: (() => void) | undefined;
    const observer = new ResizeObserver(async () => {
      if (!element.offsetWidth) return;
      observer.disconnect();
      try {
        const { mount } = await load();
        if (element.isConnected) unmount = mount(element);
      } catch {
        hasFailed.value = true;
      }
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      unmount?.();
    };
  }, []);
  return hasFailed.value ? (
    <p class="empty" role="alert">
      {fault}
    </p>
  ) : (
    <div class="lazy" ref={parent} />
  );
}

const HINTS = {
  plain: "There are no streets to draw here yet.",
  unplaced: "No stop of this day has a position yet.",
  failed: "OpenFreeMap does not answer. Try again later, or get a map to keep.",
};

export function MapPane(): JSX.Element {
  const view = review.value?.view;
  const choose = (date: string) => (): void => {
    chosenDate.value = date;
    document.getElementById(date)?.scrollIntoView({ behavior: "smooth" });
  };
  const stops = day.value?.cards.filter((it) => it.kind === "stop") ?? [];
  const hint = stops.length && stops.every((it) => !it.position) ? "unplaced" : ground.value;
  const fault = "The map cannot be drawn. Reload the page when you are online, in a browser that has WebGL.";
  return (
    <section class="pane map" aria-label="The map">
      {view?.title && <Lazy load={() => import("../map/map.js")} fault={fault} />}
      <div class="dates">
        {view?.days.map((it) => (
          <button type="button" key={it.date} aria-pressed={it === day.value} onClick={choose(it.date)}>
            {it.label}
          </button>
        ))}
      </div>
      {view?.title && hint !== "drawn" && (
        <div class="hint">
          <p>{HINTS[hint]}</p>
          <p class="buttons">
            <Button look="small main" press={checkAgainstTheMap}>
              Get a map
            </Button>
            {hint === "plain" && (
              <Button look="small" press={askForTiles}>
                Only draw the streets
              </Button>
            )}
          </p>
        </div>
      )}
    </section>
  );
}

export function TextPane(): JSX.Element {
  return (
    <section class="pane text" aria-label="The text">
      <Lazy
        load={() => import("../text/text.js")}
        fault="The editor could not be loaded. Reload the page when you are online."
      />
    </section>
  );
}
