from mcp import ClientSession, types

seen = []


async def on_news(news):
    inner = getattr(news, "root", None)  #~ root-model
    if isinstance(inner, types.PromptListChangedNotification):
        seen.append(inner)


def is_log(news):
    return hasattr(news, "root") and isinstance(news.root, types.LoggingMessageNotification)  #~ root-model


def is_progress(news):
    return isinstance(getattr(news, "root", news), types.ProgressNotification)


def is_update(news):
    if hasattr(news, "root"):
        news = news.root
    return isinstance(news, types.ResourceUpdatedNotification)


def folder(project):
    return getattr(project, "root", None)


def connect(read, write):
    return ClientSession(read, write, message_handler=on_news)
