"""Check, repair, arrange and convert Open Itinerary travel plans."""

import datetime
import json
import time
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from . import _native
from ._native import Error, decode
from ._results import Choice, Edited, Finding, Found, Hit, Notice, Step, StopsChecked, Verdict

__all__ = ["Choice", "Edited", "Error", "Finding", "Notice", "Step", "StopsChecked", "Verdict"]
__all__ += ["arrange", "check", "convert", "decode", "diff", "edit", "merge", "prompt", "schema", "shift", "show"]
__all__ += ["Found", "Hit", "find", "locate", "plan", "to_bytes"]

Audience = Literal["internal", "team", "exec", "admin"]
Date = datetime.date | str
Layout = Literal["days", "summary", "bookings"]
Target = Literal["kdl", "dense", "json", "ics", "md", "html", "text", "geojson", "gpx", "kml", "csv", "trip-file"]


def check(
    text: str,
    *,
    fix: bool = True,
    strict: bool = False,
    today: Date | None = None,
    config: str | None = None,
    trip: str | None = None,
    since: str | None = None,
    request: str | None = None,
    start: Date | None = None,
    columns: Mapping[str, str] | None = None,
) -> Verdict:
    """Repairs a trip and checks it. Any text gets a verdict.

    `config` is the text of an oitin.toml, `since` that of the trip before its last repair,
    and `request` that of a request. `start` dates a sheet whose days have only numbers, and `columns` says
    what its columns are, by heading or letter.
    """
    options = _json(
        fix=fix,
        strict=strict,
        today=today,
        config=config,
        trip=trip,
        since=since,
        request=request,
        start=start,
        columns=columns,
    )
    return Verdict(**json.loads(_native.check(text, options)))


def edit(
    text: str,
    changes: str,
    *,
    as_is: bool = False,
    strict: bool = False,
    config: str | None = None,
    since: str | None = None,
    request: str | None = None,
) -> Edited:
    """Makes changes that are written in the trip's own notation, all or none, and mends the days around them.

    With `as_is` nothing is mended. Raises `Error` if the trip or a change cannot be read.
    """
    options = _json(as_is=as_is, strict=strict, config=config, since=since, request=request)
    return Edited(**json.loads(_native.edit(text, changes, options)))


def arrange(
    text: str,
    *,
    day: Sequence[Date] = (),
    swap: Sequence[tuple[Date, Date]] = (),
    put: Mapping[str, Date] | None = None,
    drop: bool = False,
    shortest: bool = False,
    choices: bool = False,
    choose: int | None = None,
    fill: bool = False,
    now: datetime.datetime | str | None = None,
    at: str | None = None,
    rain: Sequence[Date] = (),
    strict: bool = False,
    today: Date | None = None,
    config: str | None = None,
    since: str | None = None,
    request: str | None = None,
) -> Edited:
    """Mends a trip that cannot be travelled, and checks the result as `check` does.

    `day` names the only dates that may change, `swap` the dates that exchange their plans, and `put` the date for
    each stop's id. `choices` offers up to three plans and changes nothing, and `choose` takes one, counting from 1.
    `fill` puts the ideas onto the days. `now` is the local time on a trip that has begun, `at` the id of the stop
    where the traveller is then, and `rain` the dates with nothing outdoors.
    Raises `Error` if the trip cannot be read, or for a wrong wish.
    """
    wishes = {"day": day, "swap": swap, "put": dict(put or {}), "drop": drop, "shortest": shortest}
    wishes |= {"choices": choices, "choose": choose, "fill": fill, "local_time": _local(now), "at": at, "rain": rain}
    options = _json(**wishes, strict=strict, today=today, config=config, since=since, request=request)
    return Edited(**json.loads(_native.arrange(text, options)))


def plan(
    places: str,
    *,
    start: Date,
    days: int,
    stay: str | None = None,
    town: str | None = None,
    request: str | None = None,
    config: str | None = None,
) -> Edited:
    """Makes a trip from a list of places: a name on each line, a sheet or a map's. It uses the stored maps."""
    options = _json(start=start, days=days, stay=stay, town=town, request=request, config=config)
    return Edited(**json.loads(_native.plan(places, options)))


