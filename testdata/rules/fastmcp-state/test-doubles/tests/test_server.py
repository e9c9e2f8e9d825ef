from unittest.mock import MagicMock, Mock

from fastmcp import Context

from server import berth


class FakeContext:
    def get_state(self, key):  #~ fastmcp-state
        return "Oda"


async def test_configured():
    ctx = MagicMock()
    ctx.get_state.return_value = "Oda"  #~ fastmcp-state
    assert await berth(ctx) == "Oda"


async def test_replaced():
    ctx = MagicMock(set_state=Mock())  #~ fastmcp-state
    ctx.get_state = lambda key: "Oda"  #~ fastmcp-state
    assert await berth(ctx) == "Oda"


async def test_with_a_spec():
    ctx = MagicMock(spec=Context)
    ctx.get_state.return_value = "Oda"
    assert await berth(ctx) == "Oda"
