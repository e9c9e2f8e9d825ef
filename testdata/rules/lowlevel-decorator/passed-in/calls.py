def register(app):
    @app.call_tool()  #~ lowlevel-decorator
    async def call(name, arguments):
        if name == "height":
            return {"metres": 7}
