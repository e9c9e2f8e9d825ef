import logging

from mcp.server import MCPServer

log = logging.getLogger(__name__)


class Counted(MCPServer):
    async def call_tool(self, name, arguments, context=None):
        try:
            return await super().call_tool(name, arguments, context)
        except Exception as error:
            log.warning("%s failed: %s", name, error)  #~ hidden-exception
            raise


class Traced(MCPServer):
    async def call_tool(self, name, arguments, context=None):
        try:
            return await super().call_tool(name, arguments, context)
        except Exception as error:
            log.exception("%s failed: %s", name, error)
            raise
