def depth(port):
    if port != "Brest":
        raise LookupError(f"no chart of {port}")  #~ hidden-exception
    return 12
