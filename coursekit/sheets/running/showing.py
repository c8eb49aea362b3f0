"""Running a notebook for a person to look at: a whole project, or the answers that draw.

These runs give no points. They are apart from the tests' run, so they cannot change a verdict.
"""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.sheets.notebook import Cell
from coursekit.sheets.running import plans
from coursekit.sheets.running.judging import what_happened
from coursekit.sheets.running.kernel import Conditions, Outcome
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.runner import Run

PROJECT_TIME = 10  # times the limit for a sheet's cell: a project searches a grid on a real table
RECORD = (
    '__import__("coursekit.sheets.running.kernel_displays", fromlist="_").record(get_ipython())'
)
REDIRECT = '__import__("runpy").run_path({!r})["redirect"](get_ipython(), {!r})'
MAY_RAISE = "raises-exception"  # Jupyter's tag of a cell after whose error "Run All" goes on

Outcomes = dict[Cell, Outcome]  # of the cells that ran


def project_of(match: Match) -> list[Cell]:
    """The student's cells: all but the brief's own text."""
    return [c for c in match.cells if c.text and (c.kind == "code" or not match.is_unchanged(c))]


def is_started(match: Match) -> bool:
    return not all(map(match.is_unchanged, project_of(match)))


def run_project(
    cells: Sequence[Cell], folder: Path, conditions: Conditions, handed_in: Sequence[str] = ()
) -> Outcomes:
    """Run from the top, as far as the first error. ``handed_in`` are files in the folder."""
    outcomes: Outcomes = {}
    conditions = replace(conditions, seconds=PROJECT_TIME * conditions.seconds)
    with contextlib.closing(Run(folder, conditions)) as run:
        if handed_in:
            script = Path(__file__).with_name("kernel_files.py")
            run.execute(REDIRECT.format(str(script), list(handed_in)))
        run.execute(RECORD)
        for cell in cells:
            if cell.kind == "code":
                outcomes[cell] = run.execute(cell.source)
                if _ends_the_run(cell, outcomes[cell]):
                    break
    return outcomes


def where_it_stopped(outcomes: Outcomes) -> str:
    """A sentence about the cell that ended a project's run, or "" if it ran to its end."""
    for number, (cell, outcome) in enumerate(outcomes.items(), start=1):
        if _ends_the_run(cell, outcome):
            return f"The run stopped at code cell {number}, which {what_happened(outcome)}"
    return ""


def run_answers(
    match: Match, wanted: Collection[Cell], folder: Path, conditions: Conditions
) -> Outcomes:
    """Run the notebook as written, past any error, as far as the last of the wanted cells."""
    steps = plans.every_step(match)
    while steps and steps[-1].cell not in wanted:
        steps.pop()
    outcomes: Outcomes = {}
    with contextlib.closing(Run(folder, conditions)) as run:
        run.execute(RECORD)
        for step in steps:
            is_ours = step.role in ("given", "test")
            source = match.sheet.solution.watched(step.cell) if is_ours else step.cell.source
            outcomes[step.cell] = run.execute(source)
    return outcomes


def _ends_the_run(cell: Cell, outcome: Outcome) -> bool:
    return bool(outcome.stopped or (outcome.error and MAY_RAISE not in cell.tags))
