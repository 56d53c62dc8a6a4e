// The days and their stops, with a button to move each.
import type { Options } from "./answers.js";
import { button, choose, element, make } from "./dom.js";
import type { DayView as Day, StopView as Stop, View } from "./generated.js";

/** Beds and stations belong to their days, and are not offered. */
function movable(stops: Stop[]): Stop[] {
  return stops.filter((stop, index) => !stop.is_a_base && stops.findIndex((it) => it.id === stop.id) === index);
}

export function showDays({ days, ideas }: View, arrange: (wishes: Options) => Promise<void>): void {
  const another = (question: string, own?: Day): Promise<string | undefined> =>
    choose(
      question,
      days.filter((day) => day !== own).map((day) => [day.label, day.date]),
    );

  const move = async (stop: Stop, own?: Day): Promise<void> => {
    const date = await another(`Move ${stop.name} to`, own);
    if (date) await arrange({ put: { [stop.id]: date } });
  };
  const swap = async (day: Day): Promise<void> => {
    const date = await another(`Swap ${day.label} with`, day);
    if (date) await arrange({ swap: [[day.date, date]] });
  };
  const late = async (day: Day): Promise<void> => {
    const time = Object.assign(document.createElement("input"), {
      type: "time",
      value: new Date().toTimeString().slice(0, 5),
    });
    const places = new Map(day.stops.map((stop) => [stop.name, stop.id]));
    const at = await choose("Where are you?", [...places], make("label", "", "The time there ", time));
    if (at) await arrange({ local_time: `${day.date}T${time.value}`, at });
  };
  const card = (stops: Stop[], day?: Day): HTMLElement => {
    const hasAChoice = !day || days.length > 1;
    const row = (stop: Stop): HTMLElement => {
      const mover = hasAChoice ? button("Move", () => move(stop, day), `Move ${stop.name}`) : "";
      return make("li", "row", make("span", "", make("small", "", stop.time ?? ""), " ", stop.name), mover);
    };
    const swapper = day && hasAChoice ? button("Swap", () => swap(day), `Swap ${day.label}`) : "";
    const heading = make("div", "row", make("h3", "", day?.label ?? "On no day"), swapper);
    const onTheDay = (day: Day): HTMLElement[] => [
      button("We are late", () => late(day), `We are late on ${day.label}`),
      button("It rains", () => arrange({ rain: [day.date] }), `It rains on ${day.label}`),
    ];
    const more = day ? onTheDay(day) : [button("Fill the days", () => arrange({ fill: true }))];
    const buttons = stops.length ? make("p", "buttons", ...more) : "";
    return make("div", "card", heading, make("ul", "", ...stops.map(row)), buttons);
  };
  const idle = movable(ideas);
  element("days").replaceChildren(...days.map((day) => card(movable(day.stops), day)), idle.length ? card(idle) : "");
}
