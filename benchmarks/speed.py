"""Time coursekit against scikit-learn, and print the table of docs/performance.md.

    python benchmarks/speed.py              every row; a quarter of an hour on an idle core
    python benchmarks/speed.py ovo OneHot   only the rows whose names start like this
    python benchmarks/speed.py --list       the names

It fails if something public has no row, if a fit of ours is not certified, or if our objective is
more than 1e-5 above the peer's.
"""

import argparse
import sys
import time
import warnings

from inputs import FORMS, Data
from measuring import by_turns, cells, peak_megabytes, seconds
from rows import ROWS, Row, without_a_row
from threadpoolctl import threadpool_limits
from workloads import Contest

import coursekit

OBJECTIVE_TOLERANCE = 1e-5
SMALL = 150  # rows, as in a lesson
HEADING = ("Work", "n", "Ours", "Ratio", f"At n = {SMALL}", "List / frame / sparse")
HEADING += ("Objective", "MB", "Growth: time, memory")


def ratio(times: list[float]) -> str:
    return f"{times[0] / times[1]:.2f}" if len(times) == 2 else "–"


def measure(row: Row, budget: float) -> tuple[str, float]:
    """The row of the table, and by what share our objective is above theirs."""

    def run(contest: Contest, budget: float) -> tuple[list[float], list]:
        return by_turns([work for work in contest[:2] if work], time.perf_counter, budget)

    def briefly(data: Data) -> list[float]:
        return run(row.job(data), budget / 10)[0]

    whole, tenth = row.data(row.n), row.data(row.n // 10)
    times, results = run(contest := row.job(whole), budget)
    excess = contest.excess and contest.excess(*results)
    small, fewer = briefly(row.data(SMALL)), briefly(tenth)
    forms = [ratio(briefly((FORMS[name](tenth[0]), tenth[1]))) for name in row.forms]
    memory, less = (peak_megabytes(row.job(data).ours) for data in (whole, tenth))
    line = cells(
        *(row.title, f"{row.n:,}", seconds(times[0]), ratio(times), ratio(small)),
        " / ".join(forms) or "–",
        "–" if excess is None else f"{excess:+.0e}",
        *(f"{memory:.0f}", f"{times[0] / fewer[0]:.0f}, {memory / less:.0f}"),
    )
    return line, excess or 0


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rows", nargs="*", help="starts of row names; none means all")
    parser.add_argument("--list", action="store_true", help="print the row names and stop")
    parser.add_argument(
        "--seconds", type=float, default=2, help="time for a ratio; each gets three turns anyway"
    )
    options = parser.parse_args()
    if missing := without_a_row():
        sys.exit(f"benchmarks/rows.py has no row for {', '.join(missing)}.")
    if options.list:
        print(*ROWS, sep="\n")
        return
    for start in options.rows:
        if not any(name.startswith(start) for name in ROWS):
            parser.error(f"no row's name starts with {start!r}; see --list")

    warnings.filterwarnings("ignore", module="sklearn")  # an early stop shows in the objective
    warnings.simplefilter("error", coursekit.ConvergenceWarning)
    print(cells(*HEADING), cells(*["---"] * len(HEADING)), sep="\n")
    worse = []
    for name in (name for name in ROWS if name.startswith(tuple(options.rows or [""]))):
        with threadpool_limits(1):
            line, excess = measure(ROWS[name], options.seconds)
        print(line, flush=True)
        if not excess <= OBJECTIVE_TOLERANCE:
            worse.append(name)
    if worse:
        sys.exit(f"Our objective is above the peer's in {', '.join(worse)}.")


if __name__ == "__main__":
    main()
