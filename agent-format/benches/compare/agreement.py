"""How often the lengths of `oitin locate` agree with Valhalla's, for random pairs of places on an extract.

Usage: agreement.py OITIN EXTRACT SEED. It needs pyvalhalla, and osmium on the PATH.
"""

import inspect
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from valhalla import Actor, get_config  # type: ignore[import-not-found]

Point = tuple[float, float]

COSTINGS = {"walk": "pedestrian", "bike": "bicycle", "drive": "auto"}
PAIRS = 200
PLACES = ["n/amenity=restaurant,cafe,pub,bar", "n/tourism=hotel,museum,attraction", "n/shop"]


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def points(extract: str) -> list[Point]:
    nodes = re.findall(r"(?m)^n.* x(\S+) y(\S+)", run("osmium", "tags-filter", extract, *PLACES, "-f", "opl"))
    return [(float(lat), float(lng)) for lng, lat in nodes]


def valhalla(extract: str, folder: Path) -> Actor:
    (folder / "tiles").mkdir()
    config = get_config(tile_extract="", tile_dir=folder / "tiles", verbose=False)
    (folder / "valhalla.json").write_text(json.dumps(config))
    run(Path(inspect.getfile(Actor)).with_name("bin") / "valhalla_build_tiles", "-c", folder / "valhalla.json", extract)
    return Actor(config)


def routed(actor: Actor, mode: str, ends: list[Point]) -> tuple[float, float] | None:
    """Kilometres and minutes, unless there is no way."""
    # Left to itself it joins a shop to the service tunnel that runs below it.
    locations = [{"lat": lat, "lon": lng, "search_filter": {"exclude_tunnel": True}} for lat, lng in ends]
    try:
        trip = actor.route({"locations": locations, "costing": COSTINGS[mode]})
    except RuntimeError:
        return None
    return trip["trip"]["summary"]["length"], trip["trip"]["summary"]["time"] / 60


def located(oitin: str, extract: str, mode: str, pairs: list[list[Point]], path: Path) -> list[tuple[float, float]]:
    lines = []
    for number, ends in enumerate(pairs):
        lines += [f"stop s{number}-{end} Lunch Go lat={lat} lng={lng}" for end, (lat, lng) in enumerate(ends)]
        lines.append(f"route r{number} s{number}-0 s{number}-1 {mode}")
    path.write_text("itinerary Pairs {\n" + "\n".join(lines) + '\nday "2027-06-15" { route r0; }\n}\n')
    run(oitin, "locate", path, "--map", extract)
    routes = json.loads(run(oitin, "parse", path))["routes"]
    return [(route.get("dist", 0), 60 * route.get("dur", {}).get("min", 0)) for route in routes]


def main(oitin: str, extract: str, seed: str) -> None:
    chance, all_points = random.Random(seed), points(extract)
    with tempfile.TemporaryDirectory() as name:
        actor = valhalla(extract, Path(name))
        for mode in COSTINGS:
            drawn = (chance.sample(all_points, 2) for _ in range(PAIRS))
            known = [(ends, way) for ends in drawn if (way := routed(actor, mode, ends)) and way[0] > 0.2]
            ours = located(oitin, extract, mode, [ends for ends, _ in known], Path(name) / "pairs.kdl")
            both = [(way, own) for (_, way), own in zip(known, ours, strict=True)]
            agree = statistics.mean(abs(own[0] - way[0]) <= 0.1 * way[0] + 0.05 for way, own in both)
            slower = statistics.median(own[1] / way[1] for way, own in both)
            print(f"| {Path(extract).name} | {mode} | {len(both)} | {agree:.0%} | {slower:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
