import asyncio
from collections import namedtuple
from types import SimpleNamespace as Bag
from unittest.mock import MagicMock

import album

Outcome = namedtuple("Outcome", "content isError")  #~ camel-case-field


class Link:
    async def call_tool(self, name, arguments):
        return Bag(isError=True)  #~ camel-case-field


def test_failed():
    assert asyncio.run(album.failed(Link()))
    assert Outcome(content=[], isError=False)  #~ camel-case-field
    piece = MagicMock(spec=["text", "mimeType"])  #~ camel-case-field
    piece.mimeType = "text/plain"  #~ camel-case-field