def locate(text: str, *, refresh: bool = False, strict: bool = False, config: str | None = None) -> Edited:
    """Writes in the positions, hours and travel times that the stored maps know. Nothing is fetched."""
    return Edited(**json.loads(_native.locate(text, _json(refresh=refresh, strict=strict, config=config))))


def find(words: str, *, near: str | None = None, open: datetime.datetime | str | None = None, limit: int = 10) -> Found:
    """Real places on the stored maps, by name or by kind. `near` is a town, a place or "LAT,LNG"."""
    return Found(**json.loads(_native.find(words, _json(near=near, open=_local(open), limit=limit))))


def merge(
    text: str,
    source: str,
    *,
    trip: str | None = None,
    start: Date | None = None,
    columns: Mapping[str, str] | None = None,
    config: str | None = None,
) -> Edited:
    """Brings the bookings and places of an email, a calendar, a sheet or a map into a trip."""
    return Edited(
        **json.loads(_native.merge(text, source, _json(trip=trip, start=start, columns=columns, config=config)))
    )


def shift(text: str, *, days: int | None = None, start: Date | None = None, config: str | None = None) -> Edited:
    """Moves a trip by `days`, or to begin on `start`. The changes name what has to be booked again."""
    return Edited(**json.loads(_native.shift(text, _json(days=days, start=start, config=config))))


def diff(old: str, text: str, *, audience: Audience = "internal") -> str:
    """What changed between two versions of a trip."""
    return _text_of(_native.diff(old, text, _json(audience=audience)))


def convert(
    text: str,
    to: Target,
    *,
    audience: Audience = "internal",
    layout: Layout = "days",
    traveller: str | None = None,
    request: str | None = None,
    trip: str | None = None,
    start: Date | None = None,
    columns: Mapping[str, str] | None = None,
) -> str:
    """Writes a trip in another format. Raises `Error` if it cannot be read, and warns of each `Notice`."""
    options = _json(
        audience=audience, layout=layout, traveller=traveller, request=request, trip=trip, start=start, columns=columns
    )
    return _text_of(_native.convert(text, to, options))


def to_bytes(
    text: str,
    to: Target | Literal["xlsx", "docx"],
    *,
    audience: Audience = "internal",
    layout: Layout = "days",
    traveller: str | None = None,
    request: str | None = None,
) -> bytes:
    """The bytes of a workbook, a Word file, or any format of `convert`."""
    options = _json(audience=audience, layout=layout, traveller=traveller, request=request)
    data, notices = _native.to_bytes(text, to, options)
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=2)
    return data


def show(
    text: str,
    *,
    audience: Audience = "internal",
    traveller: str | None = None,
    request: str | None = None,
    trip: str | None = None,
    start: Date | None = None,
    columns: Mapping[str, str] | None = None,
) -> str:
    """The timeline, nights and costs as plain text."""
    options = _json(audience=audience, traveller=traveller, request=request, trip=trip, start=start, columns=columns)
    return _text_of(_native.show(text, options))


def prompt(
    notation: Literal["kdl", "dense", "json"] = "kdl", *, bookings: bool = False, transcribe: bool = False
) -> str:
    """The format guide for a model, or with `transcribe` the guide for copying a booking."""
    return str(json.loads(_native.prompt(_json(notation=notation, bookings=bookings, transcribe=transcribe))))


def schema(vendor: Literal["openai", "anthropic", "gemini"] | None = None) -> dict[str, Any]:
    """The JSON Schema, or that for a vendor's structured output."""
    return dict(json.loads(json.loads(_native.schema(_json(vendor=vendor)))))


def _local(time: datetime.datetime | str | None) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M") if isinstance(time, datetime.datetime) else time


def _json(**options: object) -> str:
    return json.dumps({**options, "now": int(time.time())}, default=str)


def _text_of(result: str) -> str:
    written = json.loads(result)
    for notice in written["notices"]:
        warnings.warn(notice, Notice, stacklevel=3)
    return str(written["text"])
