from unittest.mock import patch

import tides


class PlainTool:
    def __init__(self, name, inputSchema, annotations):
        self.schema = inputSchema


def test_listed(monkeypatch):
    tides.types.Tool = PlainTool
    assert tides.listed().schema == {"type": "object"}


def test_failed():
    with patch("tides.CallToolResult") as result:
        tides.failed(dict)
    result.assert_called_once_with(content=[], isError=True)
    assert result.call_args.kwargs["isError"]
