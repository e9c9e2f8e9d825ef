from app import asked, tides


def counted(function):
    return function


@tides.tool()
@counted
def height() -> None:  #~ shared-state
    asked.append("height")
