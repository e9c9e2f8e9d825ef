from mcp import types
from mcp.server import Server

watched = Server("watched", version="1")
watched.list_prompts()(list)
usual = watched.request_handlers[types.ListPromptsRequest]  #~ lowlevel-attribute
