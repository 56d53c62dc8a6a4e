"""What the calls give."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict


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
    notices: list[str] = field(default_factory=list)


class Step(TypedDict):
    """One part of a change, with its reason."""

    kind: str
    message: str


class Choice(TypedDict):
    """One way to mend a trip, with where it is better and worse than the others."""

    summary: str
    gains: list[str]
    costs: list[str]
    changes: list[Step]


@dataclass(frozen=True, kw_only=True)
class Edited(Verdict):
    """A trip after a change: its new text, the check of that, and what was done or what stands in the way."""

    result: Literal[
        "edited",
        "arranged",
        "offered",
        "unchanged",
        "impossible",
        "gave-up",
        "merged",
        "located",
        "doubtful",
        "shifted",
    ]
    summary: str
    changes: list[Step]
    choices: list[Choice]
    can_drop: bool


class Hit(TypedDict):
    """A real place. `km` is the straight line from where the search was near."""

    place_id: str
    name: str
    kind: str | None
    cat: str | None
    addr: str | None
    lat: float
    lng: float
    hours: str | None
    km: float | None
    closed_for_good: bool


@dataclass(frozen=True)
class Found:
    """The places, nearest first, and how many were left out as the map does not give their hours."""

    places: list[Hit]
    without_hours: int
