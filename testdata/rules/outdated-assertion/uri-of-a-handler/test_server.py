from mcp.server import Server
from mcp.types import Resource


def watched(on_subscribe):
    server = Server("tides", version="1")
    server.subscribe_resource()(on_subscribe)
    return server


def test_subscribing(on_subscribe, today: Resource):
    on_subscribe.assert_called_once_with(today.uri)  #~ outdated-assertion
    on_subscribe.assert_called_once_with(today.name)
