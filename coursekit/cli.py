"""The ``coursekit`` command: its arguments. Other folders do the work.

Each command imports what it needs when it runs, so that ``--help`` answers at once.
"""

import glob
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer import Argument, Option

from coursekit import __version__
from coursekit.files.errors import UserError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Files = Annotated[
    list[Path] | None,
    Option("--files", metavar="PATH...", help="Data and helper files that the sheet needs."),
]
Timeout = Annotated[
    float | None, Option(min=0.1, metavar="SECONDS", help="Time limit for one cell.  [default: 30]")
]
Memory = Annotated[
    int | None, Option(min=100, metavar="MB", help="Memory limit for one sheet.  [default: 2048]")
]
Colab = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="For Colab: add a cell that installs coursekit from ADDRESS."),
]


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """A course on classification in Jupyter notebooks. Begin with: coursekit start"""
    if version or context.invoked_subcommand is None:
        print(f"coursekit {__version__}" if version else context.get_help())
        raise typer.Exit


@app.command(context_settings={"ignore_unknown_options": True})
def start(
    arguments: Annotated[list[str] | None, Argument(metavar="[DIR] [JUPYTER OPTIONS]")] = None,
    browser: Annotated[bool, Option(help="Open a browser, or only print the address.")] = True,
    port: Annotated[int | None, Option(min=0, max=65535, help="The port to serve on.")] = None,
) -> None:
    """Open the course in JupyterLab.

    Opens the course in DIR. Without DIR, it opens the course that you are in, or makes a copy in
    the folder classification-course. Other options are passed to JupyterLab.
    """
    from coursekit.workspace import launch

    options = list(arguments or [])
    folder = Path(options.pop(0)) if options and not options[0].startswith("-") else None
    options += [] if browser else ["--no-browser"]
    options += [] if port is None else [f"--port={port}"]
    raise typer.Exit(launch.start(folder, options))


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    source: Annotated[
        Path | None, Option("--from", metavar="COURSE", help="An instructor's folder or zip.")
    ] = None,
    solutions: Annotated[bool, Option("--solutions", help="Add the built-in solutions.")] = False,
    colab: Colab = None,
    force: Annotated[bool, Option("--force", help="Accept an older handout.")] = False,
) -> None:
    """Copy a course into a folder, or update a copy.

    Students: run it again to get corrections. Your answers and changes are kept.

    Instructors: "coursekit init handout.zip --from COURSE" packs your course for students. The
    solutions and hidden tests are removed. COURSE/course.toml says what is out so far.
    """
    from coursekit.workspace import update
    from coursekit.workspace.places import top_of

    course = update.init(
        top_of(folder), source, solutions=solutions, colab=colab, force=force, example=True
    )
    if source and source.is_dir():
        for name, original in course.released.items():
            try_out(source / original, course.beside(name, source))


@app.command()
def check(
    path: Annotated[Path | None, Argument(metavar="[NOTEBOOK | FOLDER]")] = None,
    timeout: Timeout = None,
    memory: Memory = None,
    strict: Annotated[
        bool, Option("--strict", help="Exit with status 1 unless every automatic point is earned.")
    ] = False,
) -> None:
    """Run your saved sheets from the top, and show your points."""
    from coursekit.workspace import progress

    if not progress.check(path, seconds=timeout, megabytes=memory) and strict:
        raise typer.Exit(1)


