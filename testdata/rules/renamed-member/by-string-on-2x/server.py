from mcp.server.mcpserver import Context


def certain(context: Context):
    return getattr(context, "fastmcp")  #~ renamed-member


def always_none(context: Context):
    return getattr(context, "fastmcp", None)  #~ renamed-member


def for_both(context: Context):
    return getattr(context, "fastmcp", None) or context.mcp_server
