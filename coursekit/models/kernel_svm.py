"""The soft-margin support vector machine with a kernel."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from coursekit.arrays import Indices, Labels, Signs, Vector
from coursekit.base import Classifier, clone
from coursekit.batch import Task
from coursekit.errors import ConvergenceWarning
from coursekit.kernel_options import NAMES, Kernel, as_inputs, is_table, scale_gamma
from coursekit.models import kernel_batch
from coursekit.models.kernel_batch import SupportPool
from coursekit.rows import count_rows, take_rows
from coursekit.solvers import working_sets
from coursekit.solvers.gram import Gram
from coursekit.solvers.kernel_dual import Problem, Solution, solve_plainly
from coursekit.solvers.linear_svm import fit_soft_margin
from coursekit.solvers.smo import kkt_violation
from coursekit.solvers.svm_duality import dual_box
from coursekit.validation import (
    as_samples,
    check_choice,
    check_columns,
    check_dense_size,
    check_fitted,
    check_integer,
    check_number,
    check_positive,
    class_weights,
    encode_signs,
    remember_columns,
)

STEPS, STEPS_A_SAMPLE = 100_000, 100  # max_iter=None: ample, yet seconds on a small table
LINEAR_STEPS = 1000  # the same for kernel="linear", where each step is one of Newton's


class _Targets(NamedTuple):
    """The two classes, and each sample's sign and price of slack."""

    classes: Labels
    y: Signs
    C: Vector


