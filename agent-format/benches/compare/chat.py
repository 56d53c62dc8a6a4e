"""One conversation with `oitin mcp`, by handle and by text. Prints what the model writes and reads at each step."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent

CHANGES = [
    'stop s3-1 note="Ask for the free map."',
    "stop s4-5 min=1.25",
    'stop fair "Flea market" Browse cat=shopping min=0.5 lat=38.712 lng=-9.11; put fair',
]


async def converse(oitin: str, text: str, by_handle: bool) -> list[tuple[str, str, str]]:
    steps: list[tuple[str, str, str]] = []
    server = StdioServerParameters(command=oitin, args=["mcp"])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        greeting = await session.initialize()
        tools = [[tool.name, tool.description, tool.input_schema] for tool in (await session.list_tools()).tools]
        steps.append(("The tools", "", f"{greeting.instructions}{json.dumps(tools, separators=(',', ':'))}"))
        trip = {"text": text}

        async def call(step: str, name: str, arguments: dict[str, str]) -> None:
            nonlocal trip
            result = await session.call_tool(name, arguments)
            if result.is_error:
                raise RuntimeError(result.content)
            parts = [it.text if isinstance(it, TextContent) else it.model_dump_json() for it in result.content]
            steps.append((step, name + json.dumps(arguments, ensure_ascii=False), "".join(parts)))
            told: dict[str, Any] = result.structured_content or {}
            if told:
                trip = {"trip": told["trip"]} if by_handle else {"text": told["text"]}

        await call("The guide", "guide", {})
        await call("Writing and checking the trip", "check", trip)
        await call("Arranging it", "arrange", trip)
        for step, changes in zip(["A note", "A longer visit", "A new stop"], CHANGES, strict=True):
            await call(step, "edit", {**trip, "changes": changes})
        await call("A calendar", "convert", {**trip, "to": "ics"})
    return steps


if __name__ == "__main__":
    plan = Path(sys.argv[2]).read_text()
    print(json.dumps([asyncio.run(converse(sys.argv[1], plan, by_handle)) for by_handle in (True, False)]))
