"""Finding the line at fault, on exercises that list no mistakes."""

import gc
import linecache
import random
from functools import partial

import numpy as np
import pytest

from coursekit.checks import Exercise, check
from coursekit.checks.exercise import floats
from coursekit.checks.feedback import GRADER_VARIABLES
from coursekit.checks.judging import judge
from coursekit.checks.repair import search
from coursekit.checks.repair.meter import Meter
from coursekit.checks.repair.search import FULL_SEARCH

SMALL_SEARCH = FULL_SEARCH // 10


def labelled(rng, size):
    y = rng.permutation(np.append([0, 1], rng.integers(0, 2, size)))
    return {"X": rng.integers(-5, 6, (len(y), 2 + size % 2)), "y": y}


def scored(rng, size):
    X, y, w = rng.normal(size=(size + 1, 2)), rng.choice([-1, 1], size + 1), rng.normal(size=2)
    return {"X": X, "y": y, "w": w, "b": rng.normal(), "C": rng.uniform(1, 3)}


MEANS = Exercise(
    "class_means",
    reference=lambda X, y: np.array([X[y == k].mean(axis=0) for k in np.unique(y)]),
    examples=[{"X": np.array([[1, 2], [3, 4]]), "y": np.array([0, 0])}],
    generate=labelled,
)
LOSS = Exercise(
    "loss",
    reference=lambda X, y, w, b, C: w @ w / 2 + C * np.logaddexp(0, -y * (X @ w + b)).sum(),
    examples=[floats(X=[[900]], y=[-1], w=[1], b=0.0, C=1.0)],
    generate=scored,
)
TALLY = Exercise(
    "tally",
    reference=lambda pairs: [[pairs.count((i, j)) for j in range(3)] for i in range(3)],
    generate=lambda rng, size: {"pairs": list(map(tuple, rng.integers(0, 3, (size, 2)).tolist()))},
)
PEAKS = Exercise(
    "peaks",
    reference=lambda items: [max(items[: k + 1]) for k in range(len(items))],
    examples=[{"items": []}],
    generate=lambda rng, size: {"items": rng.integers(-9, 10, size).tolist()},
)
GAP = Exercise(
    "gap",
    reference=lambda a, b, c: (a - b, 3 * c),
    generate=lambda rng, size: dict(zip("abc", rng.normal(size=3).tolist(), strict=True)),
)
STEPS = Exercise(
    "steps",
    reference=lambda a, n: a // n,
    examples=[{"a": 4.0, "n": 2.0}],
    generate=lambda rng, size: {"a": float(size * (size + 1)), "n": float(size + 1)},
)


def cell(source, **given):
    """The function f, defined as a notebook would define it."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    space = {"__name__": "__main__", "np": np, **given}
    exec(compile(source, name, "exec"), space)
    return space["f"]


def trace(exercise, source, work=FULL_SEARCH, **given):
    verdict = judge(exercise, cell(source, **given), work=work)
    assert not verdict.passed
    return "\n".join(verdict.trace)


NO_AXIS = """def f(X, y):
    means = []
    for k in np.unique(y):
        means.append(X[y == k].mean())
    return np.array(means)
