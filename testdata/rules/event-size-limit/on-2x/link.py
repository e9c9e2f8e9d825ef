from mcp.client.streamable_http import streamable_http_client

TRANSPORT = streamable_http_client("http://localhost/mcp")
