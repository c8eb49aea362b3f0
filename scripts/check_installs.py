"""Install the course from a wheel, an sdist and a git URL, and use each copy as a class would.

    python scripts/check_installs.py

Each gets a fresh environment outside the checkout. The git URL gives the latest commit.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_WHEEL_BYTES = 20e6
SHEET = "02_perceptron.ipynb"


def run(folder: Path, *command: str | Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def offline() -> list[str]:
    """What to put before a command so that it has no network, where bubblewrap is installed."""
    bwrap = shutil.which("bwrap")
    return [bwrap, "--unshare-net", "--dev-bind", "/", "/"] if bwrap else []


def start_and_stop(coursekit: Path, folder: Path) -> None:
    log = folder / "server.log"
    with log.open("wb") as file:
        command = [coursekit, "start", "course", "--no-browser", "--port", "0"]
        server = subprocess.Popen(command, cwd=folder, stdout=file, stderr=file)
    try:
        while b"Control-C" not in log.read_bytes():
            if server.poll() is not None:
                sys.exit(log.read_text(encoding="utf-8"))
            time.sleep(0.2)
    finally:
        server.terminate()
        server.wait()


def install_and_use(source: str | Path, folder: Path) -> None:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    coursekit = programs / "coursekit"
    run(folder, programs / "pip", "install", "--no-compile", source)
    run(folder, coursekit, "--version")
    run(folder, coursekit, "init", "course", "--solutions")
    for part in ("notebooks", "exercises", "solutions"):
        for original in (ROOT / part).glob("*.ipynb"):
            assert (folder / "course" / part / original.name).is_file(), original
    start_and_stop(coursekit, folder)

    solution = folder / "course/solutions" / SHEET
    run(folder, coursekit, "release", solution, "--out", "handout")
    assert "not started" in run(folder, coursekit, "check", "handout")
    (folder / "class").mkdir()
    shutil.copy(folder / "handout" / SHEET, folder / "class/blank.ipynb")
    shutil.copy(solution, folder / "class/solved.ipynb")
    run(
        folder,
        coursekit,
        "grade",
        solution,
        "class",
        "--out",
        "graded",
        *["--no-sandbox"] * (not offline()),
    )
    with (folder / "graded/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        totals = {row["student"]: float(row["points_so_far"]) for row in csv.DictReader(file)}
    assert totals["blank"] == 0 < totals["solved"], totals

    lessons = sorted(folder.glob("course/notebooks/*.ipynb"))
    run(folder, *offline(), programs / "jupyter-execute", *lessons)
    run(folder, programs / "pip", "install", "--no-compile", "coursekit[slides]")
    run(folder, coursekit, "slides", lessons[2], "--out", "decks", "--stills")
    run(folder, programs / "pip", "install", "--no-compile", "coursekit[site]")
    (folder / "course/course.toml").write_text("out = [2]", encoding="utf-8")
    run(folder, *offline(), coursekit, "book", "course", "--out", "site", "--quick")
    assert (folder / "site/exercises" / SHEET).with_suffix(".html").is_file()


def main() -> None:
    with tempfile.TemporaryDirectory() as dist:
        run(ROOT, sys.executable, "-m", "build", "--outdir", dist)
        (wheel,), (sdist,) = Path(dist).glob("*.whl"), Path(dist).glob("*.tar.gz")
        size = wheel.stat().st_size
        print(f"The wheel has {size / 1e6:.1f} MB.", flush=True)
        assert size < MAX_WHEEL_BYTES
        sources = {"wheel": wheel, "sdist": sdist, "git URL": f"git+{ROOT.as_uri()}"}
        for name, source in sources.items():
            with tempfile.TemporaryDirectory() as folder:
                install_and_use(source, Path(folder))
            print(f"From the {name}, every command works and every lesson runs.", flush=True)


if __name__ == "__main__":
    main()
