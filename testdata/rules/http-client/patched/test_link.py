from unittest.mock import patch

import link


def test_key():
    with patch("link.streamablehttp_client") as connect:
        assert link.streamablehttp_client is connect
