"""Rewrites the tables in core/src/world/data. spec/world.md says what they are and where they come from.

pip install -r agent-format/tools/requirements.txt
python3 agent-format/tools/world_data.py
"""

import math
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from importlib import resources
from itertools import groupby
from pathlib import Path

import airportsdata
import holidays
import tzfpy

DATA = Path(__file__).parent.parent / "core" / "src" / "world" / "data"
# These agree with the constants in world/holidays.rs and world/areas.rs.
YEARS = range(2024, 2037)
CELLS_PER_DEGREE = 2
SAMPLES_PER_CELL = 5
# The zones that cover more than one country. The nearest airport tells them apart.
SHARED_ZONES = {"Asia/Bangkok": ("TH", "VN"), "Europe/Belgrade": ("RS", "XK")}
DISPUTED_ZONES = {"Europe/Simferopol", "Africa/El_Aaiun"}

AIRPORTS = airportsdata.load("IATA")
Row = tuple[str, ...]
Area = tuple[str, str]


def save(name: str, rows: Iterable[Row]) -> None:
    """The rows are sorted, as the library finds them by bisection."""
    (DATA / name).write_text("".join("\t".join(row) + "\n" for row in sorted(rows)), encoding="utf-8")


def airport_rows() -> Iterator[Row]:
    for code, airport in AIRPORTS.items():
        yield code, f"{airport['lat']:.3f}", f"{airport['lon']:.3f}", airport["tz"], airport["name"]
    for code, city in airportsdata.load_iata_macs().items():
        if code not in AIRPORTS:
            airports = list(city["airports"].values())
            lat = sum(airport["lat"] for airport in airports) / len(airports)
            lng = sum(airport["lon"] for airport in airports) / len(airports)
            yield code, f"{lat:.3f}", f"{lng:.3f}", airports[0]["tz"], city["name"], "city"


def written(days: set[date]) -> str:
    """`12-25` for a day of every year, and `2027-03-26` for the rest."""
    years = Counter(f"{day:%m-%d}" for day in days)
    return " ".join(sorted({f"{day:%m-%d}" if years[f"{day:%m-%d}"] == len(YEARS) else str(day) for day in days}))


def holiday_rows(country: str, regions: list[str]) -> Iterator[Row]:
    def listed(region: str | None) -> holidays.HolidayBase:
        return holidays.country_holidays(country, subdiv=region, years=YEARS, language="en_US")

    named: dict[tuple[str, str], set[date]] = defaultdict(set)
    national = listed(None)
    for day in list(national):
        name = national.get_list(day)[0]
        if "estimated" in name:
            # The moon may be sighted a day earlier or later.
            named["likely", name].add(day)
            named["possible", ""] |= {day - timedelta(1), day + timedelta(1)}
        elif name != "Sunday":
            named["national", name].add(day)
    regional = [listed(region) for region in regions]
    for day, count in Counter(day for days in regional for day in days if day not in national).items():
        if count > len(regions) / 2:
            names = Counter(days.get_list(day)[0] for days in regional if day in days)
            named["likely", names.most_common(1)[0][0]].add(day)
        else:
            named["possible", ""].add(day)
    for (kind, name), days in named.items():
        yield country, kind, written({day for day in days if day.year in YEARS}), name


def zone_table() -> Iterator[tuple[str, str, float, float]]:
    """Each zone with its country and the position of its city."""
    for line in resources.files("tzdata").joinpath("zoneinfo/zone.tab").read_text().splitlines():
        if not line.startswith("#"):
            country, position, zone = line.split("\t")[:3]
            lat, lng = re.findall(r"[+-]\d+", position)
            yield zone, country, degrees(lat, 3), degrees(lng, 4)


def degrees(text: str, width: int) -> float:
    return math.copysign(int(text[1:width]) + int(text[width : width + 2]) / 60, float(text[0] + "1"))


def cells() -> dict[tuple[int, int], set[Area]]:
    """The zones and countries in each cell that has land or territorial water."""
    countries = {zone: "" if zone in DISPUTED_ZONES else country for zone, country, _, _ in zone_table()}
    nearby = {zone: [a for a in AIRPORTS.values() if a["country"] in pair] for zone, pair in SHARED_ZONES.items()}

    def area(zone: str, lat: float, lng: float) -> Area:
        if zone in nearby:
            return zone, min(nearby[zone], key=lambda a: math.hypot(a["lat"] - lat, a["lon"] - lng))["country"]
        return zone, countries.get(zone, "")

    found: dict[tuple[int, int], set[Area]] = defaultdict(set)
    steps = CELLS_PER_DEGREE * SAMPLES_PER_CELL
    for y in range(1, 180 * steps):
        for x in range(1, 360 * steps):
            lat, lng = y / steps - 90, x / steps - 180
            for zone in tzfpy.get_tzs(lng, lat):
                if not zone.startswith("Etc/"):
                    # A sample on an edge counts for the cells on both sides.
                    for row in {y // SAMPLES_PER_CELL, (y - 1) // SAMPLES_PER_CELL}:
                        for column in {x // SAMPLES_PER_CELL, (x - 1) // SAMPLES_PER_CELL}:
                            found[row, column].add(area(zone, lat, lng))
    # The Vatican and its like fall between the samples.
    for zone, _, lat, lng in zone_table():
        found[int((lat + 90) * CELLS_PER_DEGREE), int((lng + 180) * CELLS_PER_DEGREE)].add(area(zone, lat, lng))
    return found


def save_areas() -> None:
    found = cells()
    numbers = {area: f"{number:03}" for number, area in enumerate(sorted(set().union(*found.values())))}
    save("areas.tsv", ((number, *area) for area, number in numbers.items()))

    def runs(row: int) -> str:
        columns = range(360 * CELLS_PER_DEGREE)
        listed = (",".join(sorted(numbers[area] for area in found.get((row, column), ()))) for column in columns)
        return " ".join(f"{len(list(run))}:{areas}" for areas, run in groupby(listed))

    save("grid.tsv", ((f"{row:03}", runs(row)) for row in range(180 * CELLS_PER_DEGREE)))


def main() -> None:
    # The holidays package warns of each year for which a lunar calendar has no dates.
    warnings.simplefilter("ignore")
    save("airports.tsv", airport_rows())
    supported = holidays.list_supported_countries(include_aliases=False)
    save("holidays.tsv", (row for country, regions in supported.items() for row in holiday_rows(country, regions)))
    save_areas()


if __name__ == "__main__":
    main()
