"""The jobs that the benchmark gives ferrobus and nigiri: `transit_peers.py PEER FEED.zip STREETS.osm.pbf`."""

import datetime
import sys
import tempfile
import zipfile


def every_hour(feed: str, streets: str) -> None:
    """The journeys between 30 places, for each of 18 hours. ferrobus reads only an unpacked feed."""
    import ferrobus  # type: ignore[import-not-found]

    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(feed) as archive:
        archive.extractall(folder)
        model = ferrobus.create_transit_model(streets, [folder], datetime.date(2027, 9, 7))
    places = [(60.166 + 0.0022 * (number // 5), 24.938 + 0.003 * (number % 5)) for number in range(30)]
    points = [ferrobus.create_transit_point(lat, lng, model) for lat, lng in places]
    rows = [row for hour in range(6, 24) for row in ferrobus.travel_time_matrix(model, points, hour * 3600, 7)]
    if sum(seconds is not None for row in rows for seconds in row) < 15_000:
        sys.exit("too few journeys were found")


def load(feed: str) -> None:
    import pynigiri  # type: ignore[import-not-found]

    pynigiri.load_timetable([pynigiri.TimetableSource("city", feed)], "2027-09-01", "2027-09-30")


if __name__ == "__main__":
    if sys.argv[1] == "ferrobus":
        every_hour(sys.argv[2], sys.argv[3])
    else:
        load(sys.argv[2])
