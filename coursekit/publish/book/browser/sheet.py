"""Run the cells of a sheet as a kernel would.

Each check starts afresh and runs the sheet from its top, as the grader does. So nothing passes
thanks to code that has since been deleted.
"""

import ast
import contextlib
import io
import itertools
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

COURSE = Path.cwd()  # static/worker.js puts the course's files there
MAGIC = re.compile(r"^( *)[%!](?!%).*", re.MULTILINE)
MAX_PRINTED = 20_000  # characters; an endless loop that prints must not fill the memory
OLDEST = (3, 11)  # the grader may have this Python, which would refuse newer syntax
IN_JUPYTER = {"matplotlib": "Matplotlib", "IPython": "Matplotlib"}
IN_JUPYTER |= {"pandas": "pandas", "scipy": "SciPy", "ipywidgets": "ipywidgets"}

_counts = itertools.count(1)


def restart(folder: str) -> None:
    """Forget what the cells have defined, and go to the sheet's folder."""
    (COURSE / folder).mkdir(parents=True, exist_ok=True)
    os.chdir(COURSE / folder)
    sys.modules["__main__"] = ModuleType("__main__")


def prepare(source: str) -> None:
    """Run a given cell as far as it can be run here. What it cannot define says why, if used."""
    names = vars(sys.modules["__main__"])
    for statement in _one_by_one(_statements(source)):
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(ast.unparse(statement), names)
        except ModuleNotFoundError as error:
            names |= dict.fromkeys(_defined_by(statement), _Absent(error))
        except Exception as error:  # as when it uses an answer that is unfinished
            for name in _defined_by(statement):
                names.setdefault(name, _Absent(error))


def _statements(source: str) -> list[ast.stmt]:
    """Without IPython's own lines, such as ``%matplotlib inline``."""
    for text in (source, MAGIC.sub(r"\1pass", source)):
        with contextlib.suppress(SyntaxError):
            return ast.parse(text).body
    return []


def run(source: str) -> dict[str, Any]:
    """Run a cell. Give its text, with its last value or its error, and whether it `failed`.

    A last value that is Markdown, as a problem's statement is, comes as `html` too.
    """
    html = ""
    name, names, output = f"<cell {next(_counts)}>", vars(sys.modules["__main__"]), _Output()
    # A check quotes the student's lines, and finds them as a traceback does.
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            tree = ast.parse(source, name, feature_version=OLDEST)
            last = tree.body[-1] if tree.body else None
            value = tree.body.pop().value if isinstance(last, ast.Expr) else None  # type: ignore[attr-defined]
            exec(compile(tree, name, "exec"), names)
            result = value and eval(compile(ast.Expression(value), name, "eval"), names)
            if result is not None:
                print(repr(result))
            if hasattr(type(result), "_repr_markdown_"):
                html = _as_html(result)
    except BaseException as error:
        return {"text": output.getvalue() + _explained(error), "failed": True}
    return {"text": output.getvalue(), "html": html, "failed": False}


def _as_html(value: Any) -> str:
    from coursekit.publish.book.browser.problems import as_html  # slow, and seldom needed

    return as_html(value._repr_markdown_())


def _explained(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        package = IN_JUPYTER.get((error.name or "").partition(".")[0])
        if package:
            return (
                f"This needs {package}, which a web page does not have. "
                "Download the sheet, and run it in Jupyter."
            )
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename.startswith("<cell ")]
    places = [f"line {frame.lineno}: {frame.line}\n" for frame in own[-3:]]
    lines = list(report.format_exception_only())
    if isinstance(error, SyntaxError) and error.lineno:
        lines[0] = f"line {error.lineno}:\n"  # in place of a file's name
    return "".join([*places, *lines])


def _one_by_one(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                yield ast.ImportFrom(statement.module, [alias], statement.level)
        else:
            yield statement


def _defined_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


class _Absent:
    """Stands for a value that could not be made, and raises that error at any use."""

    def __init__(self, error: Exception) -> None:
        self._error = error

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise self._error.with_traceback(None)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # inspect and NumPy ask for such names
            raise AttributeError(name)
        self._refuse()

    __call__ = __getitem__ = __setitem__ = __len__ = __iter__ = __repr__ = _refuse


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        room = MAX_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n… and more\n")
        return len(text)
