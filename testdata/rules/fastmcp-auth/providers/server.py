from fastmcp import FastMCP
from fastmcp.server.auth import OAuthProxy
from fastmcp.server.auth.providers.github import GitHubProvider
from fastmcp.server.auth.providers.jwt import JWTVerifier

bare = GitHubProvider()  #~ fastmcp-auth
given = JWTVerifier(jwks_uri=KEYS)
elsewhere = OAuthProxy(base_url=BASE, issuer_url=ISSUER)  #~ fastmcp-auth
same = OAuthProxy(base_url=BASE, issuer_url=BASE)
mcp = FastMCP("tides", auth=given)
