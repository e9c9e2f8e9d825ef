from mcp.shared.memory import create_connected_server_and_client_session as connected  #~ in-memory-client

from app import server


def session():
    return connected(server._mcp_server, raise_exceptions=True)
