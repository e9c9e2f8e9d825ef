from unittest.mock import patch

import server


def test_port():
    with patch("server.tides") as tides:
        server.main(8123)
    assert tides.settings.port == 8123
    tides.run.assert_called_once_with("sse")
