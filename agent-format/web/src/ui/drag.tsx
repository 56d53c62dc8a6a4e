// Moving a card. It is dragged to a slot, or else picked up by its handle, and the slots become buttons.
import {
  AutoScroller,
  Cursor,
  DragDropManager,
  Draggable,
  Feedback,
  PointerActivationConstraints,
  PointerSensor,
  PreventSelection,
} from "@dnd-kit/dom";
import { effect, type Signal, signal } from "@preact/signals";
import type { JSX, RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { act } from "../actions.js";
import type { Action, Card, DayView } from "../generated.js";
import { chosenDate, day as chosenDay, chosenId, isStale, tab } from "../trip.js";
import { attempt, Button } from "./dialogs.js";

export const carried: Signal<{ card: Card; isDragged: boolean } | undefined> = signal();

const { Delay, Distance } = PointerActivationConstraints;
const isWithin = (event: Event, selector: string): boolean => !!(event.target as Element).closest(selector);

const manager = new DragDropManager({
  sensors: [
    PointerSensor.configure({
      activatorElements: (source) => [source.element],
      preventActivation: (event) => isWithin(event, ".problem"),
      // A finger that moves at once means to scroll, unless it is on the handle.
      activationConstraints: (event) =>
        event.pointerType === "touch" && !isWithin(event, ".handle")
          ? [new Delay({ value: 350, tolerance: 8 })]
          : [new Distance({ value: 6 })],
    }),
  ],
  plugins: [AutoScroller, Cursor, PreventSelection, Feedback.configure({ dropAnimation: null })],
});
/** It follows the pointer, so that the card itself stays where Preact has put it. */
const ghost = Object.assign(document.createElement("div"), { className: "ghost", ariaHidden: "true" });
document.body.append(ghost);
(manager.registry.plugins.get(Feedback) as Feedback).overlay = ghost;

/** Marks the slot that is nearest to the pointer, within the day or the ideas that it is over. */
function aim({ x, y }: { x: number; y: number } = manager.dragOperation.position.current): HTMLElement | undefined {
  const zone = document.elementsFromPoint(x, y).find((it) => it.matches("[data-zone]"));
  const distance = (slot: Element): number => Math.abs(slot.getBoundingClientRect().top - y);
  const [nearest] = [...(zone?.querySelectorAll<HTMLElement>(".slot") ?? [])].sort((a, b) => distance(a) - distance(b));
  for (const slot of document.querySelectorAll(".slot")) slot.toggleAttribute("data-aimed", slot === nearest);
  return nearest;
}

manager.monitor.addEventListener("dragstart", ({ operation }) => {
  const card = operation.source?.data.card as Card;
  ghost.textContent = card.title;
  carried.value = { card, isDragged: true };
  // The slots are there only once this has been drawn.
  requestAnimationFrame(() => aim());
});
manager.monitor.addEventListener("dragmove", ({ to }) => aim(to));
addEventListener("scroll", () => carried.value?.isDragged && aim(), { capture: true });
manager.monitor.addEventListener("dragend", ({ canceled }) => {
  if (!canceled) aim()?.querySelector("button")?.click();
  carried.value = undefined;
});

export function useDragging(card: Card): RefObject<HTMLLIElement | null> {
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!card.can_move || !element.current) return;
    const draggable = new Draggable({ id: card.key, element: element.current, data: { card } }, manager);
    return () => draggable.destroy();
  }, [card.key, card.id, card.title, card.can_move, card.can_drop]);
  return element;
}

const shownSlots = (): HTMLElement[] =>
  [...document.querySelectorAll<HTMLElement>(".slot button")].filter((it) => it.offsetParent);

export function pickUp(card: Card): void {
  carried.value = { card, isDragged: false };
  tab.value = "days";
  requestAnimationFrame(() => {
    const first = document.getElementById(chosenDay.value?.date ?? "")?.querySelector(".slot button");
    (shownSlots().find((it) => it.closest(".own")) ?? (first as HTMLElement | null))?.focus();
  });
}

/** The card is drawn anew in its place, and the keyboard goes on from there. */
function follow(card: Card): void {
  const stop = effect(() => {
    if (isStale.value) return;
    requestAnimationFrame(() => {
      stop();
      document.querySelector<HTMLElement>(`[data-stop="${CSS.escape(card.id ?? "")}"] .handle`)?.focus();
    });
  });
}

async function putDown(action?: Action): Promise<void> {
  if (!carried.value) return;
  const { card, isDragged } = carried.value;
  carried.value = undefined;
  const report = action && (await act(action));
  if (action?.do === "put" && !report?.is_refused)
    [chosenDate.value, chosenId.value] = [action.date ?? undefined, action.id];
  if (!isDragged) follow(card);
}

addEventListener("keydown", (event) => {
  if (!carried.value || carried.value.isDragged) return;
  if (event.key === "Escape") putDown();
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const slots = shownSlots();
  slots[slots.indexOf(document.activeElement as HTMLElement) + step]?.focus();
});

function SlotButton({ look, label, action }: { look: string; label: string; action?: Action }): JSX.Element {
  return (
    <li class={`slot ${look} ${carried.value?.isDragged ? "thin" : ""}`}>
      <button type="button" onClick={() => attempt(() => putDown(action))}>
        {label}
      </button>
    </li>
  );
}

/** The place after a card, or with none at the start of a day. `next` has the following slot. */
export function Slot({ day, card, next }: { day: DayView; card?: Card; next?: Card }): JSX.Element | null {
  const moving = carried.value?.card;
  if (!moving?.id) return null;
  if (moving.key === card?.key) return <SlotButton look="own" label="Leave it here" />;
  if (moving.key === next?.key) return <SlotButton look="own before" label="Leave it here" />;
  const label = card ? `After ${card.title}, ${day.label}` : `First on ${day.label}`;
  return (
    <SlotButton
      look=""
      label={label}
      action={{ do: "put", id: moving.id, date: day.date, after: card?.after ?? null }}
    />
  );
}

export function IdeaSlot(): JSX.Element | null {
  const moving = carried.value?.card;
  if (!moving?.id || !moving.can_drop) return null;
  return <SlotButton look="" label="Among the ideas" action={{ do: "drop", id: moving.id }} />;
}

export function Carrying(): JSX.Element | null {
  if (!carried.value || carried.value.isDragged) return null;
  return (
    <p class="carrying" role="status">
      Choose a place for {carried.value.card.title}
      <Button look="small" press={() => putDown()}>
        Cancel
      </Button>
    </p>
  );
}
