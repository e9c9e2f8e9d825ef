from __future__ import annotations

import asyncio

from mcp.server.fastmcp import Context
from pydantic import BaseModel


class Sure(BaseModel):
    word: str


class Clerk:
    def __init__(self, password: str) -> None:
        self.password = password

    async def confirm(self, ctx: Context, what: str) -> bool:
        reply = await asyncio.wait_for(ctx.elicit(f"{what}?", Sure), 60)
        return reply.action == "accept" and reply.data.word == self.password

    async def insist(self, ctx: Context) -> int:
        for attempt in range(3):
            if await self.confirm(ctx, "Again"):
                return attempt
        return -1
