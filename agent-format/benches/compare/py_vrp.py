"""How many sights PyVRP fits into a wish list's days in ten seconds. The benchmark runs it beside `arrange --fill`."""

import json
import sys
from pathlib import Path
from typing import TypedDict

from pyvrp import Model  # type: ignore[import-not-found]
from pyvrp.stop import MaxRuntime  # type: ignore[import-not-found]

SECONDS = 10
PRIZE = 1_000
NEVER = 100_000


class Place(TypedDict):
    first: int
    last: int
    length: int
    days: list[int]
    is_booked: bool


def most_visits(places: list[Place], travel: list[list[int]]) -> int:
    """Place 0 is the hotel, with the hours of a day. Each day is a vehicle that cannot reach what is shut on it."""
    model = Model()
    spots = [model.add_location(0, 0) for _ in places]
    hotel = model.add_depot(spots[0])
    for spot, place in zip(spots[1:], places[1:], strict=True):
        model.add_client(
            spot,
            service_duration=place["length"],
            tw_early=place["first"],
            tw_late=place["last"],
            prize=0 if place["is_booked"] else PRIZE,
            required=place["is_booked"],
        )
    for day in places[0]["days"]:
        profile = model.add_profile()
        first, last = places[0]["first"], places[0]["last"]
        model.add_vehicle_type(start_depot=hotel, end_depot=hotel, tw_early=first, tw_late=last, profile=profile)
        for origin, row in zip(spots, travel, strict=True):
            for spot, place, minutes in zip(spots, places, row, strict=True):
                took = minutes if day in place["days"] or spot is origin else NEVER
                model.add_edge(origin, spot, distance=took, duration=took, profile=profile)
    best = model.solve(MaxRuntime(SECONDS), seed=1, display=False).best
    if not best.is_feasible():
        sys.exit("no plan was found")
    return int(best.num_clients()) - sum(place["is_booked"] for place in places)


if __name__ == "__main__":
    problem = json.loads(Path(sys.argv[1]).read_text())
    print(most_visits(problem["places"], problem["travel"]))
