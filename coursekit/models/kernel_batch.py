"""How many `KernelSVM` models share their work: its answer to `coursekit.batch`.

Models with the same kernel are fitted on one Gram matrix, and keep their support vectors in one
pool. The 45 pairs of ten digits use each image up to nine times; a prediction then computes its
kernel value once. Whatever is unusual or faulty is left to the plain loop, which can explain it.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from coursekit.arrays import Indices, Matrix, Vector
from coursekit.base import clone
from coursekit.batch import Task, attempt, failed, group_positions
from coursekit.kernel_options import Kernel, as_inputs, is_table
from coursekit.rows import count_rows, take_rows
from coursekit.solvers.lock_step import solve_many

SPARSE_WEIGHTS = 0.05  # below this share of nonzero weights, a sparse product is the quicker


@dataclass(frozen=True, eq=False)
class SupportPool:
    """The support vectors of one model or of many. `table` says that they are rows of numbers."""

    kernel: Kernel
    samples: Any
    table: bool

    def sums(self, X: Any, rows: Sequence[Indices], weights: Sequence[Vector]) -> Matrix:
        """Σ aᵢ k(xᵢ, x) for each model's `rows` of the pool and `weights` a. Shape (models, n)."""
        used, places = np.unique(np.concatenate(rows), return_inverse=True)
        if len(used) == 0:
            return np.zeros((len(rows), count_rows(X)))
        model = np.repeat(np.arange(len(rows)), [len(own) for own in rows])
        entries, shape = np.concatenate(weights), (len(used), len(rows))
        if len(entries) < SPARSE_WEIGHTS * shape[0] * shape[1]:
            A = sparse.csr_array((entries, (places, model)), shape=shape)
        else:
            A = np.zeros(shape)
            A[places, model] = entries
        gram = self.kernel.between(X, take_rows(self.samples, used))
        return gram.times(np.arange(len(used)), A).T


def fit_many(X: Any, tasks: Sequence[Task]) -> list[Any]:
    """A fitted model for each task that shares its kernel with another."""
    table = is_table(X)
    samples = as_inputs(X, table=table)
    outcomes: list[Any] = [NotImplemented] * len(tasks)
    for positions in _with_equal_kernels(samples, table, tasks):
        models = attempt(_fit_together, X, samples, table, [tasks[p] for p in positions])
        for k, p in enumerate([] if failed(models) else positions):
            outcomes[p] = models[k]
    return outcomes


def decide_many(X: Any, models: Sequence[Any]) -> list[Any]:
    """The scores of each model that shares its pool with another."""
    outcomes: list[Any] = [NotImplemented] * len(models)
    for pool, positions in group_positions(getattr(m, "_pool", None) for m in models).items():
        if pool is not None and len(positions) > 1 and pool.kernel.kind != "linear":
            sharing = [models[p] for p in positions]
            rows, weights = [m._pool_rows for m in sharing], [m.dual_coef_ for m in sharing]
            sums = attempt(pool.sums, sharing[0]._new_samples(X), rows, weights)
            for k, p in enumerate([] if failed(sums) else positions):
                outcomes[p] = sums[k] + models[p].intercept_
    return outcomes


def _with_equal_kernels(samples: Any, table: bool, tasks: Sequence[Task]) -> list[list[int]]:
    """The positions of tasks that can be fitted together."""
    keys: list[Any] = [None] * len(tasks)
    for positions in group_positions(id(task.estimator) for task in tasks).values():
        model = tasks[positions[0]].estimator
        if failed(attempt(model._check_options)) or not (table or callable(model.kernel)):
            continue
        if model.solver != "auto" or model.kernel == "linear" or model.max_iter is not None:
            continue
        for p in positions:
            rows = tasks[p].rows
            if len(rows) == 0 or not (np.diff(rows) > 0).all():  # a repeated row needs two duals
                continue
            if callable(model.kernel):
                keys[p] = id(model.kernel)
            else:
                scope = rows.tobytes() if model._scales_gamma else None
                keys[p] = model.kernel, model.gamma, model.degree, model.coef0, scope
    groups = group_positions(keys).items()
    return [positions for key, positions in groups if key is not None and len(positions) > 1]


def _fit_together(X: Any, samples: Any, table: bool, tasks: Sequence[Task]) -> list[Any]:
    used = np.zeros(count_rows(samples), dtype=bool)
    for task in tasks:
        used[task.rows] = True
    renumbered = np.cumsum(used) - 1
    samples = samples if used.all() else take_rows(samples, np.flatnonzero(used))
    rows = [renumbered[task.rows] for task in tasks]
    kernel = tasks[0].estimator._kernel_on(samples)
    gram, convex = kernel.for_training(samples)
    if not convex:  # which local optimum is found would depend on the path to it
        return [NotImplemented] * len(tasks)

    targets = [task.estimator._targets(task.y, len(task.rows)) for task in tasks]
    problems = [
        t.estimator._problem(gram, True, own) for t, own in zip(tasks, targets, strict=True)
    ]
    solutions = solve_many(problems, rows)

    supports = [own[solution.a != 0] for own, solution in zip(rows, solutions, strict=True)]
    pooled = np.unique(np.concatenate(supports))
    pool = SupportPool(kernel, take_rows(samples, pooled), table)
    estimators = {id(task.estimator): task.estimator for task in tasks}
    blanks = {key: clone(estimator) for key, estimator in estimators.items()}
    columns = X if hasattr(X, "columns") else samples
    return [
        attempt(
            copy.copy(blanks[id(task.estimator)])._adopt,
            *(columns, own.classes, solution, pool, np.searchsorted(pooled, support)),
        )
        for task, own, solution, support in zip(tasks, targets, solutions, supports, strict=True)
    ]
