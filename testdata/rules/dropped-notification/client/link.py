from mcp import Client, types


async def on_change(news):
    if isinstance(news, types.PromptListChangedNotification):
        print("stale")


async def on_anything(news):
    print(news)


def clients(url):
    return [
        Client(url, message_handler=on_change),  #~ dropped-notification
        Client(url, message_handler=on_change, mode="legacy"),
        Client(url, message_handler=on_anything),
    ]
