from mcp.server.fastmcp import FastMCP


def of_request(request):
    return request.meta.progressToken  #~ request-meta


def by_name_alone(meta):
    return meta.progressToken  #~ request-meta
