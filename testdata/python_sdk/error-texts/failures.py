import httpx2


def fail(how: str) -> str:
    if how == "raise":
        raise ValueError("the berth is taken")
    if how == "status":
        httpx2.Response(503, request=httpx2.Request("GET", "https://tides.example/?key=hunter2")).raise_for_status()
    return str(int("hunter2"))  # may raise
