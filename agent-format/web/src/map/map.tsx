// The map of the chosen day: its stops, its ways and the streets under them.
import { computed, effect, signal, untracked } from "@preact/signals";
import { LngLatBounds, Map as MapLibre, Marker, NavigationControl, setWorkerUrl } from "maplibre-gl";

import { render } from "preact";
import type { Card } from "../generated.js";
import { draft } from "../kept/history.js";
import { ask } from "../library.js";
import { chosenId, day, isStale, maps, review } from "../trip.js";
import { reasonOf, say } from "../ui/dialogs.js";
import { found } from "../ui/Ideas.js";
import { ground, usesTiles } from "../ui/Sources.js";
import { Picture } from "../ui/symbols.js";
import { NOTHING, style } from "./style.js";

/** At zoom 0, on the equator. */
const METRES_A_DOT = 78_271;
const PATIENCE_MS = 20_000;
const FIT = { padding: { top: 90, bottom: 70, left: 50, right: 60 }, maxZoom: 16 };

setWorkerUrl(new URL(WORKERS.map, location.href).href);

type Placed = Card & { position: [number, number] };

function placed(cards: Card[] = []): Placed[] {
  const all = cards
    .flatMap((it) => [it, ...it.options])
    .filter((it): it is Placed => !!it.position && !it.is_called_off);
  return all.filter((card, index) => all.findIndex((it) => it.id === card.id) === index);
}

function pin(card: Placed, isAnIdea: boolean): Marker {
  const element = Object.assign(document.createElement("button"), { type: "button", title: card.title });
  element.className = `pin badge ${card.symbol} ${isAnIdea ? "idea" : ""}`;
  element.dataset.pin = card.id ?? "";
  render(card.number ?? <Picture of={card.symbol} />, element);
  element.onclick = () => {
    chosenId.value = card.id ?? undefined;
    document.getElementById(card.key)?.scrollIntoView({ block: "center", behavior: "smooth" });
  };
  element.ariaLabel = `${card.number ?? ""} ${card.title} on the map`.trim();
  return new Marker({ element }).setLngLat(card.position);
}

/** The pins, the one that is marked, and the part of the world that shows them. */
function showStops(map: MapLibre): (() => void)[] {
  const stops = computed(() => placed(day.value?.cards));
  const ideas = computed(() => placed(review.value?.view.ideas));
  const pins = signal<Marker[]>([]);
  const points = computed(() => {
    const others = [...ideas.value, ...placed(review.value?.view.days.flatMap((it) => it.cards))];
    const cards = stops.value.length ? stops.value : others;
    return JSON.stringify([...cards, ...found.value].map((it) => it.position).sort());
  });
  let hasMoved = false;
  const draw = (): (() => void) => {
    const hit = (name: string): HTMLElement =>
      Object.assign(document.createElement("span"), { className: "hit", title: name, role: "img", ariaLabel: name });
    const markers = [
      ...found.value.map((spot) => new Marker({ element: hit(spot.name) }).setLngLat(spot.position)),
      ...ideas.value.map((card) => pin(card, true)),
      ...stops.value.map((card) => pin(card, false)),
    ];
    pins.value = markers.map((marker) => marker.addTo(map));
    return () => {
      for (const marker of markers) marker.remove();
    };
  };
  const fit = (): void => {
    const bounds = (JSON.parse(points.value) as [number, number][]).reduce(
      (all, it) => all.extend(it),
      new LngLatBounds(),
    );
    if (!bounds.isEmpty() && map.getContainer().offsetWidth)
      map.fitBounds(bounds, { ...FIT, duration: hasMoved ? 500 : 0 });
    hasMoved ||= !bounds.isEmpty();
  };
  const mark = (): void => {
    for (const marker of pins.value) {
      const element = marker.getElement();
      if (element.dataset.pin) element.ariaPressed = String(element.dataset.pin === chosenId.value);
    }
  };
  const reveal = (): void => {
    const id = chosenId.value;
    const at = untracked(() => [...stops.value, ...ideas.value].find((it) => it.id === id))?.position;
    if (at && !map.isMoving() && !map.getBounds().contains(at)) map.panTo(at);
  };
  map.on("resize", () => untracked(fit));
  return [draw, fit, mark, reveal].map((it) => effect(it));
}

export function mount(container: HTMLElement): () => void {
  const [kept, ways, tiles] = [signal(NOTHING), signal(NOTHING), signal<"waiting" | "loaded" | "failed">("waiting")];
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const [isDark, moves] = [signal(dark.matches), signal(0)];
  dark.onchange = () => {
    isDark.value = dark.matches;
  };
  const map = new MapLibre({
    container,
    style: style(false, NOTHING, NOTHING),
    dragRotate: false,
    maxPitch: 0,
    attributionControl: { compact: false },
  });
  map.touchZoomRotate.disableRotation();
  map.addControl(new NavigationControl({ showCompass: false }), "bottom-right");
  map.on("moveend", () => {
    moves.value = moves.peek() + 1;
  });
  map.on("sourcedata", ({ sourceId, tile }) => {
    if (sourceId === "tiles" && tile) tiles.value = "loaded";
  });
  map.on("error", (event) => {
    if ("sourceId" in event && event.sourceId === "tiles") tiles.value = "failed";
  });
  const isReady = signal(false);
  map.once("style.load", () => {
    isReady.value = true;
  });

  /** Shows an answer, unless another has been asked for meanwhile. */
  const fetchInto = (target: typeof kept, asked: Promise<typeof NOTHING>, then?: () => void): (() => void) => {
    let isWanted = true;
    const show = (features: typeof NOTHING): void => {
      if (!isWanted) return;
      target.value = features;
      then?.();
    };
    asked.then(show, (error) => say(reasonOf(error)));
    return () => {
      isWanted = false;
    };
  };
  const hasLooked = signal(false);
  const text = computed(() => draft.value.text);
  const date = computed(() => day.value?.date);
  const stops = [
    ...showStops(map),
    effect(() => {
      isDark.value;
      if (isReady.value) map.setStyle(style(usesTiles.value, kept.value, ways.value));
    }),
    effect(() => {
      moves.value;
      const metres_a_dot = (METRES_A_DOT * Math.cos((map.getCenter().lat * Math.PI) / 180)) / 2 ** map.getZoom();
      const question = { ask: "scenery" as const, corners: map.getBounds().toArray(), metres_a_dot };
      const asked = maps.value.length ? ask(question, "", {}, maps.value) : Promise.resolve(NOTHING);
      return fetchInto(kept, asked, () => {
        hasLooked.value = true;
      });
    }),
    effect(() => {
      ways.value = NOTHING;
      if (date.value && !isStale.value)
        return fetchInto(ways, ask({ ask: "ways", date: date.value }, text.value, {}, maps.value));
    }),
    effect(() => {
      if (!usesTiles.value) return;
      tiles.value = "waiting";
      const timer = setTimeout(() => {
        if (tiles.value === "waiting") tiles.value = "failed";
      }, PATIENCE_MS);
      return () => clearTimeout(timer);
    }),
    effect(() => {
      const isDrawn = !hasLooked.value || draft.value.isExample || kept.value.features.length > 0;
      ground.value = isDrawn ? "drawn" : !usesTiles.value ? "plain" : tiles.value === "failed" ? "failed" : "drawn";
      container.dataset.shapes = String(kept.value.features.length);
      container.dataset.ways = String(ways.value.features.filter((it) => it.properties?.measured).length);
      container.dataset.tiles = tiles.value;
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    dark.onchange = null;
    ground.value = "drawn";
    map.remove();
  };
}
