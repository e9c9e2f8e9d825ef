"""Write docs/rules.md from the pages in rules/. With --check, fail if it is out of date."""

import argparse
import re
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PAGE = REPOSITORY / "docs" / "rules.md"
COMMAND = "python3 scripts/rules_page.py"

INTRODUCTION = f"""\
<!-- Written from rules/ by `{COMMAND}`. -->

# Rules

Each name links to the rule's page: why it matters, an example, and whether its fix is safe. `mcp-migrate rule NAME`
prints the same page. The name of a rule or of its group works in `--select`, `--ignore` and `ignore[...]` comments;
see [Configuration](configuration.md).
"""


def row(page: Path) -> str:
    summary = next(line for line in page.read_text(encoding="utf-8").splitlines()[1:] if line)
    link = f"[`{page.stem}`](../{page.relative_to(REPOSITORY).as_posix()})"
    return "| {} | {} |\n".format(link, summary.replace("|", "\\|"))


def document() -> str:
    groups: dict[str, list[str]] = {}
    for page in sorted((REPOSITORY / "rules").glob("*/*.md")):
        second_groups = re.findall(r"^Also in the group `(.+)`\.$", page.read_text(encoding="utf-8"), re.MULTILINE)
        for group in [page.parent.name, *second_groups]:
            groups.setdefault(group, []).append(row(page))
    tables = (f"\n## `{group}`\n\n| Rule | Finds |\n|---|---|\n{''.join(rows)}" for group, rows in groups.items())
    return INTRODUCTION + "".join(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    if not parser.parse_args().check:
        PAGE.write_bytes(document().encode())
    elif PAGE.read_text(encoding="utf-8") != document():
        sys.exit(f"docs/rules.md is out of date: run `{COMMAND}`")


if __name__ == "__main__":
    main()
