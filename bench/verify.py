"""Run `mcp-migrate verify` on published servers, and print the table of results as Markdown.

This runs other people's code. It is installed with the network, and run in an empty network namespace with a home
folder of its own, which needs Linux, `unshare` and `ip`.
"""

import argparse
import configparser
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import TypedDict

import corpus
from run import CACHE, release_build

OFFLINE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
# The exit code is that of `check --fix`.
RESULTS = ["Same, exit 0", "Same, exit 1", "Differs, exit 1", "Differs, exit 0", "Untouched", "Not run"]


class Server(TypedDict, total=False):
    """An entry of `verify.json`."""

    name: str
    # The row of the table.
    group: str
    # The tools that are safe to call with the arguments that `--write-calls` makes up.
    tools: list[str]
    # Only where `verify` cannot find it, or it needs arguments.
    command: list[str]
    env: dict[str, str]
    files: dict[str, str]
    # More requirements, where the release does not start on the newest of its dependencies.
    pins: list[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="just the servers whose name matches")
    parser.add_argument("--binary", type=Path, help="use this program instead of a fresh release build")
    options = parser.parse_args()
    binary = options.binary.resolve() if options.binary else release_build()
    here = Path(__file__).parent
    releases = {release["name"]: release for release in json.loads((here / "corpus.json").read_bytes())}
    servers: list[Server] = json.loads((here / "verify.json").read_bytes())
    rows: dict[str, Counter[str]] = {}
    for server in servers:
        if re.search(options.only, server["name"]):
            result = measure(binary, server, lay_out(server, releases[server["name"]]))
            print(f"{server['name']}: {result}", file=sys.stderr)
            rows.setdefault(server["group"], Counter())[result] += 1
    print("| Servers | Count | " + " | ".join(RESULTS) + " |\n" + "|---" * (len(RESULTS) + 2) + "|")
    for group, counts in rows.items():
        print(f"| {group} | {sum(counts.values())} | " + " | ".join(str(counts[name]) for name in RESULTS) + " |")


def lay_out(server: Server, release: object) -> Path:
    """A fresh project for the server, with the commands that its wheel declares."""
    home = CACHE / "verify" / server["name"]
    project = home / "project"
    shutil.rmtree(project, ignore_errors=True)
    home.mkdir(parents=True, exist_ok=True)
    (home / "release.json").write_text(json.dumps([release]))
    shutil.copytree(corpus.fetch([home / "release.json"], CACHE, ["python", "rust"])[0], project)
    # Makes it a repository of its own, and no part of this one.
    subprocess.run(["git", "init", "--quiet", project], check=True)
    # Every crate is built with the installed compiler.
    for toolchain in project.glob("rust-toolchain*"):
        toolchain.unlink()
    for pin in server.get("pins", []):
        pyproject = project / "pyproject.toml"
        pyproject.write_text(pyproject.read_text().replace("dependencies = [", f'dependencies = ["{pin}",'))
    entry_points = configparser.ConfigParser()
    entry_points.read(project.glob("*.dist-info/entry_points.txt"))
    if entry_points.has_section("console_scripts"):
        scripts = "".join(f'"{name}" = "{target}"\n' for name, target in entry_points["console_scripts"].items())
        with (project / "pyproject.toml").open("a") as manifest:
            manifest.write(f"\n[project.scripts]\n{scripts}")
    for name, content in server.get("files", {}).items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(content)
    return project


def measure(binary: Path, server: Server, project: Path) -> str:
    preview = subprocess.run([binary, "check", "--diff", project], capture_output=True, text=True)
    if preview.returncode == 0:
        return "Untouched"
    # The errors that `check --fix` would leave.
    told = set(re.findall(r": error\[([\w-]+)]", preview.stderr))
    verify = [str(binary), "verify", str(project), "--cache-dir", str(project.parent), "--output-format", "json"]
    subprocess.run([*verify, "--install-only"], capture_output=True)

    calls = project.parent / "calls.json"
    calls.unlink(missing_ok=True)
    run_offline([*verify, "--write-calls", str(calls)], server, project)
    if not calls.exists():
        return "Not run"
    listed = json.loads(calls.read_bytes())
    calls.write_text(json.dumps([{**call, "enabled": True} for call in listed if call["name"] in server["tools"]]))

    report = json.loads(run_offline([*verify, "--calls", str(calls)], server, project))
    errors = {finding["rule"] for finding in report["findings"] if finding["severity"] == "error"}
    answers = "Differs" if report["problems"] or errors - told else "Same"
    return f"{answers}, exit {1 if told else 0}"


def run_offline(verify: list[str], server: Server, project: Path) -> bytes:
    """Also keeps the report beside the project."""
    home = project.parent / "home"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    # cargo looks at its downloads even when nothing is left to build.
    toolchain = {f"{name.upper()}_HOME": str(Path.home() / f".{name}") for name in ("cargo", "rustup")}
    kept = {name: os.environ[name] for name in ("PATH", "UV_PYTHON", *toolchain) if name in os.environ}
    environment = {**toolchain, **kept, "HOME": str(home), **server.get("env", {})}
    command = ["--", *server["command"]] if "command" in server else []
    output = subprocess.run([*OFFLINE, *verify, *command], env=environment, stdout=subprocess.PIPE).stdout
    (project.parent / "report.json").write_bytes(output)
    return output


if __name__ == "__main__":
    main()
