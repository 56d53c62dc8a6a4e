"""Rewrites the tables in core/src/world/data. spec/world.md says what they are and where they come from.

pip install -r agent-format/tools/requirements.txt
python3 agent-format/tools/world_data.py
"""

import math
import re
import warnings
import zoneinfo
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from importlib import resources
from itertools import groupby, product
from pathlib import Path

import airportsdata
import holidays
import town_data
import tzfpy

DATA = Path(__file__).parent.parent / "core" / "src" / "world" / "data"
# These agree with the constants in world/holidays.rs and world/areas.rs.
YEARS = range(2024, 2037)
CELLS_PER_DEGREE = 2
SAMPLES_PER_CELL = 5
# The zones that cover more than one country. The nearest airport tells them apart.
SHARED_ZONES = {"Asia/Bangkok": ("TH", "VN"), "Europe/Belgrade": ("RS", "XK")}
DISPUTED_ZONES = {"Europe/Simferopol", "Africa/El_Aaiun"}
# Airports whose listed zone has another clock than their position. Each was looked at: these take their position's.
ZONE_BY_POSITION = """ACN AIR ARS BBA BUA BVV CCH CJS CUU DEE EKS ERN FEN GXM GXQ IKO KDY KIF LGR LIQ MAM MHN NBW NLD
OHH PAM PDS PNT REX SNP STZ UUS WPA WPR WPU XKS YBB YBI YBK YCB YCO YCS YEK YEU YGR YHK YRB YRT YUT YXN YYH ZZO"""
# These lie just over the line from the town that they serve, and keep its clock.
ZONE_AS_LISTED = "OKT YNA"
# Holidays by law on which shops and sights keep their usual hours.
WORKING_HOLIDAYS = {"NL": {"Good Friday", "Liberation Day"}, "US": {"Columbus Day", "Veterans Day"}}
# Countries whose waters touch, with no road or railway between them.
STRAITS = [{"RU", "US"}, {"AU", "PG"}, {"AU", "ID"}, {"CA", "GL"}]

AIRPORTS = airportsdata.load("IATA")
Row = tuple[str, ...]
Area = tuple[str, str]
Cell = tuple[int, int]


def save(name: str, rows: Iterable[Row]) -> None:
    """The rows are sorted, as the library finds them by bisection."""
    (DATA / name).write_text("".join("\t".join(row) + "\n" for row in sorted(rows)), encoding="utf-8")


def clock(zone: str) -> list[timedelta | None]:
    """A zone's offset in each month of a year. Zones with one clock may stand in for each other."""
    months = (datetime(2027, month, 15, tzinfo=UTC) for month in range(1, 13))
    return [month.astimezone(zoneinfo.ZoneInfo(zone)).utcoffset() for month in months]


def airport_zone(code: str) -> str:
    """Where two zones are in use, as in Xinjiang, either is right."""
    airport = AIRPORTS[code]
    there = [zone for zone in tzfpy.get_tzs(airport["lon"], airport["lat"]) if not zone.startswith("Etc/")]
    if not there or clock(airport["tz"]) in map(clock, there) or code in ZONE_AS_LISTED.split():
        return airport["tz"]
    if code in ZONE_BY_POSITION.split():
        return there[0]
    raise SystemExit(f"{code} is listed in {airport['tz']} but lies in {there[0]}; find out which is right")


def airport_rows() -> Iterator[Row]:
    for code, airport in AIRPORTS.items():
        position = f"{airport['lat']:.3f}", f"{airport['lon']:.3f}"
        yield code, *position, airport_zone(code), airport["country"], airport["name"]
    for code, city in airportsdata.load_iata_macs().items():
        if code not in AIRPORTS:
            airports = list(city["airports"].values())
            lat = sum(airport["lat"] for airport in airports) / len(airports)
            lng = sum(airport["lon"] for airport in airports) / len(airports)
            zone = airport_zone(airports[0]["iata"])
            yield code, f"{lat:.3f}", f"{lng:.3f}", zone, airports[0]["country"], city["name"], "city"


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
        elif name.removesuffix(" (observed)") in WORKING_HOLIDAYS.get(country, ()):
            named["possible", ""].add(day)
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


def cells() -> dict[Cell, set[Area]]:
    """The zones and countries in each cell that has land or territorial water."""
    countries = {zone: "" if zone in DISPUTED_ZONES else country for zone, country, _, _ in zone_table()}
    nearby = {zone: [a for a in AIRPORTS.values() if a["country"] in pair] for zone, pair in SHARED_ZONES.items()}

    def area(zone: str, lat: float, lng: float) -> Area:
        if zone in nearby:
            return zone, min(nearby[zone], key=lambda a: math.hypot(a["lat"] - lat, a["lon"] - lng))["country"]
        return zone, countries.get(zone, "")

    found: dict[Cell, set[Area]] = defaultdict(set)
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


def save_grid(name: str, values: dict[Cell, str]) -> None:
    def runs(row: int) -> str:
        listed = (values.get((row, column), "") for column in range(360 * CELLS_PER_DEGREE))
        return " ".join(f"{len(list(run))}:{value}" for value, run in groupby(listed))

    save(name, ((f"{row:03}", runs(row)) for row in range(180 * CELLS_PER_DEGREE)))


def save_areas(found: dict[Cell, set[Area]]) -> None:
    numbers = {area: f"{number:03}" for number, area in enumerate(sorted(set().union(*found.values())))}
    save("areas.tsv", ((number, *area) for area, number in numbers.items()))
    save_grid("grid.tsv", {cell: ",".join(sorted(numbers[area] for area in areas)) for cell, areas in found.items()})


def save_lands(found: dict[Cell, set[Area]]) -> None:
    """Numbers each patch of cells that touch."""

    def spans_a_strait(*cells: Cell) -> bool:
        countries = {country for cell in cells for _, country in found[cell]}
        return any(strait <= countries for strait in STRAITS)

    lands: dict[Cell, str] = {}
    for number, first in enumerate(cell for cell in sorted(found) if cell not in lands and not spans_a_strait(cell)):
        lands[first] = str(number)
        reached = [first]
        for row, column in reached:
            for up, across in product((-1, 0, 1), repeat=2):
                beside = row + up, (column + across) % (360 * CELLS_PER_DEGREE)
                if beside in found and beside not in lands and not spans_a_strait((row, column), beside):
                    lands[beside] = str(number)
                    reached.append(beside)
    save_grid("lands.tsv", lands)


def save_towns() -> None:
    zones = {line.split("\t")[1]: line[:3] for line in (DATA / "areas.tsv").read_text().splitlines()}
    save("towns.tsv", town_data.town_rows(zones))
    save("regions.tsv", town_data.region_rows())
    found: dict[Cell, set[str]] = defaultdict(set)
    for town in town_data.all_towns():
        found[int((town.lat + 90) * CELLS_PER_DEGREE), int((town.lng + 180) * CELLS_PER_DEGREE)].add(town.region)
    save_grid("region_grid.tsv", {cell: ",".join(sorted(regions)) for cell, regions in found.items()})


def main() -> None:
    # The holidays package warns of each year for which a lunar calendar has no dates.
    warnings.simplefilter("ignore")
    # Zones come from the tzdata package, and not from this machine.
    zoneinfo.reset_tzpath([])
    save("airports.tsv", airport_rows())
    supported = holidays.list_supported_countries(include_aliases=False)
    save("holidays.tsv", (row for country, regions in supported.items() for row in holiday_rows(country, regions)))
    found = cells()
    save_areas(found)
    save_lands(found)
    save_towns()


if __name__ == "__main__":
    main()
