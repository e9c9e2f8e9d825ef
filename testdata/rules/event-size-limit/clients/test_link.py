from unittest.mock import patch

from mcp.client.streamable_http import streamable_http_client

import link


def test_live(url):
    assert streamable_http_client(url)


@patch("link.streamable_http_client")
def test_http(connect):
    link.transport("http", "http://localhost/mcp")
    connect.assert_called_once_with("http://localhost/mcp")
