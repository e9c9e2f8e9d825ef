from unittest.mock import patch

import server


def test_tools_are_registered():
    with patch("server.Server") as fake:
        server.build()
    fake.return_value.list_tools.assert_called_once()
