"""The mock server on Streamable HTTP. It prints its port first."""

import itertools
import json
import os
import socket
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core import has, log, respond

JSON, STREAM, PAGE = "application/json", "text/event-stream", "text/html"


def serve():
    if has("closed"):
        # Holds a port on which nothing listens.
        holder = socket.socket()
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        print(holder.getsockname()[1], flush=True)
        time.sleep(600)
    server = ThreadingHTTPServer(("127.0.0.1", int(os.getenv("MOCK_PORT", "0"))), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        log({"path": self.path, "headers": dict(self.headers), "body": request})
        if self.turn_away() or (request.get("method") == "tools/list" and self.misbehave()):
            return
        status, messages = respond(request, self.headers)
        status = 200 if has("always-200") and status == 404 else status
        headers = {"Mcp-Session-Id": "1"} if has("mints-session") else {}
        if status == 200 and has("sse"):
            events = (f": hello\r\nevent: message\r\ndata: {json.dumps(message)}\r\n\r\n" for message in messages)
            self.send(status, STREAM, events, headers)
        else:
            self.send(status, "text/plain" if has("untyped") else JSON, map(json.dumps, messages), headers)

    def do_GET(self):
        log({"path": self.path, "headers": dict(self.headers)})
        if document := self.metadata():
            self.send(200, JSON, [json.dumps(document)])
        elif has("locked-stream"):
            self.send(403)
        else:
            self.send(404 if self.path != "/mcp" else 200 if has("serves-get") else 405)

    do_DELETE = do_GET

    def turn_away(self):
        is_foreign = not self.headers["Host"].startswith("127.0.0.1:")
        if self.path == "/moved":
            self.send(301 if has("moved-for-good") else 307, headers={"Location": os.environ["MOCK_LOCATION"]})
        elif has("inactive"):
            self.send(404, JSON, [json.dumps({"message": f"The workflow at {self.path} must be active."})])
        elif not self.path.split("?")[0].endswith("/mcp"):
            self.send(404)
        elif has("other-host") or (is_foreign and not has("any-host")):
            self.send(421)
        elif "Origin" in self.headers and not has("any-origin"):
            self.send(403)
        elif has("rate-limit"):
            self.send(429)
        elif has("oauth") and self.headers["Authorization"] != "Bearer open-sesame":
            pointer = "" if has("no-pointer") else f', resource_metadata="{self.origin}/metadata"'
            self.send(401, headers={"WWW-Authenticate": f'Bearer realm="mock"{pointer}'})
        elif has("drops-name") and "Mcp-Name" in self.headers:
            del self.headers["Mcp-Name"]
            return False
        else:
            return False
        return True

    def misbehave(self):
        if has("malformed"):
            self.send(200, JSON, ['{"jsonrpc": "2.0", "id": 2, "result": {'])
        elif has("deep"):
            self.send(200, JSON, ["[" * 100_000])
        elif has("error-page"):
            self.send(500, PAGE, ["<h1>Oops</h1>"])
        elif has("endless-body"):
            self.send(200, JSON, itertools.repeat(" " * 65536))
        elif has("endless-event"):
            self.send(200, STREAM, itertools.repeat("data: " + "x" * 65536 + "\n"))
        elif has("endless-comments"):
            self.send(200, STREAM, itertools.repeat(": wait\n\n" * 1000))
        elif has("drip"):
            self.send(200, JSON, (time.sleep(0.1) or " " for _ in itertools.count()))
        else:
            return has("hangs-up")
        return True

    def metadata(self):
        resource_path = "/.well-known/oauth-protected-resource" if has("no-pointer") else "/metadata"
        issuer = os.getenv("MOCK_ISSUER", self.origin) + "/tenant"
        if self.path == resource_path and not has("no-resource-metadata"):
            resource = "http://backend.test/mcp" if has("inner-resource") else self.origin
            return {"resource": resource, "authorization_servers": [] if has("no-issuer") else [issuer]}
        openid, oauth = "/tenant/.well-known/openid-configuration", "/.well-known/oauth-authorization-server/tenant"
        if self.path == (openid if has("openid") else oauth) and not has("no-issuer-metadata"):
            document = {
                "issuer": self.origin if has("other-issuer") else issuer,
                "registration_endpoint": f"{issuer}/register",
                "code_challenge_methods_supported": ["S256"],
                "client_id_metadata_document_supported": True,
                "authorization_response_iss_parameter_supported": True,
            }
            return {key: value for key, value in document.items() if not has(f"no-{key}")}

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.server.server_port}"

    def send(self, status, media_type=PAGE, chunks=(), headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": media_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk.encode())

    def log_message(self, *_):
        pass
