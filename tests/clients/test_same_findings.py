"""The command, Python, the npm package, the MCP server and the language server say the same of the same trips."""

import json
import subprocess

import oitin
import pytest
from clients import PARIS, ROOT, chat_app, command, editor, findings_of_the_command, opened

PATHS = ["broken/porto.oitinerary.kdl", "closed-day/*.kdl", "impossible-day/*.kdl", "ics/outlook.ics", "*/flight.eml"]
TRIPS = [path.read_text() for pattern in PATHS for path in (ROOT / "fixtures").glob(pattern)]
TRIPS += [(ROOT / "examples/vancouver-tokyo.oitinerary.kdl").read_text().replace("Asia/Tokyo", "Asia/Dubai")]
TRIPS += ['{"name": "T", "stops": [{"id": "a", "name": "🚋", "goal": "G", "cat": "x"}], "days": []}', "I cannot."]

MADEIRA = (ROOT / "fixtures/change/madeira.oitinerary.kdl").read_text()
EMAIL = ROOT / "fixtures/change/rebooked.eml"
SHEET = (ROOT / "fixtures/sheets/porto.csv").read_text()
# Each call, its texts and its options, and the arguments of the command that does the same.
EDITS = [
    ("edit", {"text": PARIS, "changes": "put louvre 2027-09-15"}, {}, ["put louvre 2027-09-15"]),
    ("arrange", {"text": PARIS}, {}, []),
    ("arrange", {"text": PARIS}, {"put": {"orsay": "2027-09-14"}}, ["--put", "orsay=2027-09-14"]),
    ("merge", {"text": MADEIRA, "source": EMAIL.read_text()}, {}, [EMAIL]),
    ("shift", {"text": MADEIRA}, {"days": 7}, ["--days", "7"]),
]

IN_NODE = """
import { readFileSync } from "node:fs";
import * as oitin from "oitin";
const { check, convert, decode, diff, prompt, schema, show, toBytes } = oitin;
const { trips, edits, sheet } = JSON.parse(readFileSync(0, "utf8"));
const quiet = { onNotice() {} };
const fails = (call) => { try { call(); } catch (error) { return error.message; } };
console.log(JSON.stringify({
  verdicts: trips.map((text) => check(text)),
  copies: [convert(trips[3], "md", quiet), show(trips[3], quiet), prompt("json")],
  edits: edits.map(([call, texts, options]) => oitin[call](...Object.values(texts), options)),
  difference: diff(edits[0][1].text, oitin.arrange(edits[0][1].text).text),
  workbook: show(decode(toBytes(sheet, "xlsx", quiet)), quiet),
  word: [...toBytes(sheet, "docx", quiet).slice(0, 2)],
  schema: schema("openai"),
  failures: [fails(() => convert("I cannot.", "ics")), fails(() => check(42))],
}));
"""


def without(key, answer):
    return {name: value for name, value in answer.items() if name != key}


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """What the packed npm package says, outside the checkout."""
    folder = tmp_path_factory.mktemp("node")
    for step in (["npm", "pack", ROOT / "agent-format/js"], ["npm", "install", "--offline", "./oitin-0.1.0.tgz"]):
        subprocess.run(step, cwd=folder, check=True, capture_output=True)
    script = ["node", "--input-type=module", "--eval", IN_NODE]
    given = json.dumps({"trips": TRIPS, "edits": EDITS, "sheet": SHEET}, default=str)
    return json.loads(subprocess.check_output(script, cwd=folder, input=given, text=True))


@pytest.mark.anyio
async def test_every_front_end_gives_the_same_findings(node, tmp_path):
    assert len(TRIPS) == 8
    async with chat_app() as app, editor() as client:
        for text, in_node in zip(TRIPS, node["verdicts"], strict=True):
            verdict = oitin.check(text)
            # Each front end ends a help with its own way to follow it.
            of_the_command = [without("help", it) for it in findings_of_the_command(verdict.text)]
            assert [without("help", it) for it in verdict.findings] == of_the_command
            assert in_node == vars(verdict)
            assert without("trip", (await app.call_tool("check", {"text": text})).structured_content) == vars(verdict)
            in_editor = await opened(client, tmp_path / "trip.oitinerary.kdl", verdict.text)
            assert [(it.code, it.range.start.line + 1, it.message.split("\n")[0]) for it in in_editor] == [
                (it["rule"], it["line"], it["message"]) for it in verdict.findings
            ]
    assert sum(len(verdict["findings"]) for verdict in node["verdicts"]) > 15


@pytest.mark.anyio
async def test_every_front_end_makes_the_same_change(node):
    async with chat_app() as app:
        for (call, texts, options, flags), in_node in zip(EDITS, node["edits"], strict=True):
            edited = getattr(oitin, call)(**texts, **options)
            assert texts["text"] != edited.text == command(call, "-", *flags, text=texts["text"])
            assert in_node == vars(edited)
            assert without("trip", (await app.call_tool(call, texts | options)).structured_content) == vars(edited)
    assert node["difference"] == oitin.diff(PARIS, oitin.arrange(PARIS).text)
    assert "Louvre" in node["difference"]


@pytest.mark.filterwarnings("ignore::oitin.Notice")
def test_both_packages_write_bytes_and_read_their_own_workbook(node):
    assert node["workbook"] == oitin.show(oitin.decode(oitin.to_bytes(SHEET, "xlsx")))
    assert "Lello" in node["workbook"]
    assert bytes(node["word"]) == oitin.to_bytes(SHEET, "docx")[:2] == b"PK"


def test_the_npm_package_has_the_other_calls(node):
    copies = [command("convert", "-", "--to", "md", text=TRIPS[3]), command("show", "-", text=TRIPS[3])]
    assert node["copies"] == [*copies, command("prompt", "--json")]
    assert node["schema"] == oitin.schema("openai")
    assert "only prose" in node["failures"][0]
    assert "expected a string" in node["failures"][1]
