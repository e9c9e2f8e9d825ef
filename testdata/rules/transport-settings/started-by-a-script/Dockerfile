FROM python:3.12
CMD ["mcp", "run", "server.py", "--transport=sse"]
