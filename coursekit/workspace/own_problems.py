"""Which files of a course's ``problems/`` are handed out. The others may be an exam's."""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path

from coursekit.files import storage
from coursekit.files.archive import Entry, open_entries
from coursekit.files.errors import UserError
from coursekit.problems import own, trial
from coursekit.problems.catalogue import source_of
from coursekit.sheets.notebook import Cell, cells_of, code_cell, mapping, parse

EXAMPLE = f"{own.FOLDER}/example.py"
TEMPLATE = Path(own.__file__).with_name("template.py")


def add_example(course: Path) -> None:
    if not (course / own.FOLDER).exists():
        storage.write_bytes(course / EXAMPLE, TEMPLATE.read_bytes())


def is_example(entry: Entry) -> bool:
    return entry.path == EXAMPLE and entry.read() == TEMPLATE.read_bytes()


def problem_files(handout: Mapping[str, bytes], course: Path, notes: list[str]) -> dict[str, bytes]:
    """The files with a problem that a notebook of the handout shows, by their paths in it.

    Those of a folder are tried out. A zip is read by students, and nothing in it is run.
    """
    notebooks = [parse(handout[n], n) for n in handout if n.lower().endswith(".ipynb")]
    shown = {name for one in notebooks for cell in cells_of(one) for name in _shown_by(cell)}
    if not shown:
        return {}
    if course.is_dir():
        return _tried_out(shown, course / own.FOLDER, notes)
    with open_entries(course) as entries:
        files = {
            f"{own.FOLDER}/{entry.parts[-1]}": entry.read()
            for entry in entries
            if entry.source and entry.parts[-2:-1] == (own.FOLDER,) and entry.path.endswith(".py")
        }
    return {n: c for n, c in files.items() if shown & _listed(own.Source.decoded(n, c))}


def _tried_out(shown: set[str], folder: Path, notes: list[str]) -> dict[str, bytes]:
    files = {}
    for name in sorted(shown):
        try:
            if source := source_of(name, folder):
                trial.try_out(source, name)
                files[source.file] = (folder.parent / source.file).read_bytes()
        except own.RecipeError as error:
            raise UserError(str(error)) from None
        except ValueError as error:
            notes.append(f"Warning, a notebook shows a problem that students will lack. {error}")
    return files


def _listed(source: own.Source) -> set[str]:
    """The names that stand in the file's statements about RECIPES."""
    statements = code_cell(source.text).statements or []
    names = ({n.id for n in ast.walk(one) if isinstance(n, ast.Name)} for one in statements)
    return {name for used in names if "RECIPES" in used for name in used}


def _shown_by(cell: Cell) -> Iterator[str]:
    """The ids in the cell's calls of ``show_problems``, and in its saved outputs."""
    statements = cell.statements if cell.kind == "code" else None
    for call in (node for statement in statements or [] for node in ast.walk(statement)):
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("show_problems"):
            for node in (node for argument in call.args for node in ast.walk(argument)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value
    for output in cell.raw.get("outputs") or []:
        ours = mapping(mapping(mapping(output).get("metadata")).get("coursekit"))
        if "problem" in ours:
            yield str(ours["problem"])