@app.command()
def release(
    solutions: Annotated[list[Path], Argument(metavar="SOLUTION...")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the students' versions go.")],
    files: Files = None,
    force: Annotated[bool, Option("--force", help="Replace sheets that hold answers.")] = False,
    colab: Colab = None,
) -> None:
    """Write the students' version of sheets.

    SOLUTION is a sheet with its answers, or a folder of them. The solutions, hidden tests and
    outputs are removed. You get a warning if the solution fails a test, or the blank sheet passes
    one.
    """
    from coursekit.sheets.release import gather_files, notebooks_in, release

    sheets = notebooks_in(solutions)
    for path in release(sheets, out, files or [], force=force, colab=colab):
        print(f"Wrote {path}", flush=True)
    for sheet in sheets:
        try_out(sheet, gather_files(files or [], sheets))


@app.command()
def convert(
    sheets: Annotated[list[Path], Argument(metavar="SHEET...")],
    out: Annotated[Path, Option(metavar="DIR", help="A folder such as source/ASSIGNMENT.")],
    files: Files = None,
) -> None:
    """Convert sheets to nbgrader assignments, with their solutions.

    You need this only to grade with nbgrader itself.
    """
    from coursekit.sheets import release

    for sheet in release.notebooks_in(sheets):
        beside = release.gather_files(files or [], sheets)
        source = release.convert(sheet, out, beside)
        print(f"Wrote {source}, which has the solutions in it.")
        try_out(source, beside)


def try_out(sheet: Path, files: dict[str, Path]) -> None:
    from coursekit.sheets.running.proof import misgivings
    from coursekit.workspace.beside import limits_of

    for warning in misgivings(sheet, files, *limits_of(sheet)):
        print(f"Warning, {sheet.name}: {warning}")


@app.command()
def grade(
    solution: Annotated[Path, Argument(metavar="SOLUTION.ipynb | FOLDER")],
    submissions: Annotated[Path | None, Argument(metavar="[SUBMISSIONS]")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The grading folder.  [default: graded/SHEET]")
    ] = None,
    files: Files = None,
    gradebook: Annotated[
        Path | None, Option(metavar="FILE", help="A Canvas or Moodle export. A copy is filled.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="The gradebook's column of student ids.")
    ] = None,
    grade_column: Annotated[
        str | None, Option(metavar="NAME", help="The gradebook's column to fill.")
    ] = None,
    comment_column: Annotated[
        str | None, Option(metavar="NAME", help="The Moodle worksheet's column for comments.")
    ] = None,
    scale: Annotated[
        bool | None, Option(help="Scale the totals to the gradebook's maximum.")
    ] = None,
    markers: Annotated[
        list[str] | None, Option(metavar="NAME...", help="The people who mark written answers.")
    ] = None,
    accept: Annotated[
        list[str] | None,
        Option(metavar="CAUSE...", help="Settle the reviews that have these codes in the summary."),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Parallel runs.  [default: one per core]")
    ] = None,
    timeout: Timeout = None,
    memory: Memory = None,
    sandbox: Annotated[
        bool | None,
        Option(help="Without it, students' code can use your files and network."),
    ] = None,
) -> None:
    """Grade a class.

    SUBMISSIONS is a folder or zip of notebooks, such as a download from Canvas or Moodle. The run
    ends with a list of next steps.

    The grading folder remembers the command. After you enter marks or add late work, run
    "coursekit grade FOLDER". Options for the whole term can stand in course.toml.
    """
    from coursekit.grading.command import Command
    from coursekit.grading.grade import grade

    options = {
        **{"files": files, "markers": markers, "gradebook": gradebook, "scale": scale},
        **{"id_column": id_column, "grade_column": grade_column, "comment_column": comment_column},
        **{"jobs": jobs, "timeout": timeout, "memory": memory, "sandbox": sandbox},
    }
    grade(Command.of(solution, submissions, out, options), accept or [])


@app.command()
def exam(
    out: Annotated[Path, Option(metavar="DIR", help="Where the papers and marking schemes go.")],
    lessons: Annotated[str, Option(metavar="LIST", help="Lessons, as in 2,5,10 or 1-6.")] = "",
    per_lesson: Annotated[
        int | None, Option(min=1, metavar="N", help="Problems per lesson.  [default: all]")
    ] = None,
    problems: Annotated[str, Option(metavar="LIST", help="Single problems, by their ids.")] = "",
    derive: Annotated[
        str | None,
        Option(metavar="WAY", help="Add the lessons' derivations: paper, order or fault."),
    ] = None,
    versions: Annotated[int, Option(min=1, max=26, metavar="N", help="How many versions.")] = 1,
    seed: Annotated[
        str | None, Option(metavar="TEXT", help="Fixes the numbers.  [default: a secret one]")
    ] = None,
    questions: Annotated[
        Path | None, Option(metavar="NOTEBOOK", help="Add its written questions.")
    ] = None,
    course: Annotated[
        Path | None, Option(metavar="DIR", help="Your course.  [default: the one you are in]")
    ] = None,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="The heading.  [default: the course's title]")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace another exam in DIR.")] = False,
) -> None:
    """Write an exam to print, with marking schemes.

    The problems are solved by hand. Every version has the same problems, with different numbers.
    """
    from coursekit.grading.exam import write_exam

    write_exam(
        out,
        lessons,
        problems,
        per_lesson=per_lesson,
        derive=derive,
        versions=versions,
        seed=seed,
        title=title,
        force=force,
        course=course,
        questions=questions,
    )


@app.command()
def slides(
    lessons: Annotated[list[Path], Argument(metavar="LESSON...")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the decks go.")],
    stills: Annotated[
        bool, Option("--stills", help="Show explorers as still pictures. This is faster.")
    ] = False,
) -> None:
    """Make slides to lecture from.

    LESSON is a saved notebook, or a folder of them. Each becomes a web page that works offline.
    Drawing the explorers can take a few minutes.
    """
    from coursekit.publish.slides.deck import make_decks
    from coursekit.sheets.release import notebooks_in

    for line in make_decks(notebooks_in(lessons), out, live=not stills):
        print(line, flush=True)


@app.command()
def book(
    course: Annotated[Path, Argument(metavar="COURSE")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the site goes.")],
    stills: Annotated[
        bool, Option("--stills", help="Show explorers as still pictures. This is faster.")
    ] = False,
    quick: Annotated[
        bool, Option("--quick", help="Also leave out the checks. Needs no Node.js or network.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Treat every warning as an error.")] = False,
    cache: Annotated[
        Path | None,
        Option(metavar="DIR", help="For frames and downloads.  [default: COURSE/.book_cache]"),
    ] = None,
) -> None:
    """Make a website of a course.

    It has what students get from COURSE so far: the lessons with their slides, the sheets with
    their checks, and the solutions that you have posted. Run it again to update the site.
    """
    from coursekit.publish.book.needs import refuse_without_packages

    refuse_without_packages(python=not quick)
    from coursekit.publish.book.build import build

    build(course, out, frames=not (quick or stills), python=not quick, strict=strict, cache=cache)


def spread_files(arguments: Sequence[str]) -> list[str]:
    """Turn ``--files a b`` into ``--files a --files b``, which is the form that Typer reads."""
    spread: list[str] = []
    for argument in arguments:
        takes_several = spread[-2:-1] in (["--files"], ["--markers"], ["--accept"])
        if takes_several and not argument.startswith("-"):
            spread.append(spread[-2])
        spread.append(argument)
    return spread


def expand_patterns(arguments: Sequence[str]) -> list[str]:
    """Turn ``*.csv`` into names, as a shell does everywhere but on Windows."""
    return [
        name
        for argument in arguments
        for name in ({"*", "?"} & set(argument) and sorted(glob.glob(argument))) or [argument]  # noqa: PTH207
    ]


def fail(message: str, status: int = 1) -> NoReturn:
    print("coursekit:", " ".join(message.splitlines()), file=sys.stderr)
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command. A user's mistake gives one line and a status other than 0."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows is in an old code page by default, which has no ✓ and few names.
            encoding = None if os.environ.get("PYTHONIOENCODING") or stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if arguments is None:
        arguments = expand_patterns(sys.argv[1:]) if os.name == "nt" else sys.argv[1:]
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # to clear up, as after Ctrl+C
    try:
        status = app(spread_files(arguments), prog_name="coursekit", standalone_mode=False)
    except UserError as error:
        fail(str(error))
    except OSError as error:
        path = error.filename2 or error.filename
        fail(f"{path}: {error.strerror}" if path else str(error))
    except typer.Abort:
        fail("Interrupted.", 130)
    except Exception as error:
        # Typer's usage errors have no public base class that all its versions share.
        if not hasattr(error, "format_message"):
            raise
        fail(f"{error.format_message()} See coursekit --help.", 2)
    sys.exit(status or 0)
