FROM python:3.12
COPY _mcp_compat.py /app/
COPY server.py /app/
