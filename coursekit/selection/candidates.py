"""Score several settings of one estimator on every fold, as a search and a validation curve do.

This is lesson 12's loop, with one saving. Pipelines that differ only in their model would fit the
same feature maps, which often take longer than the model. So a fold fits those maps once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Labels, Vector
from coursekit.core.base import clone, with_options
from coursekit.core.errors import numbered_as
from coursekit.core.rows import take_rows, take_weights
from coursekit.core.wrapping import fit_on_rows
from coursekit.selection.evaluation import rows_that_count, score_on_rows
from coursekit.selection.parallel import in_parallel
from coursekit.selection.pipeline import Pipeline
from coursekit.selection.scoring import Scorer, is_function


@dataclass
class Fold:
    """The data, with the rows to train on and the rows to test on."""

    X: Any
    y: Labels
    train: Indices
    test: Indices
    scorer: Scorer
    weights: Vector | None
    groups: Any

    def __post_init__(self) -> None:
        self.train = rows_that_count(self.train, self.weights)
        self.test = rows_that_count(self.test, self.weights)

    def held_out_score(self, estimator: Any) -> float:
        """One turn of lesson 12's loop: fit afresh on X[train], and score on X[test]."""
        return self._score(self._fit(estimator), self.test)

    def both_scores(self, estimator: Any) -> list[float]:
        """The score on the training rows, and then the held-out score."""
        model = self._fit(estimator)
        return [self._score(model, self.train), self._score(model, self.test)]

    def _fit(self, estimator: Any) -> Any:
        return fit_on_rows(estimator, self.X, self.y, self.train, self.weights, self.groups)

    def _score(self, model: Any, rows: Indices) -> float:
        return score_on_rows(self.scorer, model, self.X, self.y, rows, self.weights)


@dataclass
class MappedFold(Fold):
    """A fold for pipelines that all have the same feature maps."""

    maps: Any = None
    mapped: dict[int, Any] = field(default_factory=dict)

    def _fit(self, estimator: Any) -> Any:
        y, weights = self.y[self.train], take_weights(self.weights, self.train)
        groups = None if self.groups is None else take_rows(self.groups, self.train)
        name, last = estimator.steps[-1]
        with numbered_as(self.train):
            if self.maps is None:
                estimator._check_steps()
                maps = clone(estimator)
                self.Z = maps._fit_maps(take_rows(self.X, self.train), y, weights, groups)
                self.maps = maps
            model = fit_on_rows(last, self.Z, y, np.arange(len(y)), weights, groups)
        fitted = Pipeline([*self.maps.steps[:-1], (name, model)])
        fitted.is_fitted_ = True
        return fitted

    def _score(self, model: Any, rows: Indices) -> float:
        if is_function(self.scorer):  # which may look at the whole pipeline, or at X itself
            return super()._score(model, rows)
        y, weights = self.y[rows], take_weights(self.weights, rows)
        with numbered_as(rows):
            if id(rows) not in self.mapped:
                self.mapped[id(rows)] = model._apply_maps(take_rows(self.X, rows))
            last, Z = Pipeline(model.steps[-1:]), self.mapped[id(rows)]
            return score_on_rows(self.scorer, last, Z, y, np.arange(len(y)), weights)


def on_every_fold(
    score: Callable[[Fold, Any], Any],
    estimator: Any,
    settings: list[dict[str, Any]],
    folds: list[Fold],
    n_jobs: int | None,
) -> Iterator[tuple[int, int, Any]]:
    """(i, j, score(fold j, the estimator with setting i)), for every i and j."""
    candidates = [with_options(estimator, setting) for setting in settings]
    turns = [(same, j) for same in _same_maps(estimator, settings) for j in range(len(folds))]
    calls = [(score, folds[j], [candidates[i] for i in same]) for same, j in turns]
    for (same, j), scores in zip(turns, in_parallel(_score_each, calls, n_jobs), strict=True):
        yield from ((i, j, value) for i, value in zip(same, scores, strict=True))


def _score_each(score: Callable[[Fold, Any], Any], fold: Fold, candidates: list[Any]) -> list[Any]:
    fold = MappedFold(**vars(fold)) if len(candidates) > 1 else fold
    return [score(fold, candidate) for candidate in candidates]


def _same_maps(estimator: Any, settings: list[dict[str, Any]]) -> list[list[int]]:
    """The positions of the settings, in groups that set the options of the feature maps alike."""
    if type(estimator) is not Pipeline or len(estimator) < 2:
        return [[i] for i in range(len(settings))]
    model, groups = estimator.steps[-1][0], dict[Any, list[int]]()
    for i, setting in enumerate(settings):
        # A grid repeats the very same objects, so identity is enough, and is never wrong.
        of_maps = [(k, id(value)) for k, value in setting.items() if k.partition("__")[0] != model]
        groups.setdefault(i if "steps" in setting else tuple(of_maps), []).append(i)
    return list(groups.values())
