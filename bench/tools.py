"""The tools that are timed. Each is installed in a folder of its own."""

import subprocess
import sys
from pathlib import Path

from measure import Tool

RUFF = "ruff==0.17.8"
OXLINT = "oxlint@1.97.0"
CODEMOD = "@modelcontextprotocol/codemod@2.3.1"
# The arguments that check and that fix. The `mcp-migrate` on PyPI is unrelated to this project.
PEERS = {
    "mcp-codemod==0.1.3": (["."], [".", "--write"]),
    "mcp-migration==0.1.0": (["scan", "."], None),
    "mcp-migrate==0.21.0": (["check", "."], ["fix", ".", "--write"]),
}


def ours(binary: Path) -> tuple[Tool, Tool]:
    return Tool("check", [str(binary), "check"]), Tool("check --fix", [str(binary), "check", "--fix"], fixes=True)


def ruff(cache: Path) -> Tool:
    return Tool(f"{RUFF} check --no-cache", [installed(RUFF, cache), "check", "--no-cache"])


def peers(cache: Path) -> list[Tool]:
    return [
        Tool(" ".join([f"PyPI {package}", *words]), [installed(package, cache), *words], fixes=words is fix)
        for package, (check, fix) in PEERS.items()
        for words in (check, fix)
        if words is not None
    ]


def oxlint(cache: Path) -> Tool:
    return Tool(OXLINT, [installed_by_npm(OXLINT, "oxlint", cache)])


def codemod(cache: Path) -> Tool:
    return Tool(f"{CODEMOD} v1-to-v2", [installed_by_npm(CODEMOD, "mcp-codemod", cache), "v1-to-v2", "."], fixes=True)


def installed_by_npm(package: str, command: str, cache: Path) -> str:
    home = cache / "tools" / package.replace("/", "-")
    program = home / "node_modules" / ".bin" / command
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", f"--prefix={home}", package], check=True)
    return str(program)


def installed(requirement: str, cache: Path) -> str:
    home = cache / "tools" / requirement
    program = home / "bin" / requirement.partition("==")[0]
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        pip_install(home / "bin" / "python", requirement)
    return str(program)


def pip_install(python: Path, *arguments: str) -> None:
    quiet = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore"]
    subprocess.run([python, "-m", "pip", "install", *quiet, *arguments], check=True)
