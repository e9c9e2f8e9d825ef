"""Prints, as JSON, what an environment holds and which of its packages import names that its `mcp` lacks.

The arguments are the dotted paths that the project imports.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import os
import re
import sys
from collections.abc import Iterator
from importlib import metadata


def is_sdk(path: str) -> bool:
    return path.split(".")[0] == "mcp"


def sdk_imports(source: bytes) -> Iterator[str]:
    """Those that run whenever the module is loaded."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):
        return
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names if is_sdk(alias.name))
        elif isinstance(statement, ast.ImportFrom) and not statement.level and is_sdk(statement.module or ""):
            yield from (f"{statement.module}.{alias.name}".removesuffix(".*") for alias in statement.names)


def fails_over_sdk(path: str) -> bool:
    """Whether the import of a module, or of a name in one, fails because the SDK lacks something."""
    module, _, name = path.rpartition(".")
    try:
        if not (module and hasattr(importlib.import_module(module), name)):
            importlib.import_module(path)
    except ImportError as error:
        return is_sdk(error.name or "")
    except (Exception, SystemExit):
        return False
    return False


def outdated(package: metadata.Distribution, imported: list[str]) -> dict[str, object] | None:
    if not any(re.match(r"mcp(?![\w.-])", line, re.IGNORECASE) for line in package.requires or []):
        return None
    files = [file for file in package.files or [] if file.suffix == ".py" and ".." not in file.parts]
    # What setuptools leaves in the project's `src` lists paths from another folder.
    files = [file for file in files if os.path.isfile(file.locate())]
    modules = {file.parts[0].removesuffix(".py") for file in files}
    for file in files:
        source = file.read_binary()
        missing = next(filter(fails_over_sdk, sdk_imports(source)), None) if b"mcp" in source else None
        if missing:
            used = (path for path in imported if path.split(".")[0] in modules)
            broken = next(filter(fails_over_sdk, used), None)
            return {"package": name_of(package), "file": str(file), "missing": missing, "broken_import": broken}
    return None


def name_of(package: metadata.Distribution) -> str:
    return re.sub(r"[-_.]+", "-", package.metadata["Name"]).lower()


def main() -> None:
    packages = list(metadata.distributions())
    versions = {name_of(package): package.version for package in packages}
    has_new_sdk = not versions.get("mcp", "1").startswith(("0", "1"))
    with contextlib.redirect_stdout(sys.stderr):
        found = [outdated(package, sys.argv[1:]) for package in packages if has_new_sdk]
    interpreter = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    json.dump({"interpreter": interpreter, "packages": versions, "outdated": list(filter(None, found))}, sys.stdout)


if __name__ == "__main__":
    main()
