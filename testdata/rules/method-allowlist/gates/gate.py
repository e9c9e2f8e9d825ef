from starlette.responses import JSONResponse

ANONYMOUS = frozenset({"initialize", "ping", "tools/list"})  #~ method-allowlist
READY = {"initialize", "server/discover", "ping"}
STAGES = ["initialize", "run", "shutdown"]
HANDSHAKE = ("initialize", "notifications/initialized")


def refusal(method, token):
    if token is None and method not in ANONYMOUS:
        return JSONResponse({"error": "sign in"}, status_code=401)


def is_free(method):
    return method == "initialize" or method == "tools/list"  #~ method-allowlist


def is_relayed(method):
    match method:
        case "initialize" | "ping" | "tools/call":  #~ method-allowlist
            return True
    return method in READY


def is_opening(method):
    return method in HANDSHAKE or method == "server/discover"


def warm_up(send):
    for method in ("initialize", "tools/list"):
        send(method)
