"""The Python module, and the schemas for structured output."""

import datetime
import json
import runpy
import sys
import threading

import oitin
import pytest
from clients import BROKEN, PARIS, PORTO, ROOT
from google.genai import types
from jsonschema import Draft202012Validator


def test_bad_input_raises_and_what_is_left_out_warns():
    for call in (lambda: oitin.convert(BROKEN, to="ics"), lambda: oitin.convert(PORTO, to="fax")):
        with pytest.raises(oitin.Error):
            call()
    with pytest.raises(ValueError, match="today"):
        oitin.check(PORTO, today="soon")
    with pytest.raises(TypeError):
        oitin.check(None)
    with pytest.warns(oitin.Notice, match="no place for"):
        assert oitin.convert(PORTO, to="ics").startswith("BEGIN:VCALENDAR")
    assert oitin.show(PORTO).startswith("A weekend in Porto")


def test_an_edit_is_mended_or_made_as_it_is():
    moved = oitin.edit(PARIS, "put louvre 2027-09-15")
    assert (moved.result, moved.ok, "// Mona Lisa first" in moved.text) == ("edited", True, True)
    assert oitin.edit(moved.text, "stop louvre min=12").result == "impossible"
    assert not oitin.edit(moved.text, "stop louvre min=12", as_is=True).ok
    with pytest.raises(oitin.Error, match="did you mean"):
        oitin.edit(PARIS, "drop luvre")


def test_another_thread_runs_during_a_check():
    events = []
    long_trip = "itinerary T {\n" + "".join(f"stop s{n} S Go\n" for n in range(5000)) + "}"
    worker = threading.Thread(target=lambda: events.append(oitin.check(long_trip).ok))
    # With so long an interval, a thread keeps the GIL until it gives it up.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        events.append("meanwhile")
        worker.join()
    finally:
        sys.setswitchinterval(usual)
    assert events == ["meanwhile", False]


def test_the_example_retries_with_the_feedback():
    plan_trip = runpy.run_path(ROOT / "agent-format/python/examples/plan_trip.py")["plan_trip"]
    replies = iter([BROKEN, f"Here it is:\n```kdl\n{PORTO}```"])
    heard = []
    assert plan_trip(lambda messages: heard.append(messages[-1]["content"]) or next(replies), "Porto") == PORTO
    assert "unknown-ref" in heard[1]
    with pytest.raises(RuntimeError):
        plan_trip(lambda _: "No.", "Porto")


def test_the_example_arranges_and_asks_again_only_for_what_is_left():
    plan_trip = runpy.run_path(ROOT / "agent-format/python/examples/plan_trip.py")["plan_trip"]
    assert plan_trip(lambda _: PARIS, "Paris", tries=1) == oitin.arrange(PARIS).text
    heard = []
    with pytest.raises(RuntimeError):
        plan_trip(lambda messages: heard.append(messages[-1]["content"]) or PARIS, "Paris", 2, "request must=Pompidou")
    assert "Pompidou" in heard[1]
    assert "closed" not in heard[1]


def test_a_date_may_be_an_object_and_a_wrong_wish_raises():
    assert '"2027-10-01"' in oitin.shift(PARIS, start=datetime.date(2027, 10, 1)).text
    with pytest.raises(oitin.Error, match="prado"):
        oitin.arrange(PARIS, put={"prado": datetime.date(2027, 9, 14)})
    with pytest.raises(oitin.Error, match="either"):
        oitin.shift(PARIS)


def parts(schema):
    if isinstance(schema, dict):
        yield schema
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else []:
        yield from parts(inner)


SAMPLES = {"tz": "Europe/Lisbon", "cur": "EUR", "date": "2027-04-16", "hours": "24/7", "url": "https://example.org"}
SAMPLES |= {"arr": "10:00", "dep": "09:00", "needs": "food:thai"}


def sample(schema, is_full, name=""):
    """A value that the schema allows: with every field, or with as little as it can."""
    if "anyOf" in schema:
        return sample(schema["anyOf"][0 if is_full else -1], is_full, name)
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        names = schema["properties"] if is_full else schema["required"]
        return {name: sample(schema["properties"][name], is_full, name) for name in names}
    if schema["type"] == "array":
        kinds = schema["items"].get("anyOf", [schema["items"]])
        return (
            [sample(kind, is_full, name) for kind in kinds]
            if is_full or name in ("stops", "routes", "days", "items", "opts")
            else []
        )
    return {"null": None, "string": SAMPLES.get(name, "a")}.get(schema["type"], 1)


@pytest.mark.parametrize("vendor", ["openai", "anthropic", "gemini"])
@pytest.mark.parametrize("is_full", [True, False])
def test_what_a_vendors_schema_allows_reads_with_no_finding(vendor, is_full):
    trip = sample(oitin.schema(vendor), is_full)
    Draft202012Validator(oitin.schema(vendor)).validate(trip)
    assert [it for it in oitin.check(json.dumps(trip), fix=False).findings if it["group"] == "format"] == []


def test_each_schema_keeps_to_its_vendors_limits():
    objects = [part for part in parts(oitin.schema("openai")) if "properties" in part]
    assert all(list(it["properties"]) == it["required"] for it in objects)
    every = list(parts(oitin.schema("anthropic")))
    assert sum(len(it["properties"]) - len(it["required"]) for it in every if "properties" in it) <= 24
    assert sum("anyOf" in it for it in every) <= 16
    assert not any({"oneOf", "minimum", "maximum"} & set(it) for it in every)
    assert types.Schema.model_validate(oitin.schema("gemini")).properties["stops"].items.required[0] == "id"


def test_columns_say_what_a_sheet_holds():
    sheet = "Nap,Mit,Hol\n2027.09.07,Piac,Eger\n"
    with pytest.raises(oitin.Error, match="`columns`"):
        oitin.show(sheet)
    with pytest.warns(oitin.Notice):
        assert "• Piac" in oitin.convert(sheet, "text", columns={"Mit": "activity", "C": "town"})
