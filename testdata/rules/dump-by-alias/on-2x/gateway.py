import json

from mcp.types import ImageContent, Tool


def output(tool: Tool):
    fields = tool.model_dump()  #~ dump-by-alias
    return fields.get("outputSchema")


def published(tools: list[Tool]):
    return json.dumps([tool.model_dump() for tool in tools])  #~ dump-by-alias


def kind(image: ImageContent):
    return dict(image)["mimeType"]  #~ dump-by-alias


def ported(tool: Tool):
    return tool.model_dump()["input_schema"], json.dumps(tool.model_dump(by_alias=False))
