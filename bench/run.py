"""Time mcp-migrate beside its peers, ruff and oxlint, and print the figures as Markdown.

Needs Linux, GNU time and npm.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import corpus
import generated
import tools
from measure import Cost, Tool, measure

REPOSITORY = Path(__file__).resolve().parent.parent
CACHE = REPOSITORY / "target" / "bench"
WORKLOADS = ["typical", "corpus", "large", "rust", "typescript", "growth"]
SOURCE_SUFFIXES = (".py", ".rs", ".ts", ".js", ".mjs", ".cjs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default_lists = [Path(__file__).with_name("corpus.json")]
    parser.add_argument("lists", nargs="*", type=Path, default=default_lists, help="JSON lists of servers to fetch")
    parser.add_argument("--only", action="append", choices=WORKLOADS, help="run just this workload")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each tool, after one to warm up")
    parser.add_argument("--binary", type=Path, help="time this program instead of a fresh release build")
    parser.add_argument("--no-peers", action="store_true", help="compare with ruff and oxlint alone")
    options = parser.parse_args()
    ours = tools.ours(options.binary.resolve() if options.binary else release_build())
    print(f"{hardware()}. Medians of {options.runs} runs.")
    bench = Bench(ours, options.lists, options.runs, has_peers=not options.no_peers)
    for workload in options.only or WORKLOADS:
        getattr(bench, workload)()


@dataclass
class Bench:
    """Each workload is a method."""

    ours: Sequence[Tool]
    lists: list[Path]
    runs: int
    has_peers: bool

    def typical(self) -> None:
        server = median(corpus.fetch(self.lists, CACHE, ["python"]))
        peers = tools.peers(CACHE) if self.has_peers else []
        self.compare(f"The Python server of median size, {server.name}", server, tools.ruff(CACHE), peers)

    def corpus(self) -> None:
        servers = corpus.fetch(self.lists, CACHE, ["python"])
        peers = tools.peers(CACHE) if self.has_peers else []
        with as_one_tree(servers) as tree:
            self.compare(f"{len(servers)} Python servers as one tree", tree, tools.ruff(CACHE), peers)
        servers = corpus.fetch(self.lists, CACHE, ["python", "rust"])
        with as_one_tree(servers) as tree:
            self.compare(f"{len(servers)} Python and Rust servers as one tree", tree, tools.ruff(CACHE))

    def large(self) -> None:
        """Many of the library's modules import something called `server`, and none imports `tides`."""
        with as_one_tree([]) as tree:
            skipped = shutil.ignore_patterns("site-packages", "__pycache__", "lib-dynload", "config-*")
            shutil.copytree(sysconfig.get_path("stdlib"), tree / "library", ignore=skipped)
            server = write(generated.handlers(5), tree) / "server.py"
            for name in ("server.py", "tides.py"):
                server = server.rename(tree / name)
                self.compare(f"Python's standard library and a small `{name}`, as one project", tree, tools.ruff(CACHE))

    def rust(self) -> None:
        with as_one_tree([]) as tree:
            write(generated.rust_modules(100), tree)
            rustfmt = Tool("rustfmt --check", ["rustfmt", "--check", "--edition=2024", "src/lib.rs"])
            self.compare("100 Rust modules", tree, rustfmt)

    def typescript(self) -> None:
        servers = corpus.fetch(self.lists, CACHE, ["typescript"])
        server = median(servers)
        peers = [tools.codemod(CACHE)] if self.has_peers else []
        self.compare(f"The TypeScript server of median size, {server.name}", server, tools.oxlint(CACHE), peers)
        with as_one_tree(servers) as tree:
            self.compare(f"{len(servers)} TypeScript and JavaScript servers as one tree", tree, tools.oxlint(CACHE))

    def growth(self) -> None:
        rows = []
        for name, (make, usual) in generated.DIMENSIONS.items():
            small, large = (self.measure_files(make(size)) for size in (usual, usual * 10))
            for tool in self.ours:
                before, after = small[tool], large[tool]
                wall = change(before.wall_seconds * 1e3, after.wall_seconds * 1e3)
                cpu = change(before.cpu_seconds * 1e3, after.cpu_seconds * 1e3)
                peak = change(before.peak_megabytes, after.peak_megabytes)
                label = f"{name}, {usual} to {usual * 10}"
                rows.append([label, f"`{tool.name}`", wall, cpu, peak, str(after.exit_code)])
        print("\n## Ten times the size")
        table(["What grows", "Tool", "Wall ms", "CPU ms", "Peak MB", "Exit code"], rows)

    def measure_files(self, files: generated.Files) -> dict[Tool, Cost]:
        with as_one_tree([]) as tree:
            return measure(list(self.ours), write(files, tree), self.runs)

    def compare(self, title: str, tree: Path, yardstick: Tool, peers: Sequence[Tool] = ()) -> None:
        costs = measure([*self.ours, yardstick, *peers], tree, self.runs)
        print(f"\n## {title} ({source_bytes(tree) / 1e6:.2f} MB of source)")
        columns = ["Tool", "Wall ms", "CPU ms", "Peak MB", "Exit code", "Files changed"]
        table(columns, (cells(tool, cost) for tool, cost in costs.items()))
        for tool in self.ours:
            wall = costs[tool].wall_seconds
            ratios = [f"takes {wall / costs[yardstick].wall_seconds:.2f} times as long as `{yardstick.name}`"]
            if rivals := [costs[peer].wall_seconds for peer in peers if peer.fixes == tool.fixes]:
                ratios.append(f"is {min(rivals) / wall:.1f} times as fast as the fastest peer at that job")
            print(f"- `{tool.name}` {', and '.join(ratios)}.", flush=True)


def release_build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    return Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target"), "release", "mcp-migrate")


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else platform.machine()}, {cores} cores, Python {platform.python_version()}"


@contextmanager
def as_one_tree(servers: list[Path]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        for server in servers:
            shutil.copytree(server, Path(scratch, server.name))
        yield Path(scratch)


def median(servers: list[Path]) -> Path:
    return sorted(servers, key=source_bytes)[len(servers) // 2]


def cells(tool: Tool, cost: Cost) -> list[str]:
    figures = [f"{figure:.1f}" for figure in (cost.wall_seconds * 1e3, cost.cpu_seconds * 1e3, cost.peak_megabytes)]
    return [f"`{tool.name}`", *figures, str(cost.exit_code), str(cost.changed_files)]


def change(before: float, after: float) -> str:
    return f"{before:.1f} to {after:.1f} ({after / before:.1f}x)"


def table(columns: list[str], rows: Iterable[list[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *rows]]
    print("", *lines, "", sep="\n")


def write(files: generated.Files, tree: Path) -> Path:
    for name, text in files.items():
        (tree / name).parent.mkdir(exist_ok=True)
        (tree / name).write_text(text)
    return tree


def source_bytes(tree: Path) -> int:
    return sum(file.stat().st_size for file in tree.rglob("*") if file.suffix in SOURCE_SUFFIXES)


if __name__ == "__main__":
    main()
