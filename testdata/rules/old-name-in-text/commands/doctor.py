"""Checks what `from mcp.server.fastmcp import FastMCP` needs."""

import subprocess
import sys

subprocess.run([sys.executable, "-c", "import mcp.server.fastmcp"])  #~ old-name-in-text
TEMPLATE = "from mcp.server.fastmcp import FastMCP"  #~ old-name-in-text
