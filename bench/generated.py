"""Servers for the old SDKs that grow in one dimension, as file names and their text."""

import json
from collections.abc import Callable

from corpus import pyproject

Files = dict[str, str]

HEAD = 'from mcp.server.fastmcp import FastMCP\n\nserver = FastMCP("bench", port=9000)\n'
MAIN = '\n\nif __name__ == "__main__":\n    server.run()\n'
FAILURE = '    if key < 0:\n        raise ValueError("no such key")\n    return key\n'


def project(server: str, modules: Files | None = None) -> Files:
    return {"pyproject.toml": pyproject("bench", ["mcp>=1.9,<2"]), "server.py": server + MAIN, **(modules or {})}


def tool(number: int, body: str = FAILURE) -> str:
    return f"\n\n@server.tool()\ndef tool_{number}(key: int) -> int:\n{body}"


def files(count: int) -> Files:
    modules = {f"tools_{number}.py": "from app import server\n" + tool(number) for number in range(count)}
    imports = "".join(f"import tools_{number}\n" for number in range(count))
    return project(imports + "from app import server\n", {"app.py": HEAD, **modules})


def handlers(count: int) -> Files:
    return project(HEAD + "".join(tool(number) for number in range(count)))


def findings(count: int) -> Files:
    reader = "\n\ndef failed_{}(result: CallToolResult) -> bool:\n    return result.isError\n"
    return project("from mcp.types import CallToolResult\n" + HEAD + "".join(map(reader.format, range(count))))


def call_depth(count: int) -> Files:
    steps = (f"\n\ndef step_{number}(key: int) -> int:\n    return step_{number + 1}(key)\n" for number in range(count))
    last = f"\n\ndef step_{count}(key: int) -> int:\n{FAILURE}"
    return project(HEAD + "".join(steps) + last + tool(0, "    return step_0(key)\n"))


def export_depth(count: int) -> Files:
    layers = {f"layer_{number}.py": f"from layer_{number + 1} import server\n" for number in range(count)}
    return project("from layer_0 import server\n" + tool(0), {**layers, f"layer_{count}.py": HEAD})


def low_level_servers(count: int) -> Files:
    module = """from mcp import types
from mcp.server import Server

server = Server("bench")


@server.list_tools()
async def list_tools() -> list[types.Tool]:
    return [types.Tool(name="echo", inputSchema={"type": "object"})]


@server.call_tool()
async def call_tool(name: str, arguments: dict) -> list[types.TextContent]:
    if name != "echo":
        raise ValueError("no such tool")
    return [types.TextContent(type="text", text=str(arguments))]
"""
    servers = {f"server_{number}.py": module for number in range(count)}
    return {"pyproject.toml": pyproject("bench", ["mcp>=1.9,<2"]), **servers}


def helpers_in_a_cycle(count: int) -> Files:
    """Each handler enters the cycle at another helper, and so reaches them all."""
    helper = "\n\ndef step_{}(key: int) -> int:\n    if key > 9:\n        return step_{}(key - 1)\n" + FAILURE
    helpers = (helper.format(number, (number + 1) % count) for number in range(count))
    tools = (tool(number, f"    return step_{number}(key)\n") for number in range(count))
    return project(HEAD + "".join(helpers) + "".join(tools))


def rust_modules(count: int) -> Files:
    """Formatted, so that `--fix` has rustfmt format each again."""
    module = """use rmcp::model::{CallToolResult, Content};

pub fn answer(text: &str) -> CallToolResult {
    CallToolResult::success(vec![Content::text(text)])
}
"""
    names = sorted(f"tool_{number:05}" for number in range(count))
    manifest = '[package]\nname = "bench"\nversion = "1.0.0"\nedition = "2024"\n\n[dependencies]\nrmcp = "0.8"\n'
    root = "".join(f"pub mod {name};\n" for name in names)
    return {"Cargo.toml": manifest, "src/lib.rs": root, **{f"src/{name}.rs": module for name in names}}


def typescript_project(tools: str, imports: str = "", modules: Files | None = None) -> Files:
    dependencies = {"@modelcontextprotocol/sdk": "^1.20.0", "zod": "^3.25.0"}
    manifest = {"name": "bench", "version": "1.0.0", "type": "module", "dependencies": dependencies}
    server = f"""import {{ McpServer }} from "@modelcontextprotocol/sdk/server/mcp.js";
import {{ StdioServerTransport }} from "@modelcontextprotocol/sdk/server/stdio.js";
import {{ z }} from "zod";
{imports}
const server = new McpServer({{ name: "bench", version: "1.0.0" }});
{tools}
await server.connect(new StdioServerTransport());
"""
    return {"package.json": json.dumps(manifest, indent=2), "src/index.ts": server, **(modules or {})}


def typescript_tool(number: int) -> str:
    result = '({ content: [{ type: "text", text: key }] })'
    return f'server.tool("tool_{number}", {{ key: z.string() }}, async ({{ key }}) => {result});\n'


def typescript_tools(count: int) -> Files:
    return typescript_project("".join(map(typescript_tool, range(count))))


def typescript_files(count: int) -> Files:
    head = 'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nimport { z } from "zod";\n\n'
    module = "export function register(server: McpServer): void {{\n  {}}}\n"
    modules = {f"src/tool_{number}.ts": head + module.format(typescript_tool(number)) for number in range(count)}
    imports = "".join(f'import {{ register as add{number} }} from "./tool_{number}.js";\n' for number in range(count))
    return typescript_project("".join(f"add{number}(server);\n" for number in range(count)), imports, modules)


# Each with its usual size, which is large enough that starting the program does not hide the growth.
DIMENSIONS: dict[str, tuple[Callable[[int], Files], int]] = {
    "files": (files, 200),
    "handlers in a file": (handlers, 200),
    "findings in a file": (findings, 500),
    "depth of calls": (call_depth, 100),
    "depth of re-exports": (export_depth, 20),
    "low-level servers": (low_level_servers, 50),
    "helpers in a cycle": (helpers_in_a_cycle, 100),
    "TypeScript files": (typescript_files, 200),
    "TypeScript tools in a file": (typescript_tools, 200),
}
