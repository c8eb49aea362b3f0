"""What the four reductions share. Each is a table with a row a class and a column a classifier.

An entry says what that classifier is taught to answer for that class: +1 or −1, or 0 if it never
sees the class. The reductions differ in their table, and in how they read the answers.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Indices, Matrix, Vector
from coursekit.core.base import clone
from coursekit.core.certificate import Certificate
from coursekit.core.errors import numbered_as
from coursekit.core.rows import count_rows, take_rows
from coursekit.core.validation import as_labels, as_targets, check_fitted
from coursekit.core.wrapping import (
    as_groups_to_pass_on,
    attributes_of,
    check_estimator_like,
    fit_on_rows,
)
from coursekit.models import kernel_sharing
from coursekit.models.linear import ExplainsNoProbabilities, are_linear, scores_of_all

SCORES_AT_ONCE = 4_000_000  # 32 MB, however many rows and classifiers there are


class Reduction(ExplainsNoProbabilities):
    """Fits a copy of `estimator`, with labels −1 and +1, for each column of ``code_``."""

    estimator: Any
    estimators_: list[Any]
    code_: Indices
    n_classifiers_: int
    n_evaluations_: int
    _only_passes_groups_on = True

    def fit(self, X: Any, y: Any, *, sample_weight: Any = None, groups: Any = None) -> Self:
        """Train the binary classifiers. X may be anything that `estimator` accepts.

        Each classifier gets the `sample_weight` of its rows, and their `groups` if it cuts folds.
        """
        check_estimator_like(self.estimator, "estimator", ("fit", "predict"))
        n = count_rows(X)
        targets = as_targets(as_labels(y, n), n, sample_weight)
        groups = as_groups_to_pass_on(self, groups, X)
        if len(targets.rows) < n:  # as if the rows of weight 0 were not there
            X, groups = take_rows(X, targets.rows), None if groups is None else groups[targets.rows]
        model = clone(self)  # so that a fit that fails changes nothing
        model.classes_, model.n_classifiers_ = targets.classes, 0
        with numbered_as(targets.rows):
            model.code_ = model._design(X, targets.codes, targets.counts, groups)
            model._record(model._fit_columns(X, targets.codes, targets.counts, groups))
        self._keep({name: value for name, value in vars(model).items() if name.endswith("_")})
        return self

    def _design(self, X: Any, y: Indices, weights: Vector | None, groups: Any) -> Indices:
        """The table, of shape (K, L), for samples X whose classes y are numbered from 0."""
        raise NotImplementedError

    def _fit_columns(self, X: Any, y: Indices, weights: Vector | None, groups: Any) -> list[Any]:
        """One fitted classifier for each column of the table."""
        estimator = kernel_sharing.with_one_kernel(self.estimator, X, weights)
        if self.code_.shape[1] > 1 and kernel_sharing.can_fit_together(estimator):
            return kernel_sharing.fit_together(estimator, X, y, self.code_, weights)
        parts = []
        for column in self.code_.T:
            signs = column[y]
            try:
                parts.append(fit_on_rows(estimator, X, signs, signs.nonzero()[0], weights, groups))
            except Exception as error:
                minus, plus = (self.classes_[column == sign].tolist() for sign in (-1, 1))
                error.add_note(
                    f"{type(self).__name__} was fitting {minus} (-1) against {plus} (+1)."
                )
                raise
        return parts

    def _record(self, parts: list[Any]) -> None:
        self.estimators_ = parts
        self.n_classifiers_ += len(parts)
        self.n_evaluations_ = int(self._evaluations_by_class().max())
        vars(self).update(attributes_of(parts[0], "n_features_in_", "feature_names_in_"))
        if all(hasattr(part, "n_iter_") for part in parts):
            self.n_iter_ = [part.n_iter_ for part in parts]
        if all(hasattr(part, "certificate_") for part in parts):
            self.certificate_ = Certificate(converged=all(p.certificate_.converged for p in parts))

    def _evaluations_by_class(self) -> Indices:
        return np.full(len(self.classes_), len(self.estimators_))

    def count_evaluations(self, X: Any) -> Indices:
        """For each row of X, the number of binary classifiers that its prediction evaluates."""
        predicted = self.predict(X).tolist()
        counts = dict(zip(self.classes_.tolist(), self._evaluations_by_class(), strict=True))
        return np.array([counts[label] for label in predicted])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self.estimator, "__sklearn_tags__"):
            inner = self.estimator.__sklearn_tags__().input_tags
            tags.input_tags.sparse, tags.input_tags.allow_nan = inner.sparse, inner.allow_nan
        return tags


class ScoringReduction(Reduction):
    """A reduction that asks all its classifiers, and turns their answers into a score a class."""

    def decision_function(self, X: Any) -> np.ndarray:
        """One score a class, shape (n, K). For two classes shape (n,), positive for the second."""
        check_fitted(self)
        n, step = count_rows(X), max(1, SCORES_AT_ONCE // len(self.estimators_))
        if n <= step:
            return self._combine(binary_scores(self.estimators_, X))
        blocks = []
        for rows in np.split(np.arange(n), range(step, n, step)):
            with numbered_as(rows):
                blocks.append(self._combine(binary_scores(self.estimators_, take_rows(X, rows))))
        return np.concatenate(blocks)

    def _combine(self, F: Matrix) -> np.ndarray:
        """The result of `decision_function`, from the binary scores F of shape (n, L)."""
        raise NotImplementedError


def binary_scores(models: Sequence[Any], X: Any) -> Matrix:
    """The `binary_score` of each classifier, as a column. Shape (n, L)."""
    if kernel_sharing.can_score_together(models):
        return kernel_sharing.score_together(models, X)
    if are_linear(models):
        return scores_of_all(models, X)
    return np.array([binary_score(model, X) for model in models]).T


def binary_score(model: Any, X: Any) -> Vector:
    """A score for each sample, which is positive where the classifier says +1."""
    name, n = type(model).__name__, count_rows(X)
    if hasattr(model, "decision_function"):
        scores = np.ravel(model.decision_function(X))
    elif hasattr(model, "predict_proba"):
        scores = 2 * np.asarray(model.predict_proba(X))[:, 1] - 1
    else:
        scores = np.ravel(model.predict(X))
        if not np.isin(scores, (-1, 1)).all():
            raise ValueError(f"{name} was fitted to the labels −1 and +1, and must predict those.")
    if len(scores) != n:
        raise ValueError(f"{name} must give one answer for each of {n} rows, not {len(scores)}.")
    return scores.astype(float, copy=False)
