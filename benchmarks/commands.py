"""Time each command on a small input and on a large one: ``python benchmarks/commands.py``.

The commands run as a user runs them, so each time includes Python's start. Only `grade` has a peer,
which benchmarks/grading.py times.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from measuring import cells, seconds

ROOT = Path(__file__).parents[1]
SHEET, SHEETS = ROOT / "solutions/02_perceptron.ipynb", ROOT / "solutions"
LESSON, LESSONS = ROOT / "notebooks/02_perceptron.ipynb", ROOT / "notebooks"
CLASSES = (30, 300)


def timed(*arguments: object) -> str:
    start = time.perf_counter()
    command = [sys.executable, "-m", "coursekit", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return seconds(time.perf_counter() - start)


def reruns(folder: Path) -> list[str]:
    """Of `grade`, with nothing changed. All answers are wrong, so each might be a classmate's."""
    problems = "# problem: line_margin, 2 points\n# problem: three_updates, 2 points"
    sheet = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(problems)])
    sheet.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(sheet, folder / "week.ipynb")
    timed("release", folder / "week.ipynb", "--out", folder / "handout")
    (folder / "class").mkdir()
    times = []
    for size in CLASSES:
        for k in range(size):
            work = nbformat.read(folder / "handout/week.ipynb", 4)
            for cell in work.cells:
                if cell.id == "student_id":
                    cell.source = f'student_id = "u{k}"'
                elif cell.id.endswith("_answer"):
                    cell.source = re.sub('""', f'"{k + 2}/7"', cell.source)
            nbformat.write(work, folder / f"class/u{k}.ipynb")
        command = "grade", folder / "week.ipynb", folder / "class", "--out", folder / "marks"
        timed(*command)
        times.append(timed(*command))
    return times


def main(folder: Path) -> None:
    def row(title: str, inputs: str, *times: str) -> None:
        print(cells(title, inputs, " / ".join(times)), flush=True)

    def both(command: str, *sources: Path, options: tuple[str, ...] = ()) -> list[str]:
        return [timed(command, s, "--out", folder / command / s.stem, *options) for s in sources]

    row("`coursekit --help`", "–", timed("--help"))
    row("`init`", "new / again", timed("init", folder / "new"), timed("init", folder / "new"))
    row("`check`", "one solved sheet / all", timed("check", SHEET), timed("check", SHEETS))
    row("`release`", "one sheet / all", *both("release", SHEET, SHEETS))
    row("`convert`", "one sheet", *both("convert", SHEET))
    exam = "exam", "--lessons", "1-12", "--versions"
    exams = (timed(*exam, n, "--out", folder / f"exam{n}") for n in (1, 10))
    row("`exam`", "lessons 1 to 12, 1 / 10 versions", *exams)
    decks = both("slides", LESSON, LESSONS, options=("--stills",))
    row("`slides --stills`", "one lesson / all", *decks)
    row("`grade` again, with nothing changed", "{} / {} students".format(*CLASSES), *reruns(folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
