"""The Python that runs in the reader's browser: Pyodide, NumPy and the course's own code."""

import base64
import fnmatch
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from importlib import import_module
from pathlib import Path

from coursekit.files import storage
from coursekit.files.errors import UserError

PYODIDE = "pyodide@314.0.8"
INTEGRITY = "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="  # noqa: E501
NUMPY = Path(__file__).with_name("numpy.txt")
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
SERVED = ["pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip"]
PACKAGES = ["coursekit", "markdown_it", "mdurl"]  # all pure Python
COMMANDS = {"files", "sheets", "workspace", "grading", "slides"}  # of no use in a page
WITHOUT = "With --quick you get a book without it, whose checks do not run."


def install_python(folder: Path, files: list[str], cache: Path) -> None:
    """Fill `folder` with all that static/worker.js loads. It fetches `files` when they are read."""
    shutil.copytree(_downloads(cache), folder)
    packages = [Path(import_module(name).__path__[0]) for name in PACKAGES]
    with zipfile.ZipFile(folder / "course.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for package in packages:
            for file in sorted(package.rglob("*.py")):
                if COMMANDS.isdisjoint(file.relative_to(package).parts):
                    archive.write(file, file.relative_to(package.parent))
        wheel = next(folder.glob("*.whl")).name
        archive.writestr("book.json", json.dumps({"wheel": wheel, "files": files}))


def _downloads(cache: Path) -> Path:
    """Pyodide and NumPy. Each is compared with its pinned hash."""
    folder = cache / storage.digest(INTEGRITY, NUMPY.read_bytes())[:16]
    if folder.exists():
        return folder
    if not (npm := shutil.which("npm")):
        raise UserError(f"The book's Python is fetched with npm. Install Node.js. {WITHOUT}")
    print("Fetching Python for the browser, about 10 MB.", flush=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
        for command in (
            [npm, "pack", PYODIDE, "--ignore-scripts", "--loglevel=error"],
            [*pip, *PLATFORM, "--requirement", str(NUMPY), "--dest", "python"],
        ):
            if subprocess.run(command, cwd=name, stdout=subprocess.DEVNULL, check=False).returncode:
                raise UserError(
                    f"The book's Python could not be fetched. Are you online? {WITHOUT}"
                )
        _unpack(next(scratch.glob("*.tgz")), scratch / "python")
        shutil.rmtree(cache / "unfinished", ignore_errors=True)
        shutil.copytree(scratch / "python", cache / "unfinished")
    return (cache / "unfinished").rename(folder)


def _unpack(package: Path, folder: Path) -> None:
    found = base64.b64encode(hashlib.sha512(package.read_bytes()).digest()).decode()
    if f"sha512-{found}" != INTEGRITY:
        raise UserError(f"What npm fetched is not {PYODIDE}: its hash differs. {WITHOUT}")
    with tarfile.open(package) as archive:
        for member in archive:
            is_served = any(fnmatch.fnmatch(member.name, f"package/{one}") for one in SERVED)
            if is_served and (file := archive.extractfile(member)):
                (folder / Path(member.name).name).write_bytes(file.read())
