from unittest.mock import patch

import server


def test_port():
    with patch("server.FastMCP") as built:
        server.main()
    built.assert_called_once_with("tides", port=8123)
