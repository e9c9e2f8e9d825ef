import importlib
import logging

HOME = "mcp.server.fastmcp"  #~ renamed-import
BUNDLED = ["mcp.server.fastmcp.utilities", "mcp.types"]  #~ renamed-import

for noisy in ("httpx", "mcp.server.fastmcp.server"):  #~ renamed-import
    logging.getLogger(noisy).setLevel(logging.ERROR)

sdk = importlib.import_module(HOME)
tides = getattr(sdk, "FastMCP")("tides", "Ask for a harbour first.")  #~ renamed-import constructor-arguments
picture = getattr(sdk, "Image")
