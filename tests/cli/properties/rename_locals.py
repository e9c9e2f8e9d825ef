"""Give a new name to the local variables of every Python file below a folder. Takes the folder and a seed."""

import ast
import builtins
import random
import sys
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def outermost_functions(node):
    for child in ast.iter_child_nodes(node):
        yield from [child] if isinstance(child, FUNCTIONS) else outermost_functions(child)


def names_bound_otherwise(tree):
    """Parameters, imports, definitions and the like, which other code may know by name."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            yield from node.names
        elif isinstance(node, ast.ClassDef):
            yield from (name.id for line in node.body if not isinstance(line, FUNCTIONS) for name in variables(line))
        if not isinstance(node, ast.keyword):
            yield from (str(getattr(node, field, "")).split(".")[0] for field in ("name", "asname", "arg", "rest"))


def variables(node):
    return [name for name in ast.walk(node) if isinstance(name, ast.Name)]


def renamed(source, dice):
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    functions = list(outermost_functions(tree))
    inside = {name for function in functions for line in function.body for name in variables(line)}
    kept = {*dir(builtins), *names_bound_otherwise(tree), *(name.id for name in variables(tree) if name not in inside)}
    edits = []
    for function in functions:
        names = variables(function)
        for old in sorted({name.id for name in names if isinstance(name.ctx, ast.Store)} - kept):
            places = [(name.lineno - 1, name.col_offset, name.end_col_offset) for name in names if name.id == old]
            # Before 3.12, a place within an f-string can be wrong.
            if all(lines[line][start:end] == old.encode() for line, start, end in places):
                new = f"{dice.choice(['v', 'é', '値'] if b'coding' not in source else 'v')}{len(edits)}".encode()
                edits += [(*place, new) for place in places]
    for line, start, end, new in sorted(edits, reverse=True):
        lines[line] = lines[line][:start] + new + lines[line][end:]
    return b"".join(lines)


dice = random.Random(sys.argv[2])
for path in sorted(Path(sys.argv[1]).rglob("*.py")):
    # A support module with other names is an edited one, which fixes rightly treat another way.
    if path.name.endswith("_compat.py"):
        continue
    try:
        path.write_bytes(renamed(path.read_bytes(), dice))
    except SyntaxError:
        print("newer than this interpreter:", path)
