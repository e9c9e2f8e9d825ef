"""Starts the server as `mcp run` does, which leaves its module out of `sys.modules`."""

import importlib.util

spec = importlib.util.spec_from_file_location("server_module", "tides.py")
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
module.mcp.run(transport="streamable-http")
