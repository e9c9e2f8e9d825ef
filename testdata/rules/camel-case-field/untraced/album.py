async def kinds(queue, uri):
    link = await queue.get()
    answer = await link.read_resource(uri)
    return [getattr(piece, "mimeType", None) for piece in answer.contents]  #~ camel-case-field


async def failed(link):
    outcome = await link.call_tool("sync", {})
    return outcome.isError  #~ camel-case-field


def kind_of(upload):
    return upload.mimeType  #~ camel-case-field


def age(ticket, reply):
    return ticket.createdAt, reply.isError()