class KernelSVM(Classifier):
    """A soft-margin SVM in the feature space of a kernel: f(x) = Σ yᵢαᵢ k(xᵢ, x) + b.

    Maximises the dual Σ αᵢ − ½ Σᵢⱼ yᵢαᵢ yⱼαⱼ k(xᵢ, xⱼ), with 0 ≤ αᵢ ≤ C and Σ yᵢαᵢ = 0.

    ``kernel``, ``degree``, ``coef0``
        ``"linear"``, ``"poly"``, ``"rbf"`` or ``"sigmoid"``, as in `coursekit.kernels`; or a
        function k(A, B) that returns the Gram matrix of two collections of samples. Its samples
        may be anything, such as strings or graphs.
    ``gamma``
        A number, or ``"scale"`` for 1 / (d · X.var()).
    ``solver``
        ``"smo"`` runs `smo_steps` on the whole Gram matrix. ``"auto"`` reaches the same optimum
        sooner, and in bounded memory.
    ``class_weight``
        A factor on C for each class: None, ``"balanced"``, or a dictionary from label to factor.
    ``tol``, ``max_iter``
        Stop when the duality gap is below `tol` times the objective, or after `max_iter` steps
        (None chooses a limit). A kernel that is not positive semi-definite, such as the sigmoid,
        has no such gap. There `tol` bounds the KKT violation, and the optimum may be a local one.

    After `fit`, ``support_`` lists the rows with αᵢ > 0, ``support_vectors_`` holds them,
    ``dual_coef_`` their yᵢαᵢ, and ``intercept_`` is b. ``gamma_`` is the γ that was used, and the
    dual objective is ``certificate_.lower_bound``. The linear kernel also gives w, as ``coef_``.

    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "other", "other"]
    >>> KernelSVM(C=10).fit(X, y).predict([[0.9, 0.1]]).tolist()
    ['other']
    >>> def shared_letters(A, B):
    ...     return [[len(set(a) & set(b)) for b in B] for a in A]
    >>> KernelSVM(kernel=shared_letters).fit(["aab", "xyz"], [0, 1]).predict(["zzz"]).tolist()
    [1]
    """

    _binary_only = True
    coef_: Vector

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        solver: str = "auto",
        class_weight: Any = None,
        tol: float = 1e-6,
        max_iter: int | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.solver = solver
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any) -> Self:
        """Find the optimal α and b for the n samples X and their labels y."""
        self._check_options()
        table = not callable(self.kernel) or is_table(X)
        samples = as_inputs(X, table=table)
        targets, kernel = self._targets(y, count_rows(samples)), self._kernel_on(samples)
        if self.solver == "smo":
            advice = 'solver="auto" needs only a part of it at a time.'
            check_dense_size((len(targets.y),) * 2, "The Gram matrix", advice)
        if self.kernel == "linear":
            w, solution = self._solve_linear(samples, targets)
        else:
            solve = solve_plainly if self.solver == "smo" else working_sets.solve
            w, solution = None, solve(self._problem(*kernel.for_training(samples), targets))
        support = np.flatnonzero(solution.a)
        pool = SupportPool(kernel, take_rows(samples, support), table)
        return self._adopt(X, targets.classes, solution, pool, np.arange(len(support)), w)

    def decision_function(self, X: Any) -> Vector:
        """The score f(x) of each sample in X. Shape (n,)."""
        samples = self._new_samples(X)
        if hasattr(self, "coef_"):
            return samples @ self.coef_ + self.intercept_
        return self._pool.sums(samples, [self._pool_rows], [self.dual_coef_])[0] + self.intercept_

    @property
    def support_vectors_(self) -> Any:
        """The training samples with αᵢ > 0."""
        return take_rows(self._pool.samples, self._pool_rows)

    def _check_options(self) -> None:
        if check_positive(self.C, "C", allow_inf=True) == np.inf:
            raise ValueError("C=inf allows no slack at all. Use a large finite C, such as 1e6.")
        if not callable(self.kernel):
            check_choice(self.kernel, "kernel", NAMES)
        if isinstance(self.gamma, str) and self.gamma != "scale":
            raise ValueError(f'gamma={self.gamma!r} is not known. Use "scale" or a number above 0.')
        if not isinstance(self.gamma, str):
            check_positive(self.gamma, "gamma")
        check_integer(self.degree, "degree")
        check_number(self.coef0, "coef0")
        check_choice(self.solver, "solver", ("auto", "smo"))
        check_positive(self.tol, "tol")
        if self.max_iter is not None:
            check_integer(self.max_iter, "max_iter")

    @property
    def _scales_gamma(self) -> bool:
        uses_gamma = isinstance(self.kernel, str) and self.kernel != "linear"
        return uses_gamma and isinstance(self.gamma, str) and self.gamma == "scale"

    def _kernel_on(self, samples: Any) -> Kernel:
        if callable(self.kernel) or self.kernel == "linear":
            return Kernel(self.kernel)
        gamma = scale_gamma(samples) if self._scales_gamma else float(self.gamma)
        return Kernel(self.kernel, gamma, int(self.degree), float(self.coef0))

    def _targets(self, y: Any, n: int) -> _Targets:
        classes, signs = encode_signs(y, n, "KernelSVM")
        weights = class_weights(self.class_weight, classes, (signs > 0).astype(int))
        return _Targets(classes, signs, float(self.C) * weights)

    def _problem(self, gram: Gram, convex: bool, targets: _Targets) -> Problem:
        max_iter = self.max_iter or STEPS + STEPS_A_SAMPLE * len(targets.y)
        return Problem(gram, targets.y, targets.C, convex, self.tol, max_iter)

    def _solve_linear(self, X: Any, targets: _Targets) -> tuple[Vector, Solution]:
        """Here w can be written down, which is quicker and more exact than any Gram matrix."""
        _, y, C = targets
        if self.solver == "smo":
            origin = X.mean(axis=0) if isinstance(X, np.ndarray) else None
            centred = X if origin is None else X - origin
            found = solve_plainly(self._problem(*Kernel("linear").for_training(centred), targets))
            w = centred.T @ found.a
            return w, found if origin is None else found._replace(b=float(found.b - w @ origin))
        limit = self.max_iter or LINEAR_STEPS
        s, proof = fit_soft_margin(X, y, C, squared=False, bias=True, tol=self.tol, max_iter=limit)
        g = y - X @ s.w
        violation = kkt_violation(s.a, g, *dual_box(y, C))
        return s.w, Solution(s.a, g, s.b, replace(proof, kkt_violation=violation), s.steps)

    def _adopt(
        self,
        X: Any,
        classes: Labels,
        solution: Solution,
        pool: SupportPool,
        pool_rows: Indices,
        w: Vector | None = None,
    ) -> Self:
        """Become the model `solution`, whose support vectors are the rows `pool_rows` of `pool`."""
        if not solution.certificate.converged:
            warnings.warn(
                "KernelSVM stopped without proof that the model is optimal. Huge kernel values "
                "are the usual cause: put Standardize in front. Otherwise lower C, gamma or the "
                'degree, use solver="auto", or raise max_iter or tol.',
                ConvergenceWarning,
                stacklevel=3,
            )
        for stale in ("coef_", "gamma_", "n_features_in_", "feature_names_in_"):
            vars(self).pop(stale, None)
        self.classes_, self.support_ = classes, np.flatnonzero(solution.a)
        self.dual_coef_, self.intercept_ = solution.a[self.support_], solution.b
        self.certificate_, self.n_iter_ = solution.certificate, solution.steps
        self._pool, self._pool_rows = pool, pool_rows
        if w is not None:
            self.coef_ = w
        elif not callable(self.kernel):
            self.gamma_ = pool.kernel.gamma
        if pool.table:
            remember_columns(self, X)
        return self

    def _new_samples(self, X: Any) -> Any:
        check_fitted(self)
        samples = as_inputs(X, table=self._pool.table)
        if self._pool.table:
            check_columns(self, X)
        return samples

    # What follows lets many models share their work; see coursekit.batch.

    def _resolved_on(self, X: Any) -> Self:
        if not self._scales_gamma:
            return self
        return clone(self).set_params(gamma=scale_gamma(as_samples(X)))

    @classmethod
    def _fit_many(cls, X: Any, tasks: Sequence[Task]) -> list[Any]:
        return kernel_batch.fit_many(X, tasks)

    @classmethod
    def _decide_many(cls, X: Any, models: Sequence[Self]) -> list[Any]:
        return kernel_batch.decide_many(X, models)