"""


def test_the_line_is_shown_and_the_edit_is_not(capsys):
    check(MEANS, cell(NO_AXIS))
    assert capsys.readouterr().out.splitlines()[2:] == [
        "  One change in line 4 would mend it: look at the axis.",
        "      means.append(X[y == k].mean())",
    ]


def loss(margins="y * (X @ w + b)", total="w @ w / 2 + C * np.logaddexp(0, -m).sum()"):
    return f"def f(X, y, w, b, C):\n    m = {margins}\n    return {total}\n"


def peaks(start="best = -np.inf", test="item > best", update="best = item", keep="        "):
    return (
        f"def f(items):\n    {start}\n    out = []\n    for item in items:\n        if {test}:\n"
        f"            {update}\n{keep}out.append(best)\n    return out\n"
    )


CASES = {
    "brackets": (LOSS, loss("y * (X @ w) + b"), "line 2 would mend it: look at the brackets"),
    "a sign": (LOSS, loss("y * (X @ w - b)"), "line 2 would mend it: look at the signs"),
    "a factor": (
        LOSS,
        loss(total="w @ w / 2 + np.logaddexp(0, -m).sum()"),
        "line 3 would mend it: look at whether a factor is missing",
    ),
    "a term": (
        GAP,
        "def f(a, b, c):\n    return -b, 3 * c\n",
        "line 2 would mend it: look at whether a term is missing",
    ),
    "two in a line": (LOSS, loss("y + (X @ w - b)"), "Two changes in line 2"),
    "a bad cure": (
        LOSS,
        loss(total="w @ w / 2 - C * np.log(np.maximum(1 / (1 + np.exp(-m)), 1e-15)).sum()"),
        "The guard in line 3 hides an overflow",
    ),
    "a dtype": (
        MEANS,
        "def f(X, y):\n    out = np.zeros_like(X[: y.max() + 1])\n    for k in set(y):\n"
        "        out[k] = X[y == k].mean(axis=0)\n    return out\n",
        "line 2 would mend it: look at the dtype",
    ),
    "shared rows": (
        TALLY,
        "def f(pairs):\n    table = [[0] * 3] * 3\n    for i, j in pairs:\n"
        "        table[i][j] += 1\n    return table\n",
        "line 2 would mend it: look at whether the rows are separate lists",
    ),
    "a start": (PEAKS, peaks(start="best = 0"), "line 2 would mend it: look at the starting value"),
    "an indent": (PEAKS, peaks(keep=" " * 12), "line 7 would mend it: look at where it stands"),
    "== for =": (PEAKS, peaks(update="best == item"), "line 6 would mend it: look at = and =="),
    "[] for ()": (
        PEAKS,
        peaks().replace("append(best)", "append[best]"),
        "line 7 would mend it: look at the kind of brackets",
    ),
    "two lines": (PEAKS, peaks(test="item < best", keep="    "), "Two changes would mend it"),
    "the empty list": (PEAKS, peaks(start="best = items[0]"), "before line 2: what if items is"),
    "lines that cannot run, and a slip": (
        PEAKS,
        peaks(update="best = iten", keep="    ").replace("append(best)", "append[best]"),
        "Three changes would mend it",
    ),
    "an endless loop": (
        PEAKS,
        "def f(items):\n    out, k = [], 0\n    while k < len(items):\n"
        "        out.append(max(items[: k + 1]))\n    k += 1\n    return out\n",
        "line 5 would mend it: look at where it stands",
    ),
    "a changed input": (
        PEAKS,
        "def f(items):\n    out = items\n    for k in range(1, len(out)):\n"
        "        out[k] = max(out[k], out[k - 1])\n    return out\n",
        "line 2 would mend it: look at whether it needs a copy",
    ),
    "a helper": (
        PEAKS,
        "def top(some):\n    return min(some)\n\n"
        "def f(items):\n    return [top(items[: k + 1]) for k in range(len(items))]\n",
        "line 2 (in top) would mend it: look at which function is called",
    ),
    "a class": (
        PEAKS,
        "class Top:\n    def of(self, some):\n        return min(some)\n"
        "f = lambda items: [Top().of(items[: k + 1]) for k in range(len(items))]\n",
        "line 3 (in Top)",
    ),
    "one of two lambdas": (
        PEAKS,
        "g, f = lambda v: v, lambda v: [max(v[: k + 2]) for k in range(len(v))]\n",
        "One change in line 1",
    ),
    "~ on positions": (
        MEANS,
        "def f(X, y):\n    return [X[~np.flatnonzero(y != k)].mean(axis=0) for k in set(y)]\n",
        "line 2 would mend it",
    ),
    "one of two faults": (
        LOSS,
        loss("y * (X @ w - b)", "w @ w / 2 + C * np.log(1 + np.exp(-m)).sum()"),
        "line 2 would mend most cases, though not all: look at the signs",
    ),
    "rounding": (STEPS, "def f(a, n):\n    return np.floor(a / np.sqrt(n) ** 2)\n", "tiny error"),
}


@pytest.mark.parametrize("case", CASES)
def test_slips_are_traced_to_their_line(case):
    exercise, source, phrase = CASES[case]
    assert phrase in trace(exercise, source)


def test_no_line_is_shown_where_an_edit_of_another_would_do_as_well():
    assert "line 2" in trace(GAP, "def f(a, b, c):\n    return a + b, 3 * c\n")
    assert not trace(GAP, "def f(a, b, c):\n    d = -b\n    return a - d, 3 * c\n")


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["d = a + b", "e = c / 3"], ["d = a + b", "e = c / 3"]),
        (["n = -b", "d = a - n", "e = c / 3"], ["e = c / 3"]),
        (["e = c / 3", "n = -b", "d = a - n"], ["e = c / 3"]),
        (["d = a + b", "k = 4", "e = (k + 0) * c"], ["d = a + b"]),
        (["n = -b", "d = a - n", "k = 4", "e = (k + 0) * c"], []),
    ],
)
def test_of_two_edits_only_those_are_shown_that_no_other_line_can_replace(lines, shown):
    found = trace(GAP, "\n    ".join(["def f(a, b, c):", *lines, "return d, e\n"]))
    assert [line.strip() for line in found.splitlines() if line.startswith(" ")] == shown
    assert ("more than one line" in found) == (len(shown) == 1)


def test_a_loop_is_not_blamed_because_sorting_its_list_would_hide_the_fault():
    top = Exercise(
        "top",
        reference=lambda items: max(items),
        generate=lambda rng, size: {"items": rng.integers(-9, 10, size + 1).tolist()},
    )
    source = "def f(items):\n    for item in items:\n        last = item\n    return last\n"
    assert "for item" not in trace(top, source)


def ranks(v):
    return (v[:, None] > v).sum(axis=1) + (v[:, None] == v).sum(axis=1) / 2


RANKS = Exercise(
    "ranks",
    reference=lambda v: ranks(v),
    generate=lambda rng, size: {"v": rng.integers(0, 12, size + 1)},
)


@pytest.mark.parametrize(
    ("answer", "where"),
    [
        (lambda v: v.argsort().argsort() + 0.5, "no two entries of v are equal"),
        (lambda v: ranks(np.sort(v)), "v is in rising order"),
        (lambda v: ranks(v) + v.sum() % 2, None),
    ],
)
def test_with_no_line_to_show_it_says_where_the_answer_is_right(answer, where):
    remark = judge(RANKS, answer, work=1).mistake
    assert f"inputs tried where {where}." in remark if where else "inputs tried" not in remark
    assert "inputs tried" not in judge(RANKS, answer).mistake  # a grader has no time for it


def test_rounding_is_not_taken_for_the_mistake_that_it_imitates():
    below = Exercise(
        "below",
        reference=lambda a, n: a <= n,
        examples=[{"a": 2.0, "n": 2.0}, {"a": 1.0, "n": 2.0}, {"a": 3.0, "n": 2.0}],
        mistakes={"Equality counts too.": lambda a, n: a < n},
    )
    rounded = cell("def f(a, n):\n    return np.sqrt(a) ** 2 <= n\n")
    assert "formula is right" in judge(below, rounded, work=SMALL_SEARCH).mistake
    strict = cell("def f(a, n):\n    return a < n\n")
    assert judge(below, strict, work=SMALL_SEARCH).mistake == "Equality counts too."


def test_an_edit_that_fits_only_the_visible_inputs_is_chance():
    source = "def f(x):\n    return x + 3\n"
    for more in {}, {"generate": lambda rng, size: {"x": 2 if size else 0}, "sizes": [1]}:
        square = Exercise("square", reference=lambda x: x**2, examples=[{"x": 2}], **more)
        # x + 2 gives 4 as well. Only where no other input exists can it not be told apart.
        assert ("the numbers" in trace(square, source, SMALL_SEARCH)) == bool(more)


def test_a_wrong_result_is_not_blamed_on_a_changed_input():
    source = "def f(items):\n    items.sort()\n    return [sum(items)] * 40\n"
    verdict = judge(PEAKS, cell(source))
    assert "changes" not in verdict.mistake
    assert "Besides, it changes items, which the caller still needs." in verdict.evidence


def test_it_works_with_a_property_in_place_of_a_reference():
    root = Exercise(
        "root",
        generate=lambda rng, size: {"x": rng.uniform(2, 9)},
        verify=lambda r, x: None if np.isclose(r * r, x) else "its square is not x",
    )
    assert "line 2" in trace(root, "def f(x):\n    return x * 0.5\n")


def test_without_source_or_with_stale_source_there_is_no_line():
    answer = cell(NO_AXIS + "# no source\n")
    name = answer.__code__.co_filename
    stale = NO_AXIS.replace("mean()", "sum(axis=0)").splitlines(keepends=True)
    for lines in [], ["def f(:\n"], stale:
        linecache.cache[name] = 1, None, lines, name
        assert judge(MEANS, answer, work=SMALL_SEARCH) == judge(MEANS, answer)
    assert not judge(MEANS, partial(np.add), work=SMALL_SEARCH).trace


@pytest.mark.parametrize(
    "line",
    [
        "open(path, 'a').write('x')",
        "np.savetxt(path, X)",
        "import os; os.utime(path)",
        "file.touch()",
        "list(map(log, [1]))",
    ],
)
def test_code_that_reaches_outside_is_never_edited(tmp_path, monkeypatch, line):
    (file := tmp_path / "log").touch()
    built = []
    monkeypatch.setattr(search.Bench, "build", lambda *given: built.append(given))
    source = NO_AXIS.replace("means = []", f"means = []; {line}")
    assert not trace(MEANS, source, path=str(file), file=file, log=[].append)
    assert not built


def test_the_search_leaves_no_trace(capsys):
    source = NO_AXIS.replace("means = []", "means = []; calls.append(np.random.rand()); print(1)")
    states = []
    for work in 0, FULL_SEARCH:
        calls = []
        np.random.seed(0)  # noqa: NPY002
        found = trace(MEANS, source, work, calls=calls)
        states.append((calls, np.random.rand(), random.getstate()))  # noqa: NPY002
    assert "line 4" in found
    assert states[0] == states[1]
    assert capsys.readouterr() == ("", "")


@pytest.mark.timeout(120)
@pytest.mark.parametrize(
    "body",
    [
        "out = []\n    for item in items:\n        out.append(item)\n    return out + [None]",
        "n = 9\n    for item in items:\n        n = n * 9 + 1\n    return [n * 10**9, None]",
        "n = 3\n    while n > 0:\n        try: n -= 1\n        except: pass",
        "big = 10**12\n    return [None, sum(range(len(items))), np.ones(2).size, big]",
        "import itertools\n    return [None, list(itertools.product('ab', repeat=2)), 99]",
    ],
    ids=["a list in itself", "huge numbers", "endless loops", "huge arrays", "huge products"],
)
def test_edits_that_would_never_end_or_fill_the_memory_are_stopped(monkeypatch, body):
    meters, ends = [], []
    monkeypatch.setattr(search.Search, "_spend", spying(search.Search._spend, meters))
    monkeypatch.setattr(search.Search, "_most_of_it", lambda self: ends.append(self))
    assert not trace(PEAKS, f"def f(items):\n    {body}\n", FULL_SEARCH // 2)
    assert ends  # the search ran to its last stage, and did not break down
    assert meters[-1].work < FULL_SEARCH


def test_collecting_garbage_is_not_counted_as_the_students_work():
    class Litter:
        def __del__(self):
            pass

    gc.collect()
    for _ in range(50):
        litter = Litter()
        litter.itself = litter
    meter = Meter()
    meter.run(lambda: list(map(list, [()] * 100_000)), allowance=10)
    assert meter.work == 1 and gc.isenabled()


def spying(spend, meters):
    def spy(self, **options):
        meters.append(self.bench.meter)
        spend(self, **options)

    return spy


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("variable", GRADER_VARIABLES)
def test_under_a_grader_no_line_is_sought(monkeypatch, variable, fresh):
    monkeypatch.setenv(variable, "1")
    searches = []
    monkeypatch.setattr(search, "Search", lambda *given: searches.append(given))
    with pytest.raises(AssertionError, match="not yet"):
        check(MEANS, cell(NO_AXIS), fresh=fresh)
    assert not searches
    monkeypatch.delenv(variable)
    check(MEANS, cell(NO_AXIS), fresh=fresh)
    assert searches


def test_a_fault_in_the_search_cannot_change_the_verdict(monkeypatch):
    monkeypatch.setattr(search.Search, "run", lambda self: 1 / 0)
    assert judge(MEANS, cell(NO_AXIS), work=FULL_SEARCH) == judge(MEANS, cell(NO_AXIS))
