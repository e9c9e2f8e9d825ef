from fastmcp import FastMCP
from fastmcp.prompts import Message
from mcp.types import PromptMessage, TextContent

import library

mcp = FastMCP("tides")


@mcp.prompt
async def alone() -> PromptMessage:
    return Message("When is high water?")  #~ fastmcp-prompt-result


@mcp.prompt
async def of_the_protocol():
    return [PromptMessage(role="assistant", content=TextContent(type="text", text="Ask."))]  #~ fastmcp-prompt-result


@mcp.prompt
async def as_data(port: str):
    messages = [{"role": "user", "content": port}]
    return messages  #~ fastmcp-prompt-result


@mcp.prompt
async def fine(port: str):
    return [f"At {port}:", Message("When?", role="assistant")]


@mcp.prompt
async def text(port: str) -> str:
    return library.wording(port)


@mcp.prompt
async def unknown(port: str):
    return library.messages[port]  #~ fastmcp-prompt-result
