from unittest.mock import patch

import server


def test_build():
    with patch("server.FastMCP") as built:
        server.build()
    built.assert_called_once_with("tides")
