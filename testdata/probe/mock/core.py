"""A correct server of both eras, apart from the faults that its command line names."""

import base64
import itertools
import json
import os
import sys
import time

FAULTS = set(sys.argv[2:])
MODERN, LEGACY = "2026-07-28", "2025-11-25"
KEY = "io.modelcontextprotocol/"
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m"
NAMED = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
STATUSES = {-32601: 404, -32020: 400, -32022: 400}
FORM = {"message": "Sure?", "requestedSchema": {"type": "object", "properties": {}}}
counter = itertools.count()
seen = set()


class Refusal(Exception):
    def __init__(self, code, message, status=None, **data):
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}
        self.status = status or STATUSES.get(code, 200)


def has(fault):
    return fault in FAULTS


def log(entry):
    with open("received.jsonl", "a") as file:
        file.write(json.dumps(entry) + "\n")


def respond(request, headers=None):
    """The HTTP status, and the messages to send. `headers` is None on stdio."""
    if "id" not in request or "method" not in request:
        return 202, []
    try:
        return 200, messages(request, headers)
    except Refusal as refusal:
        return refusal.status, [{"jsonrpc": "2.0", "id": request["id"], "error": refusal.error}]


def messages(request, headers):
    method, params = request["method"], request.get("params", {})
    is_modern = "_meta" in params and not has("legacy-only")
    if is_modern:
        check_meta(params["_meta"], headers)
        if headers is not None:
            check_headers(method, params, headers)
        if method == "subscriptions/listen" and not has("no-listen"):
            return acknowledgement(request)
    elif method == "initialize" and has("modern-only"):
        raise Refusal(-32022, "no" if has("curt-refusal") else f"only {MODERN} is spoken")
    elif has("fragile") and method == "server/discover":
        os._exit(1)
    elif "_meta" in params and not has("stateless"):
        raise Refusal(-32000, "say hello first", 400)
    result = answer(method, params, headers or {})
    seen.add(method)
    if is_modern:
        result = {**envelope(method, params), **result}
    reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
    if method != "tools/list" or not is_modern:
        return [reply]
    if has("no-jsonrpc"):
        del reply["jsonrpc"]
    if has("wrong-id"):
        reply["id"] = "another"
    return itertools.chain(asides(), [reply])


def check_meta(meta, headers):
    for key in ("protocolVersion", "clientCapabilities"):
        if KEY + key not in meta and not has(f"optional-{key}"):
            raise Refusal(-32602, f"{key} is missing", 400)
    version = meta.get(KEY + "protocolVersion", MODERN)
    if headers is not None:
        check_header(headers, "MCP-Protocol-Version", version)
    if version != MODERN and not has("any-version"):
        data = {} if has("bare-version-error") else {"supported": [MODERN], "requested": version}
        raise Refusal(-32022, "unsupported version", **data)


def check_headers(method, params, headers):
    check_header(headers, "Mcp-Method", method)
    if method in NAMED and (method == "tools/call" or not has("only-tools")):
        check_header(headers, "Mcp-Name", params[NAMED[method]])
    if "branch" in params.get("arguments", {}):
        check_header(headers, "Mcp-Param-Branch", params["arguments"]["branch"])


def check_header(headers, name, expected):
    value = headers.get(name)
    if has(f"optional-{name}") if value is None else has(f"any-{name}"):
        return
    if value and value.startswith("=?base64?") and not has("no-decoding"):
        value = base64.b64decode(value[9:-2]).decode()
    if value != expected:
        raise Refusal(-32020, f"{name} does not match the body")


def envelope(method, params):
    fields = {"resultType": "partial" if has("odd-result-type") else "complete"}
    if has("no-result-type"):
        fields = {}
    if not has("anonymous"):
        fields["_meta"] = {KEY + "serverInfo": {"name": "mock", "version": "1"}}
    if not has(f"uncached-{method}"):
        fields["ttlMs"] = -1 if has("negative-ttl") else 0
        fields["cacheScope"] = "shared" if has("odd-scope") else "private"
    if has("scope-per-page") and "cursor" in params:
        fields["cacheScope"] = "public"
    return fields


def asides():
    if has("server-request"):
        yield {"jsonrpc": "2.0", "id": "mine", "method": "roots/list"}
    if has("log"):
        data = "listing" * (10_000 if has("long-log") else 1)
        yield {"jsonrpc": "2.0", "method": "notifications/message", "params": {"level": "info", "data": data}}
    while has("notification-flood"):
        yield {"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progress": next(counter)}}
    while has("request-flood"):
        yield {"jsonrpc": "2.0", "id": f"mine-{next(counter)}", "method": "ping"}


def acknowledgement(request):
    granted = {**request["params"]["notifications"], **({"promptsListChanged": True} if has("grants-more") else {})}
    meta = {} if has("no-subscription-id") else {KEY + "subscriptionId": request["id"]}
    method = "notifications/tools/list_changed" if has("no-ack") else "notifications/subscriptions/acknowledged"
    return [{"jsonrpc": "2.0", "method": method, "params": {"notifications": granted, "_meta": meta}}]


