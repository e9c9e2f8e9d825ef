from mcp.server.fastmcp import Context
from pydantic import BaseModel

import vault


class Code(BaseModel):
    digits: str


async def sign_in(ctx: Context) -> str:
    first = await ctx.elicit(message="Your PIN?", schema=Code)  #~ client-question
    if first.action != "accept":
        return "cancelled"
    await vault.send_text_message(first.data.digits)
    second = await ctx.elicit(message="The code that we sent?", schema=Code)  #~ client-question
    return second.action


async def is_sure(ctx: Context) -> bool:
    try:
        return (await ctx.elicit("Sure?", Code)).action == "accept"  #~ client-question
    except BaseException:
        return False


async def pay_each(ctx: Context, bills: list[str]) -> None:
    for bill in bills:
        if (await ctx.elicit(f"Pay {bill}?", Code)).action == "accept":  #~ client-question
            vault.pay(bill)
