"""The program that runs a student's code: IPython's kernel, with a report added to each reply.

It is started by its path, as ``python kernel_main.py CONNECTION_FILE``, and is kept lean, because
starting it is most of the cost of grading a submission.
"""

import builtins
import enum
import gc
import io
import linecache
import numbers
import os
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

OUTPUT_LIMIT = 4000  # characters kept of what a cell prints, and of an error's message
FILE_LIMIT = 2**30  # bytes in one file that the code writes
HIDDEN_PART = "_the_hidden_tests_begin"  # a built-in function, called where they do


class Printed(io.TextIOBase):
    """Stands in for stdout and stderr, and keeps the beginning of what they are given."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= OUTPUT_LIMIT:
            self.text += text[: OUTPUT_LIMIT + 1]
        return len(text)

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "write":  # IPython would wrap it, and hold all the output in memory
            super().__setattr__(name, value)

    def close(self) -> None:
        """Stay open: later cells print too."""


def cut(text: str) -> str:
    text = text if len(text) <= OUTPUT_LIMIT else text[:OUTPUT_LIMIT] + "\n[cut]"
    return text.encode("utf-8", "replace").decode()


def describe(error: BaseException, namespace: dict[str, Any]) -> dict[str, Any]:
    """An exception's kind and message, and the last line of the notebook that led to it."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    if isinstance(error, SyntaxError):
        message, lines = str(error.msg), [error.text or ""]
    else:
        message = str(error)
    return {
        "error": type(error).__name__,
        "from_check": any(c.__module__.startswith("coursekit.checks") for c in type(error).__mro__),
        "message": cut(message),
        "line": cut(lines[-1].strip()) if lines else "",
    }


def final_value(result: Any) -> str:
    """What a cell ended on, if that can be a test's verdict: a number or a truth value."""
    if (numpy := sys.modules.get("numpy")) and isinstance(result, numpy.generic):
        result = result.item()
    if isinstance(result, bool):
        return str(result)
    if says_no(result):
        return "False"
    if isinstance(result, numbers.Real) and not isinstance(result, enum.Enum):
        return "inf" if abs(result) > sys.float_info.max else str(float(result))  # type: ignore[operator]
    return ""


def says_no(result: Any) -> bool:
    """Whether it holds a False, or is the report of a test runner that saw a failure."""
    library = type(result).__module__.partition(".")[0]
    if library in ("numpy", "pandas") and hasattr(result, "shape"):
        values = sys.modules["numpy"].asarray(result)
        return values.dtype == bool and not values.all()
    if library == "unittest":
        report = getattr(result, "result", result)
        return hasattr(report, "wasSuccessful") and not report.wasSuccessful()
    if library in ("doctest", "pytest", "_pytest"):
        return bool(getattr(result, "failed", isinstance(result, int) and result))
    flat = result if isinstance(result, list | tuple) else []
    return any(final_value(one) == "False" for one in flat if not isinstance(one, list | tuple))


def uncompiled_sources() -> list[str]:
    """The imported modules whose bytecode could not be stored, the environment being read-only."""
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    cached = [spec for spec in specs if spec and spec.cached]
    return [spec.origin for spec in cached if not Path(spec.cached).exists()]


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_FSIZE)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_LIMIT, FILE_LIMIT))
    # Imports make many objects and little garbage, so full collections may be ten times rarer.
    gc.set_threshold(*gc.get_threshold()[:2], 100)
    sys.path.append(str(Path(__file__).parents[3]))  # the very coursekit that started us
    unneeded = ("debugpy", "jedi")  # a debugger and a completer, both optional and slow to load
    sys.modules.update(dict.fromkeys(unneeded))  # type: ignore[arg-type]

    from ipykernel.ipkernel import IPythonKernel
    from ipykernel.kernelapp import IPKernelApp
    from traitlets.config import Config

    printed = Printed()
    report: dict[str, Any] = {}
    grader = {k: v for k, v in os.environ.items() if k.startswith(("COURSEKIT_", "NBGRADER_"))}

    class ReportingKernel(IPythonKernel):
        def raw_input(self, *args: Any, **options: Any) -> NoReturn:
            # IPython's own error is a NotImplementedError, which would pass for an untouched stub.
            raise EOFError("the code calls input(), but nobody is there to type")

        async def do_execute(self, *args: Any, **options: Any) -> dict[str, Any]:
            report.clear()
            os.environ.update(grader)  # without these, `check` would let a wrong answer through
            printed.text = ""
            sys.stdout = sys.stderr = printed
            reply = await super().do_execute(*args, **options)
            if reply["status"] != "ok":
                report.setdefault("error", reply.get("ename", "Error"))
            return reply | {"evalue": "", "report": report | {"printed": cut(printed.text)}}

    def after_cell(result: Any) -> None:
        if not result.success:
            error = result.error_before_exec or result.error_in_exec
            report.update(describe(error, shell.user_global_ns))
        else:
            report["value"] = final_value(result.result)
            if isinstance(result.result, float):  # a personal problem's points
                for key in ("typed", "numbers"):
                    report[key] = [cut(text) for text in getattr(result.result, key, [])]

    def instead_of_traceback(exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        """Whatever Jupyter would show in red is an error, even if %run, say, has caught it."""
        error = (exc_tuple or sys.exc_info())[1]
        if error and "error" not in report:
            report.update(describe(error, shell.user_global_ns))

    config = Config({"HistoryManager": {"enabled": False}})
    app = IPKernelApp.instance(config=config, kernel_class=ReportingKernel, outstream_class=None)
    app.initialize(["-f", sys.argv[1]])
    sys.path.insert(0, "")  # as in Jupyter, files beside the notebook can be imported
    shell: Any = app.shell
    shell.events.register("post_run_cell", after_cell)
    shell.ask_exit = sys.exit  # so that exit() ends its cell, not the kernel during the next one
    shell.showtraceback = instead_of_traceback
    setattr(builtins, HIDDEN_PART, lambda: report.update(hidden=True))
    shell.uncompiled_sources = uncompiled_sources
    shell.report = report  # kernel_displays and kernel_files add to it
    for name in unneeded:
        del sys.modules[name]
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # until now, a failure to start was logged there
    app.start()


if __name__ == "__main__":
    main()
