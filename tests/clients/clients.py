"""What the tests of the front ends share."""

import json
import os
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from pytest_lsp import ClientServerConfig, client_capabilities

ROOT = Path(__file__).parents[2]
BROKEN = (ROOT / "fixtures/broken/porto.oitinerary.kdl").read_text()
PARIS = (ROOT / "fixtures/louvre/paris.oitinerary.kdl").read_text()
PORTO = (ROOT / "examples/porto-weekend.oitinerary.kdl").read_text()


def command(*arguments, text=""):
    return subprocess.run(["oitin", *arguments], input=text, capture_output=True, text=True).stdout


def findings_of_the_command(text):
    return json.loads(command("validate", "--format", "json", "-", text=text))["files"][0]["diagnostics"]


@asynccontextmanager
async def chat_app(*flags):
    server = StdioServerParameters(command="oitin", args=["mcp", *flags], env={"OITIN_MAPS": os.environ["OITIN_MAPS"]})
    async with stdio_client(server) as streams:
        async with ClientSession(*streams) as session:
            await session.initialize()
            yield session


@asynccontextmanager
async def editor():
    client = await ClientServerConfig(server_command=["oitin", "lsp"]).start()
    await client.initialize_session(types.InitializeParams(capabilities=client_capabilities("neovim")))
    try:
        yield client
    finally:
        await client.shutdown_session()
        await client.stop()


async def opened(client, path, text):
    """The findings in a text, once the editor has opened it."""
    document = types.TextDocumentItem(uri=path.as_uri(), language_id="kdl", version=1, text=text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(text_document=document))
    return (await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)).diagnostics
