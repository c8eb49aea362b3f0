"""What each fast path gains: ``python benchmarks/fast_paths.py [NAME ...]``.

A fast path adds code, so it should make the work that it is meant for 1.5 times as fast.
"""

import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple
from unittest import mock

import inputs
import workloads as w
from measuring import Work, by_turns, cells, seconds
from threadpoolctl import threadpool_limits

from coursekit.solvers.linear_svm import spaces


class FastPath(NamedTuple):
    """The path is off while the name `switch`, in coursekit, has the value `off`."""

    title: str
    workload: str
    prepare: Callable[[], Work]
    switch: str
    off: Any

    def measure(self) -> str:
        work = self.prepare()
        without = mock.patch(f"coursekit.{self.switch}", self.off)(work)
        (fast, slow), _ = by_turns([work, without], time.perf_counter, budget=4)
        return cells(self.title, self.workload, seconds(fast), seconds(slow), f"{slow / fast:.1f}")


def _work(title: str, job: w.Job, data: inputs.Source, n: int) -> tuple[str, Callable[[], Work]]:
    return f"{title}, n = {n:,}", lambda: job(data(n)).ours


def _rbf(n: int, d: int, C: float = 1) -> tuple[str, Callable[[], Work]]:
    return _work(f"RBF, d = {d}, C = {C}", w.kernel_fit(C=C), inputs.synthetic(d), n)


def _slider(C: float) -> tuple[str, Callable[[], Work]]:
    return _work(f"RBF, moons, C = {C}", w.kernel_fit(C=C, gamma=1), inputs.moons, 500)


def _linear(title: str, data: inputs.Source, n: int, loss: str) -> tuple[str, Callable[[], Work]]:
    return _work(f"{title}, {loss}", w.linear_fit(loss), data, n)


PAIRS = _work("One-versus-one, digits", w.pairs_fit(), inputs.digits, 1797)
NEVER = 10**9

FAST_PATHS = {
    "rounds": FastPath(
        "Working sets", *_rbf(20_000, 50), "solvers.kernel_svm.working_sets.WHOLE", NEVER
    ),
    "float32": FastPath(
        "Guessing in float32", *_rbf(20_000, 50), "models.kernel_options.LARGEST_ROUGH", 0
    ),
    "polish": FastPath(
        "Settling the guess before the first full gradient",
        *_rbf(20_000, 50),
        *("solvers.kernel_svm.working_sets._polish", lambda problem, guess: (guess.a, guess.steps)),
    ),
    "descend": FastPath(
        "Solving the free set, instead of Newton's method",
        *_slider(1),
        *("solvers.kernel_svm.working_sets._can_factorise", lambda problem, a: False),
    ),
    "pivot": FastPath(
        "Mending the free set all at once",
        *_rbf(5000, 20, C=30),
        "solvers.kernel_svm.working_sets.MANY_FREE",
        NEVER,
    ),
    "lock-step": FastPath("SMO in lock step", *PAIRS, "solvers.kernel_svm.lock_step.FEWEST", NEVER),
    "together": FastPath(
        "Fitting the pairs together",
        *PAIRS,
        *("models.kernel_sharing.can_fit_together", lambda estimator: False),
    ),
    "pool": FastPath(
        "Shared support vectors in `predict`",
        *_work("One-versus-one, digits", w.predicting(w.pairs_fit()), inputs.digits, 1797),
        *("models.kernel_sharing.can_score_together", lambda models: False),
    ),
    "dual-gradient": FastPath(
        "Dual gradient method for sparse data",
        *_linear("Tf-idf of messages", inputs.weighted_words, 5500, "hinge"),
        *("solvers.linear_svm.least_slack.FEW", NEVER),
    ),
    "cholesky": FastPath(
        "Exact Newton steps for dense data",
        *_linear("d = 50", inputs.synthetic(50), 5000, "hinge"),
        *("solvers.linear_svm.spaces.DenseSpace", spaces.FeatureSpace),
    ),
    "large": FastPath(
        "Woodbury's identity, float32 and updated Hessians",
        *_work("One-versus-rest, MNIST", w.rest_fit("squared_hinge"), inputs.mnist, 2000),
        *("solvers.linear_svm.spaces.LARGE", NEVER),
    ),
    "rough": FastPath(
        "Products with the Hessian in float32",
        *_linear("MNIST", inputs.mnist, 5000, "softmax"),
        *("solvers.logistic.objective.LARGE", NEVER),
    ),
    "subsample": FastPath(
        "A Hessian from some of the rows",
        *_linear("d = 50", inputs.synthetic(50), 100_000, "logistic"),
        *("solvers.logistic.fast_newton.ROWS_PER_COLUMN", NEVER),
    ),
    "doubtful": FastPath(
        "A Hessian without the certain samples",
        *_linear("Digits", inputs.digits, 1797, "softmax"),
        *("solvers.logistic.fast_newton._doubtful_part", lambda point: point),
    ),
    "iterate": FastPath(
        "Conjugate gradients, instead of a whole Hessian",
        *_linear("Digits", inputs.digits, 1797, "softmax"),
        *("solvers.logistic.fast_newton.SMALL", NEVER),
    ),
}


if __name__ == "__main__":
    print(
        cells("Fast path", "Measured on", "With", "Without", "Gain"), cells(*["---"] * 5), sep="\n"
    )
    with threadpool_limits(1):
        for name in sys.argv[1:] or FAST_PATHS:
            print(FAST_PATHS[name].measure(), flush=True)
