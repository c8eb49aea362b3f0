"""``check(..., points=6)`` returns a near miss's points. A test must not lose that number."""

import ast

from coursekit.files.errors import UserError
from coursekit.sheets.notebook import Cell


def check_partial_credit(cell: Cell) -> None:
    """Such a check raises no error, so a test that went on to pass would give all its points."""
    if cell.kind != "code" or not cell.nbgrader.get("grade") or not cell.statements:
        return
    calls = [
        (call, option.value)
        for statement in cell.statements
        for call in ast.walk(statement)
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == "check"
        for option in call.keywords
        if option.arg == "points"
    ]
    if not calls:
        return
    points = float(cell.nbgrader["points"])
    if any(isinstance(given, ast.Constant) and given.value != points for _, given in calls):
        raise UserError(f"it is worth {points:g}, so its check must say points={points:g}")
    code = [line.partition("#")[0].strip() for line in cell.source.split("\n")]
    is_silenced = [line for line in code if line][-1].endswith(";")
    is_last = getattr(cell.statements[-1], "value", None) is calls[-1][0]
    is_shown = is_last and isinstance(cell.statements[-1], ast.Expr) and not is_silenced
    options = [{option.arg for option in call.keywords} for call, _ in calls]
    exercises = {ast.unparse(argument) for call, _ in calls for argument in call.args[:1]}
    is_pair = ["fresh" in one for one in options] == [False, True] and len(exercises) == 1
    if not (is_shown and (len(calls) == 1 or is_pair)):
        raise UserError(
            "a check with points= must end its test, with no ; after it. Only the same check "
            "with fresh=True may follow"
        )
