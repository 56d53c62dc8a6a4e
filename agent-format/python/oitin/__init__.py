"""Check, repair and convert Open Itinerary travel plans."""

import datetime
import json
import time
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from . import _native
from ._native import Error

__all__ = ["Error", "Finding", "Notice", "Verdict", "check", "convert", "prompt", "schema", "show"]

Audience = Literal["internal", "team", "exec", "admin"]
Target = Literal["kdl", "dense", "json", "ics", "md", "html", "text", "geojson", "gpx", "trip-file"]


class Notice(UserWarning):
    """What a conversion left out or had to choose."""


class _InJson(TypedDict, total=False):
    pointer: str


class Finding(_InJson):
    """One mistake, as in `oitin validate --format json`. Lines and columns count from 1."""

    rule: str
    group: str
    severity: Literal["error", "warning", "advice"]
    message: str
    help: str | None
    line: int
    column: int
    end_line: int
    end_column: int
    fix: dict[str, Any] | None
    suggestion: dict[str, Any] | None
    related: list[dict[str, Any]]


class StopsChecked(TypedDict):
    """How many stops a trip visits, and how many of them had their hours and their positions checked."""

    stops: int
    hours: int
    positions: int


@dataclass(frozen=True)
class Verdict:
    """Whether a trip passes, its repaired text, the findings that remain, and what to tell the model."""

    ok: bool
    text: str
    findings: list[Finding]
    feedback: str
    checked: StopsChecked = field(default_factory=lambda: StopsChecked(stops=0, hours=0, positions=0))
    not_checked: list[str] = field(default_factory=list)


def check(
    text: str,
    *,
    fix: bool = True,
    strict: bool = False,
    today: datetime.date | str | None = None,
    config: str | None = None,
    trip: str | None = None,
    since: str | None = None,
    request: str | None = None,
) -> Verdict:
    """Repairs a trip and checks it. Any text gets a verdict.

    `config` is the text of an oitin.toml, `since` that of the trip before its last repair,
    and `request` that of a request.
    """
    date = None if today is None else str(today)
    options = {"fix": fix, "strict": strict, "today": date, "config": config, "trip": trip}
    options |= {"since": since, "request": request}
    return Verdict(**json.loads(_native.check(text, json.dumps(options))))


def convert(
    text: str,
    to: Target,
    *,
    audience: Audience = "internal",
    layout: Literal["days", "summary", "bookings"] = "days",
    traveller: str | None = None,
    trip: str | None = None,
) -> str:
    """Writes a trip in another format. Raises `Error` if it cannot be read, and warns of each `Notice`."""
    options = {"audience": audience, "layout": layout, "traveller": traveller, "trip": trip, "now": int(time.time())}
    return _text_of(_native.convert(text, to, json.dumps(options)))


def show(text: str, *, audience: Audience = "internal", traveller: str | None = None, trip: str | None = None) -> str:
    """The timeline, nights and costs as plain text."""
    return _text_of(_native.show(text, json.dumps({"audience": audience, "traveller": traveller, "trip": trip})))


def prompt(notation: Literal["kdl", "dense", "json"] = "kdl", *, bookings: bool = False) -> str:
    """The format guide for a model."""
    return str(json.loads(_native.prompt(json.dumps({"notation": notation, "bookings": bookings}))))


def schema(vendor: Literal["openai", "anthropic", "gemini"] | None = None) -> dict[str, Any]:
    """The JSON Schema, or that for a vendor's structured output."""
    return dict(json.loads(json.loads(_native.schema(json.dumps({"vendor": vendor})))))


def _text_of(result: str) -> str:
    written = json.loads(result)
    for notice in written["notices"]:
        warnings.warn(notice, Notice, stacklevel=3)
    return str(written["text"])