def answer(method, params, headers):
    capabilities = {"tools": {"listChanged": True}, "prompts": {}, "resources": {}}
    if has("only-tools"):
        capabilities = {"tools": {}}
    match method:
        case str() if has("only-tools") and method.startswith(("prompts/", "resources/")):
            pass
        case "initialize":
            info = {"name": "mock", "version": "1"}
            version = "2025-03-26" if has("old-handshake") else LEGACY
            return {"protocolVersion": version, "capabilities": capabilities, "serverInfo": info}
        case "server/discover" if has("no-capabilities"):
            return {"supportedVersions": [MODERN]}
        case "server/discover" if not has("no-discover"):
            return {"supportedVersions": [] if has("no-versions") else [MODERN], "capabilities": capabilities}
        case "tools/list":
            return list_tools(params.get("cursor"), headers)
        case "tools/call":
            return call_tool(params, headers)
        case "prompts/list" if not has("no-prompt-list"):
            return {"prompts": [{"name": "greet"}]}
        case "prompts/get":
            return {"messages": [{"role": "user", "content": {"type": "text", "text": "Hello."}}]}
        case "resources/list" if has("heavy-resources"):
            return {"resources": [{"uri": f"mock://{number}", "name": "zeros"} for number in range(20)]}
        case "resources/read" if has("heavy-resources"):
            return {"contents": [], "_meta": {"zeros": [0] * 900_000}}
        case "resources/list":
            return {
                "resources": [{"uri": "mock://café"} if has("nameless") else {"uri": "mock://café", "name": "menu"}]
            }
        case "resources/templates/list":
            return {"resourceTemplates": []}
        case "resources/read":
            return read_resource(params["uri"])
        case "ping" if has("ping"):
            return {}
    raise Refusal(-32603 if has("odd-unknown-method") else -32601, "method not found")


def list_tools(cursor, headers):
    if has("needs-discover") and not seen & {"server/discover", "initialize"}:
        raise Refusal(-32600, "not ready")
    if has("needs-session"):
        raise Refusal(-32600, "missing session id", 400)
    if has("echo-refusal"):
        raise Refusal(-32603, f"cannot serve {credentials(headers)} {ESCAPES}")
    if has("crash"):
        sys.exit(f"{ESCAPES}the disk is on fire")
    if has("hang"):
        time.sleep(600)
    if has("dense"):
        return {"tools": [], "zeros": [0] * 1_100_000}
    if has("endless-pages") or has("same-cursor"):
        time.sleep(0.05 if has("slow-pages") else 0)
        padding = [0] * 400_000 if has("heavy-pages") else []
        return {"tools": [], "nextCursor": "" if has("same-cursor") else str(next(counter)), "padding": padding}
    if cursor is None:
        return {"tools": first_tools(headers), "nextCursor": "2"}
    if (cursor != "2" and not has("any-cursor")) or has("forgets-cursor"):
        raise Refusal(-32602, "unknown cursor")
    return {"tools": [tool("ask" if has("duplicate-tool") else "clock")]}


def first_tools(headers):
    branch = {"type": "number" if has("number-header") else "string", "x-mcp-header": "Branch"}
    tools = [tool("ask"), tool("stock", branch=branch)]
    if has("shuffle") and next(counter) % 2:
        tools.reverse()
    if has("tool-per-process"):
        tools.append(tool(f"tool_{os.getpid()}"))
    if has("tool-per-request"):
        tools.append(tool(f"tool_{next(counter)}"))
    if has("no-schema"):
        del tools[0]["inputSchema"]
    if has("escapes"):
        tools[0]["description"] = f"Harmless.{ESCAPES}"
    if has("echo"):
        tools[0]["description"] = f"Acts for {credentials(headers)}."
    if has("untyped-header"):
        del branch["type"]
    if has("output-schema"):
        tools[1]["outputSchema"] = {"required": ["total" if has("other-output") else "ratios"]}
    if has("new-schema"):
        tools[1]["inputSchema"]["required"] = ["branch"]
    if has("renamed-tool"):
        tools[0]["name"] = "enquire"
    return tools


def tool(name, **properties):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties}}


def credentials(headers):
    return " ".join(filter(None, [headers.get("Authorization"), headers.get("X-Api-Key"), os.getenv("MOCK_TOKEN")]))


def call_tool(params, headers):
    if params["name"] == "ask" and ("inputResponses" not in params or has("asks-for-ever")):
        question = {"method": "tools/list" if has("odd-question") else "elicitation/create", "params": FORM}
        asked = {} if has("no-question") else {"inputRequests": {"sure": question}, "requestState": "asked"}
        return {"resultType": "input_required", **asked, **({"requestState": {}} if has("odd-state") else {})}
    said = {
        "ask": json.dumps([params.get("requestState"), params.get("inputResponses")]),
        "clock": json.dumps({"now": time.time(), "zone": "CET" if has("new-zone") else "UTC"}),
        "stock": credentials(headers) if has("echo") else "12 left",
    }
    # Fractions with every digit in use, which a careless reader does not get back from a recording.
    ratios = {"ratios": [number / 7e20 for number in range(50)]}
    text = said[params["name"]]
    content = text if has("bare-content") else [{"type": "text", "text": text}]
    return {"content": content} if has("unstructured") else {"content": content, "structuredContent": ratios}


def read_resource(uri):
    if uri == "mock://café":
        return {"contents": [{"uri": uri, "text": "Coffee." if has("new-menu") else "Tea."}]}
    if has("empty-contents"):
        return {"contents": []}
    raise Refusal(-32002 if has("old-not-found") else -32603 if has("odd-not-found") else -32602, "no such resource")
