"""What nbval does not see: links, pictures, stray metadata, and whether exercises/ is fresh."""

import ast
import importlib
import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import coursekit
from coursekit import features
from coursekit.checks.feedback import exercises
from coursekit.sheets.release import student_version
from coursekit.sheets.sheet import read_sheet

ROOT = Path(__file__).parents[2]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
SOLUTIONS = sorted(ROOT.glob("solutions/*.ipynb"))
SHEETS = [path for path in SOLUTIONS if path.stem != "own_project"]  # one for each lesson
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}-{path.stem}"
    )


def all_cells(path):
    return nbformat.read(path, as_version=4).cells


def cells(path, kind):
    return [cell for cell in all_cells(path) if cell.cell_type == kind]


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n".join(cell.source for cell in cells(path, "markdown"))


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell.outputs]


@each(LESSONS + SOLUTIONS + PAGES + sorted(ROOT.glob("notebooks/reference/*.ipynb")))
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(path)):
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor and target.suffix == ".ipynb":  # Jupyter's anchors keep the heading's case
            headings = re.findall(r"^#+ (.*)", prose(target), flags=re.MULTILINE)
            assert anchor in [heading.replace(" ", "-") for heading in headings], (name, anchor)


def test_lessons_and_sheets_are_linked_in_order():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(max(14, len(LESSONS))))
    assert [path.name for path in SHEETS] == [path.name for path in LESSONS[1:]]
    for lesson, following in itertools.pairwise(LESSONS):
        assert f"({following.name})" in cells(lesson, "markdown")[-1].source
        assert f"({lesson.name})" in cells(following, "markdown")[0].source
    for lesson, sheet in zip(LESSONS[1:], SHEETS, strict=True):
        assert f"(../exercises/{sheet.name})" in prose(lesson)
        section = f"(../notebooks/{lesson.name}#"
        assert section in prose(sheet), "Link each task to a section of its lesson."


def test_both_tables_of_contents_hold_every_lesson():
    readme = prose(ROOT / "README.md")
    assert [path.name for path in LESSONS if f"(notebooks/{path.name})" not in readme] == []
    assert [path.name for path in SHEETS if f"(exercises/{path.name})" not in readme] == []
    assert [path.name for path in LESSONS[1:] if f"({path.name})" not in prose(LESSONS[0])] == []
    assert set(re.findall(r"(\d+) Jupyter notebooks", readme)) <= {str(len(LESSONS))}


@each(LESSONS + SOLUTIONS)
def test_stored_outputs_are_clean_and_all_compared(path):
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"NBVAL_|nbval-|raises-exception|jupyter\.widget-", text)
    assert all(cell.execution_count for cell in cells(path, "code"))
    for output in outputs(path):
        assert output.output_type != "error" and output.get("name") != "stderr"
        said = output.get("text") or output.data.get("text/plain", "")
        assert not re.search(r"site-packages|(?<!\w)/(home|root|tmp|work|Users)/|at 0x", said)


@each(LESSONS)
def test_the_text_below_a_folded_question_does_not_pass_for_its_answer(path):
    """JupyterLab leaves no space below a fold."""
    for cell in cells(path, "markdown"):
        for tag, after in re.findall(r"(?s)(<details.*?>).*?</details>\s*(?=(.?))", cell.source):
            assert after in ("", "#", "<") or "margin-bottom" in tag


@each(LESSONS[1:])
def test_a_lesson_has_described_figures(path):
    figures = [output for output in outputs(path) if "image/png" in output.get("data", {})]
    assert len(figures) >= 4
    assert all(len(figure.metadata["image/png"]["alt"].split()) >= 5 for figure in figures)


@each(LESSONS + SOLUTIONS)
def test_only_public_names_are_used(path):
    """Students keep their copies, so whatever a notebook uses must work in every release."""
    tree = ast.parse("\n".join(cell.source for cell in cells(path, "code")))
    public = [getattr(module, name) for module in (coursekit, features) for name in module.__all__]
    manual = [value.__doc__ for value in public]
    manual.append((ROOT / "docs/reference.md").read_text(encoding="utf-8"))
    modules, learned = {}, set(re.findall(r"`([a-z]\w*_)`", " ".join(manual)))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("coursekit"):
            assert node.module.count(".") <= 1
            for alias in node.names:
                try:
                    modules[alias.name] = importlib.import_module(f"{node.module}.{alias.name}")
                except ModuleNotFoundError:
                    assert alias.name in importlib.import_module(node.module).__all__
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            assert not re.match("_[a-z]", node.attr)
            if re.fullmatch(r"[a-z]\w+_", node.attr):
                assert node.attr in learned, "Describe it in the docstring of its estimator."
            if module := modules.get(getattr(node.value, "id", None)):
                assert node.attr in module.__all__


def test_exercises_are_made_from_the_solutions():
    stored = {path.name: path.read_bytes() for path in ROOT.glob("exercises/*.ipynb")}
    fresh = {path.name: student_version(read_sheet(path)) for path in SOLUTIONS}
    stale = [name for name in stored | fresh if stored.get(name) != fresh.get(name)]
    assert not stale, "run python scripts/refresh.py"


def graded(path, kind):
    marks = [cell.metadata.get("nbgrader", {}) for cell in cells(path, kind)]
    return [mark["grade_id"] for mark in marks if mark.get("grade")]


def test_every_check_is_on_one_sheet():
    on_sheets = [name for path in SOLUTIONS for name in graded(path, "code")]
    ids = [exercise.id for exercise in exercises()]
    unmatched = {*on_sheets, "row_lengths"} ^ set(ids)
    assert not unmatched, "A test cell's grade_id must be the id of its exercise."
    assert sorted([*on_sheets, "row_lengths"]) == sorted(ids)


@each(SHEETS)
def test_a_sheet_is_complete_and_its_marks_are_independent(path):
    names = graded(path, "code")
    assert len(names) >= (1 if path.stem.endswith("_project") else 5), "Too few exercises."
    assert graded(path, "markdown"), "A sheet needs a written question."
    assert prose(path).count("<summary>") >= len(names), "Each exercise needs a folded hint."
    assert sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in all_cells(path)) == 20
    for cell in cells(path, "code"):
        own = cell.metadata.get("nbgrader", {}).get("grade_id", "").removesuffix("_answer")
        if own in names:
            used = {
                node.id for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Name)
            }
            assert used & set(names) <= {own}


def test_a_changed_number_in_a_stored_output_fails(tmp_path):
    notebook = LESSONS[0].read_text(encoding="utf-8")
    assert notebook.count("fraction: 0.67") == 1
    changed = tmp_path / "changed.ipynb"
    changed.write_text(notebook.replace("fraction: 0.67", "fraction: 0.68"), encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "-q", changed]
    run = subprocess.run([*command, "-p", "no:cacheprovider"], capture_output=True, check=False)
    assert run.returncode == 1
    assert b"1 failed" in run.stdout and b"0.68" in run.stdout


def test_importing_the_package_loads_only_the_mathematics():
    script = "import coursekit, json, sys; print(json.dumps(list(sys.modules)))"
    loaded = set(json.loads(subprocess.check_output([sys.executable, "-c", script])))
    assert "coursekit.models.perceptron" in loaded
    assert not loaded & {"matplotlib", "pandas", "IPython", "sklearn", "scipy.optimize"}


def test_matplotlib_is_loaded_only_when_a_sheet_draws():
    script = (
        "import sys; from coursekit import datasets, plots; from coursekit.checks import check;"
        "print('matplotlib' in sys.modules, 'figure' in dir(plots));"
        "plots.figure(); print('matplotlib' in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert said.split() == ["False", "True", "True"]
