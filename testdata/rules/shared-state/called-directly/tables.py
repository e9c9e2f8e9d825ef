def spring(port):
    return len(port)
