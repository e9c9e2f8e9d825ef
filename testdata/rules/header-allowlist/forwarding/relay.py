import httpx

PAIR = ("mcp-session-id", "mcp-protocol-version")  #~ header-allowlist
LOGIN = frozenset({"authorization", "mcp-session-id"})  #~ header-allowlist
KEPT = {"content-type", "mcp-session-id"}  #~ header-allowlist
BACK = ["content-type", "mcp-session-id"]
PRIVATE = {"authorization", "mcp-session-id"}
OURS = {"accept", "mcp-session-id"}


async def relay(request, client: httpx.AsyncClient):
    headers = {name: request.headers[name] for name in PAIR}
    headers |= {name: value for name, value in request.headers.items() if name in LOGIN}
    for name, value in request.headers.items():
        if name not in KEPT:
            continue
        headers[name] = value
    reply = await client.post("/mcp", headers=headers)
    return {name: reply.headers[name] for name in BACK}


def shown(headers):
    return {name: "***" if name in PRIVATE else value for name, value in headers.items()}


def theirs(headers):
    return {name: value for name, value in headers.items() if name not in OURS}


async def by_hand(request, client: httpx.AsyncClient):
    headers = {"content-type": "application/json"}
    if session := request.headers.get("mcp-session-id"):
        headers["mcp-session-id"] = session  #~ header-allowlist
    return await client.post("/mcp", headers=headers, content=await request.body())


async def as_client(client: httpx.AsyncClient):
    opened = await client.post("/mcp")
    return await client.post("/mcp", headers={"mcp-session-id": opened.headers["mcp-session-id"]})
