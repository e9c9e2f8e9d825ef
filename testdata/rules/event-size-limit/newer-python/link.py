from mcp.client.sse import sse_client

LINK = sse_client("http://localhost/sse")  #~ event-size-limit
