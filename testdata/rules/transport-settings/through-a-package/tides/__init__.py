from .app import mcp as mcp
