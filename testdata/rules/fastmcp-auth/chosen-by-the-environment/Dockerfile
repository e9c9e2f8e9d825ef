FROM python:3.12
ENV FASTMCP_SERVER_AUTH=fastmcp.server.auth.providers.jwt.JWTVerifier  #~ fastmcp-auth
ENV FASTMCP_SERVER_AUTH_JWT_AUDIENCE=tides
CMD ["python", "server.py"]
