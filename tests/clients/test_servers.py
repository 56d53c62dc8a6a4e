"""The MCP server and the language server."""

import pytest
from clients import BROKEN, PARIS, PORTO, ROOT, chat_app, command, editor, opened
from lsprotocol import types

pytestmark = pytest.mark.anyio


async def test_a_chat_app_has_each_tool():
    async with chat_app() as app:
        names = {tool.name for tool in (await app.list_tools()).tools}
        assert names == {"guide", "check", "edit", "arrange", "plan", "merge", "shift", "show", "convert", "diff"}
        for name, arguments, part in [
            ("guide", {}, "Open Itinerary"),
            ("show", {"text": PORTO, "audience": "team"}, "Livraria Lello"),
            ("convert", {"text": PORTO, "to": "md", "layout": "summary"}, "| Date |"),
            ("diff", {"old": PORTO, "text": PORTO.replace('"09:30"', '"09:45"')}, "09:30 → 09:45"),
        ]:
            assert part in (await app.call_tool(name, arguments)).content[0].text
        refused = await app.call_tool("convert", {"text": BROKEN, "to": "ics"})
        assert refused.is_error
        assert "unknown-ref" in refused.content[0].text


async def test_a_trip_is_changed_and_exported_by_its_handle():
    async with chat_app() as app:
        first = (await app.call_tool("check", {"text": PORTO})).structured_content["trip"]
        edited = (await app.call_tool("edit", {"trip": first, "changes": "put lello arr=09:45"})).structured_content
        assert "text" not in edited
        assert "09:30 → 09:45" in edited["changes"][0]
        compared = await app.call_tool("diff", {"old": first, "trip": edited["trip"]})
        assert "09:30 → 09:45" in compared.content[0].text
        for to, opening in [("ics", "BEGIN:VCALENDAR"), ("xlsx", "UEsD")]:
            link = (await app.call_tool("convert", {"trip": edited["trip"], "to": to})).content[0]
            [file] = (await app.read_resource(link.uri)).contents
            assert (file.text if to == "ics" else file.blob).startswith(opening)
        forgotten = await app.call_tool("show", {"trip": "t0000000000"})
        assert forgotten.is_error
        assert "Send the newest text" in forgotten.content[0].text


async def test_a_bent_fact_is_reported_until_it_is_back():
    async with chat_app() as app:
        handle = (await app.call_tool("check", {"text": PARIS})).structured_content["trip"]
        for changes, is_bent in [
            ("unset louvre hours", True),
            ('stop orsay note="Start on the top floor."', True),
            ('stop louvre hours="We-Mo 09:00-18:00"', False),
        ]:
            result = (await app.call_tool("edit", {"trip": handle, "changes": changes})).structured_content
            assert any("weakened" in finding for finding in result["findings"]) == is_bent
            handle = result["trip"]
        assert result["ok"]


async def test_a_misspelt_argument_is_refused():
    async with chat_app() as app:
        for name, arguments in [
            ("show", {}),
            ("arrange", {}),
            ("shift", {}),
            ("convert", {"to": "md"}),
            ("diff", {"old": PORTO}),
        ]:
            refused = await app.call_tool(name, {"text": PORTO, "audeince": "team", **arguments})
            assert refused.is_error
            assert "audeince" in refused.content[0].text


async def test_locate_is_a_tool_once_a_source_is_set():
    async with chat_app("--map", str(ROOT / "fixtures/map/town.osm.pbf")) as app:
        text = (ROOT / "fixtures/map/town.oitinerary.kdl").read_text()
        result = (await app.call_tool("locate", {"text": text})).structured_content
        assert "osm:way/100" in result["text"]
        assert "closed on Monday" in result["feedback"]


TRIP = (
    'itinerary T {\r\n stop lello "🚋" Go arr="09:30"\r\n  day "2027-04-16" { txt "🚋"; stop lello; stop lelo; }\r\n}'
)


async def test_an_editor_gets_each_answer_at_the_right_place(tmp_path):
    (tmp_path / "oitin.toml").write_text('[rules]\nquality = "allow"')
    path = tmp_path / "trip.oitinerary.kdl"
    document = types.TextDocumentIdentifier(uri=path.as_uri())
    at_id = {"text_document": document, "position": types.Position(line=2, character=37)}
    async with editor() as client:
        [typo] = await opened(client, path, TRIP)
        assert (typo.code, typo.range.start.character) == ("unknown-ref", 48)

        asked = types.CodeActionParams(document, typo.range, types.CodeActionContext([typo]))
        [action] = await client.text_document_code_action_async(asked)
        assert action.edit.changes[document.uri][0].new_text == "lello"
        found = await client.text_document_definition_async(types.DefinitionParams(**at_id))
        assert found.range.start == types.Position(line=1, character=6)
        assert "09:30" in (await client.text_document_hover_async(types.HoverParams(**at_id))).contents.value
        offered = await client.text_document_completion_async(types.CompletionParams(**at_id))
        assert [item.label for item in offered] == ["lello"]
        assert offered[0].text_edit.range.start.character == 36
        renamed = await client.text_document_rename_async(types.RenameParams(**at_id, new_name="shop"))
        assert [edit.range.start.character for edit in renamed.changes[document.uri]] == [6, 36]
        asked = types.DocumentFormattingParams(document, types.FormattingOptions(tab_size=2, insert_spaces=True))
        assert "\r\n  stop lello" in (await client.text_document_formatting_async(asked))[0].new_text

        change = types.TextDocumentContentChangeWholeDocument(text=TRIP.replace("lelo", "lello"))
        version = types.VersionedTextDocumentIdentifier(uri=document.uri, version=2)
        client.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))
        after = await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        assert "unknown-ref" not in [it.code for it in after.diagnostics]
        assert len(await opened(client, tmp_path / "config.kdl", "keybinds { normal; }")) == 0


async def test_an_editor_offers_to_arrange_at_a_fault_and_nowhere_else(tmp_path):
    path = tmp_path / "trip.oitinerary.kdl"
    document = types.TextDocumentIdentifier(uri=path.as_uri())
    async with editor() as client:
        [closed] = await opened(client, path, PARIS)
        asked = types.CodeActionParams(document, closed.range, types.CodeActionContext([closed]))
        [action] = await client.text_document_code_action_async(asked)
        assert action.title.startswith("arrange: Louvre: Tue 14 Sep → Wed 15 Sep")
        assert action.edit.changes[document.uri][0].new_text == command("arrange", "-", text=PARIS)
        asked.range = types.Range(types.Position(0, 0), types.Position(0, 1))
        assert not await client.text_document_code_action_async(asked)
