def is_in_request(server):
    return server.request_context.request_id is not None


def register(server):
    @server.call_tool()
    async def call(name, arguments):
        if name == "berth":
            return {"berth": int(arguments["ship"]), "in_request": is_in_request(server)}
