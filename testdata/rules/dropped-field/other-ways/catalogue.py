from mcp import ClientSession
from mcp.types import Prompt, Tool


class Ranked(Prompt):
    rank: int


BASE = Tool.model_construct(name="zoom", shelf=1)  #~ dropped-field
COPY = BASE.model_copy(update={"name": "pan", "shelf": 2})  #~ dropped-field
setattr(BASE, "owner", "maps")  #~ dropped-field
FIRST = Ranked(name="tour", rank=1)
SECOND = Ranked(name="trip", rank=2, mood="calm")  #~ dropped-field


async def shelves(session: ClientSession, form):
    return [tool.model_extra for tool in (await session.list_tools()).tools], form.model_extra  #~ dropped-field
