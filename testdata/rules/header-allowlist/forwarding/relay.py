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
