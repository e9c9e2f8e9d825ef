from .server import height

__all__ = ["height"]
