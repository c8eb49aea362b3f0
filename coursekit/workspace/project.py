"""``coursekit check`` on a project: does it run from the top?"""

import textwrap
from pathlib import Path

from coursekit.sheets.running.kernel import Conditions
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.showing import project_of, run_project, where_it_stopped


def report_project(file: Path, match: Match, conditions: Conditions) -> bool:
    """Print how far it runs, and return whether nothing stopped it."""
    cells = project_of(match)
    stopped, sign, state = "", "·", "not started; your instructor marks this one"
    if any(cell.kind == "code" and not cell.grade_id for cell in cells):
        stopped = where_it_stopped(run_project(cells, file.resolve().parent, conditions))
        sign, state = "✎", "runs from the top; hand it in with your table"
        if stopped:
            sign, state = "✗", "does not run from the top"
    for part in match.sheet.exercises:
        print(f"  {sign} {part.id}  ?/{part.points:g}  {state}")
    print(textwrap.indent(f"{stopped}\n" if stopped else "", " " * 6), flush=True)
    return not stopped
