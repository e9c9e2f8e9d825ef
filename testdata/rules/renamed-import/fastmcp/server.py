from fastmcp import FastMCP, Image  #~ renamed-import
from fastmcp.prompts.prompt import Message, PromptMessage  #~ renamed-import
from fastmcp.server.sampling import SamplingTool  #~ removed-name
from fastmcp.tools import Tool, tool
from fastmcp.tools.tool import ToolResult  #~ renamed-import

print(FastMCP, Image, Message, PromptMessage, SamplingTool, Tool, tool, ToolResult)
