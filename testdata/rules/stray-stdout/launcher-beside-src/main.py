import sys

sys.path.insert(0, "src")

if __name__ == "__main__":
    from tides import serve

    print("Starting")  #~ stray-stdout
    serve()
