from mcp import ClientSession

SESSIONS: list[ClientSession] = []
