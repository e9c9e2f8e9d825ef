"""Published servers, fetched by name and version. None of their code is run."""

import email
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from tools import pip_install

Language = Literal["python", "rust", "typescript"]


def fetch(lists: list[Path], cache: Path, languages: Collection[Language]) -> list[Path]:
    """A folder for each server in one of these languages."""
    unpackers = {"python": unpack_wheel, "rust": unpack_crate, "typescript": unpack_npm_package}
    folders = []
    for server in [server for path in lists for server in json.loads(path.read_bytes())]:
        name, version, language = server["name"], server["version"], language_of(server)
        if language not in languages:
            continue
        folder = cache / "servers" / language / f"{name.replace('/', '-').lstrip('@')}-{version}"
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                unpackers[language](name, version, Path(scratch, "server"))
                Path(scratch, "server").rename(folder)
        folders.append(folder)
    return folders


def language_of(server: dict[str, str]) -> Language:
    if "bin" in server:
        return "rust"
    return "typescript" if server.get("registry") == "npm" else "python"


def unpack_wheel(name: str, version: str, folder: Path) -> None:
    source_only = ["--no-deps", "--no-compile", "--only-binary=:all:", "--ignore-requires-python"]
    pip_install(Path(sys.executable), *source_only, f"--target={folder}", f"{name}=={version}")
    shutil.rmtree(folder / "bin", ignore_errors=True)
    metadata = email.message_from_bytes(next(folder.glob("*.dist-info/METADATA")).read_bytes())
    requirements = [
        str(line) for line in metadata.get_all("Requires-Dist", []) if "extra" not in str(line).partition(";")[2]
    ]
    (folder / "pyproject.toml").write_text(pyproject(name, requirements))


def unpack_crate(name: str, version: str, folder: Path) -> None:
    # This downloads the crate, and none of its dependencies.
    subprocess.run(["cargo", "info", "--quiet", f"{name}@{version}"], check=True, stdout=subprocess.DEVNULL)
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    shutil.copytree(next(home.glob(f"registry/src/*/{name}-{version}")), folder)


def unpack_npm_package(name: str, version: str, folder: Path) -> None:
    """Laid out as a repository is: with its source, or else with its build in the source's place."""
    command = ["npm", "pack", "--silent", "--ignore-scripts", f"{name}@{version}"]
    subprocess.run(command, cwd=folder.parent, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(folder.parent.glob("*.tgz"))) as archive:
        archive.extractall(folder.parent, filter="data")
    (folder.parent / "package").rename(folder)
    for build in [folder / name for name in ("dist", "build", "out") if (folder / name).is_dir()]:
        if (folder / "src").exists():
            shutil.rmtree(build)
        else:
            build.rename(folder / "src")


def pyproject(name: str, requirements: list[str]) -> str:
    return f'[project]\nname = "{name}"\nversion = "1.0.0"\ndependencies = {json.dumps(requirements, indent=4)}\n'
