import sys
from unittest.mock import Mock

sys.modules["mcp.server.fastmcp"] = Mock()  #~ renamed-import
sys.modules["mcp.server.fastmcp"].FastMCP.side_effect = Mock  #~ renamed-import
