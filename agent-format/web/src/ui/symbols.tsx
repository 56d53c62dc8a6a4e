// A picture for each category of stop and each mode of travel.
import {
  BedDouble,
  Bike,
  Binoculars,
  Bus,
  Car,
  Coffee,
  Footprints,
  Landmark,
  type LucideIcon,
  MapPin,
  Plane,
  Ship,
  ShoppingBag,
  Ticket,
  TrainFront,
  TramFront,
  Trees,
  Utensils,
  Wine,
} from "lucide-preact";
import type { JSX } from "preact";

const SYMBOLS: Record<string, LucideIcon> = {
  accommodation: BedDouble,
  activity: Ticket,
  attraction: Landmark,
  drink: Wine,
  food: Utensils,
  nature: Trees,
  rest: Coffee,
  shopping: ShoppingBag,
  transport: TrainFront,
  viewpoint: Binoculars,
  bike: Bike,
  bus: Bus,
  drive: Car,
  ferry: Ship,
  fly: Plane,
  train: TrainFront,
  transit: TramFront,
  walk: Footprints,
};

export function Picture({ of }: { of: string | null }): JSX.Element {
  const Icon = SYMBOLS[of ?? ""] ?? MapPin;
  return <Icon />;
}
