"""Prints `rules/python/floors.toml`: what each 2.x release of `mcp` added to the one before.

Usage: python_floors.py MINOR=FOLDER..., where each folder holds the first release of that minor version, as
`pip install --no-deps --target FOLDER mcp==2.1.0 mcp-types==2.1.0` leaves it.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

HEADER = """\
# What each minor version of `mcp` 2.x added. Written by `scripts/python_floors.py`.
# `module.Name` is a class, function or constant, `Class.member` a method or field, and `callee(keyword)` a parameter.\
"""


def is_public(name: str) -> bool:
    return not name.startswith("_")


def parameters(callee: str, function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[str]:
    for parameter in function.args.args + function.args.kwonlyargs:
        if is_public(parameter.arg) and parameter.arg not in ("self", "cls"):
            yield f"{callee}({parameter.arg})"


def members(owner: ast.ClassDef) -> Iterator[str]:
    for node in owner.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if node.name == "__init__":
                yield from parameters(owner.name, node)
            elif is_public(node.name):
                yield f"{owner.name}.{node.name}"
                yield from parameters(f"{owner.name}.{node.name}", node)
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            if is_public(node.target.id) and node.target.id != "model_config":
                yield f"{owner.name}.{node.target.id}"
                yield f"{owner.name}({node.target.id})"


def definitions(module: ast.Module) -> Iterator[str]:
    for node in module.body:
        if isinstance(node, ast.ClassDef) and is_public(node.name):
            yield node.name
            yield from members(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and is_public(node.name):
            yield node.name
            yield from parameters(node.name, node)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name) and target.id[0].isupper():
                yield target.id


def interface(folder: Path) -> dict[str, str]:
    """Each entry, with the module that defines it."""
    files = sorted(file for package in ("mcp", "mcp_types") for file in (folder / package).rglob("*.py"))
    entries = {}
    for file in files:
        path = file.relative_to(folder).with_suffix("")
        # A public module may export what a private one defines, so only the private folders are left out.
        if all(map(is_public, path.parent.parts)):
            module = ".".join(filter(is_public, path.parts))
            entries.update(dict.fromkeys(definitions(ast.parse(file.read_bytes())), module))
    return entries


def owner(entry: str) -> str:
    """What must exist for an entry to be used at all."""
    return entry.rpartition("(")[0] or entry.rpartition(".")[0]


def main() -> None:
    releases = [argument.split("=", 1) for argument in sys.argv[1:]]
    known = set(interface(Path(releases[0][1])))
    print(HEADER)
    for minor, folder in releases[1:]:
        modules = interface(Path(folder))
        added = modules.keys() - known
        known |= added
        print(f"\n[[release]]\nminor = {minor}\nadded = [")
        for entry in sorted(entry for entry in added if owner(entry) not in added):
            written = entry if owner(entry) else f"{modules[entry]}.{entry}"
            print(f'  "{written}",')
        print("]")


if __name__ == "__main__":
    main()
