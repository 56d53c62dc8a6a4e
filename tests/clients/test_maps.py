"""Each front end uses the maps that the command keeps."""

import json
import subprocess

import oitin
import pytest
from clients import ROOT, chat_app, command

TOWN = (ROOT / "fixtures/map/town.oitinerary.kdl").read_text()
IN_NODE = """
import { readFileSync } from "node:fs";
import { convert, find, locate, makeMap } from "./agent-format/js/dist/node.js";
const [text, path] = process.argv.slice(1);
const located = locate(text).text;
const given = locate(text, { maps: [readFileSync(path)] }).text;
const made = locate(text, { maps: [makeMap(readFileSync("fixtures/map/town.osm.pbf"), "town")] }).text;
const page = convert(located, "html", { onNotice() {} });
console.log(JSON.stringify([located, given, made, locate(text, { maps: [] }).text, find("tide museum").places, page]));
"""


@pytest.mark.anyio
@pytest.mark.filterwarnings("ignore::oitin.Notice")
async def test_each_front_end_locates_and_finds_as_the_command_does(store):
    command("maps", "add", ROOT / "fixtures/map/town.osm.pbf")
    located = command("locate", "-", text=TOWN)
    places = json.loads(command("find", "tide museum", "--format", "json"))["places"]
    page = command("convert", "-", "--to", "html", text=located)
    assert "osm:way/100" in located
    assert places[0]["place_id"] == "osm:way/100"
    assert 'class="scenery"' in page

    assert [oitin.locate(TOWN).text, oitin.find("tide museum").places] == [located, places]
    assert oitin.convert(located, "html") == page
    node = ["node", "--input-type=module", "--eval", IN_NODE, TOWN, store / "town.map"]
    in_node = json.loads(subprocess.run(node, cwd=ROOT, capture_output=True, check=True).stdout)
    assert in_node == [located, located, located, TOWN, places, page]
    async with chat_app() as app:
        assert (await app.call_tool("locate", {"text": TOWN})).structured_content["text"] == located
        assert (await app.call_tool("find", {"words": "tide museum"})).structured_content["places"] == places


@pytest.mark.anyio
@pytest.mark.filterwarnings("ignore::oitin.Notice")
async def test_each_front_end_plans_as_the_command_does(store):
    command("maps", "add", ROOT / "examples/helsinki/centre.osm.pbf")
    places = (ROOT / "examples/helsinki/wish-list.txt").read_text()
    outline = {"start": "2027-05-11", "days": 3, "stay": "Hotel Kämp"}
    planned = command("plan", "-", *(f"--{name}={value}" for name, value in outline.items()), text=places)
    assert planned.count("osm:") > 15

    dense = oitin.plan(places, **outline).text
    assert oitin.convert(dense, "json") == oitin.convert(planned, "json")
    script = """import { plan } from "./agent-format/js/dist/node.js";
    process.stdout.write(plan(process.argv[1], JSON.parse(process.argv[2])).text);"""
    node = ["node", "--input-type=module", "--eval", script, places, json.dumps(outline)]
    assert subprocess.run(node, cwd=ROOT, capture_output=True, check=True, text=True).stdout == dense
    async with chat_app() as app:
        answer = (await app.call_tool("plan", {"list": places, **outline})).structured_content
        shown = await app.call_tool("show", {"trip": answer["trip"]})
        assert "Walk to Ateneum" in shown.content[0].text
