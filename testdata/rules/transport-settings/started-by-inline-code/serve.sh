python -c "import server; server.mcp.run('sse')"
