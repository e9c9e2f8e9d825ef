from fastmcp import FastMCP


class Filtered(FastMCP):
    async def _list_tools_mcp(self):  #~ handler-override
        tools = await super()._list_tools_mcp()
        return [tool for tool in tools if not tool.name.startswith("admin_")]

    async def _call_tool_mcp(self, key, arguments):  #~ handler-override
        raise PermissionError(key)

    def http_app(self, path=None):  #~ handler-override
        return super().http_app(path)


class Catalogue:
    async def _list_prompts_mcp(self): ...
