"""Asks the shop's tools as each kind of client that the installed SDK has."""

import asyncio
import importlib

import shop
from mcp import types


async def exercise(connect):
    asked, replies = [], []

    async def answer(context, params):
        asked.append(params.message)
        word = replies.pop(0)
        if word in ("decline", "cancel"):
            return types.ElicitResult(action=word)
        return types.ElicitResult(action="accept", content={"word": word})

    shop.sold.clear()
    async with connect(elicitation_callback=answer) as client:

        async def text(name, arguments, *words):
            replies.extend(words)
            return (await client.call_tool(name, arguments)).content[0].text

        assert await text("sell", {"item": "hat"}, "yes") == "SOLD 1"
        assert await text("sell", {"item": "cap"}, "decline") == "SOLD 1"
        assert await text("bargain", {"item": "tie"}, "yes") == "bargain: SOLD 2"
        assert await text("unlock", {}, "no", "cancel", "yes") == "2"
        assert await text("close", {"how": "now"}, "cancel") == "cancel"
        assert await text("close", {"how": "soon"}) == "later"
        replies.append("yes")
        assert (await client.get_prompt("pitch")).messages[0].content.text == "buy"
    assert asked == ["Sell hat?", "Sell cap?", "Sell tie?", "Again?", "Again?", "Again?", "Close front?", "Pitch?"], (
        asked
    )
    async with connect() as client:
        assert (await client.call_tool("sell", {"item": "hat"})).content[0].text == "COULD NOT ASK"


# By name, so that `--fix` leaves this file's choice of client alone.
client_class = vars(importlib.import_module("mcp")).get("Client")
if client_class is None:
    in_memory = vars(importlib.import_module("mcp.shared.memory"))["create_connected_server_and_client_session"]
    asyncio.run(exercise(lambda **options: in_memory(shop.mcp, **options)))
else:
    for mode in ("legacy", "2026-07-28"):
        asyncio.run(exercise(lambda mode=mode, **options: client_class(shop.mcp, mode=mode, **options)))
