import mcp


async def failed(link):
    outcome = await link.call_tool("sync", {})
    return getattr(outcome, "isError", False)  #~ camel-case-field


def schema(entry):
    return entry.inputSchema  #~ camel-case-field


def either(entry):
    return getattr(entry, "input_schema", None) or getattr(entry, "inputSchema", None)
