NAMES = ["height"]
asked = []


def height():
    asked.append("height")
