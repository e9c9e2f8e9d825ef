from mcp import types

from _mcp_compat import Server  #~ outdated-support-module

server = Server("tides", version="1")
server.list_prompts()(list)
usual = server.request_handlers[types.ListPromptsRequest]
