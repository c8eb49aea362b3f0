"""Choose a model's options by cross-validation, and find out honestly how good that choice is."""

import warnings
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from coursekit.core.arrays import Labels, Vector
from coursekit.core.base import Estimator, with_options
from coursekit.core.errors import RowError
from coursekit.core.moved import with_current_solvers
from coursekit.core.rows import count_rows
from coursekit.core.validation import as_labels, check_choice, check_fitted, check_flag
from coursekit.core.wrapping import (
    attributes_of,
    estimator_type,
    fit_on_rows,
    fit_weighted,
    if_delegate_has_it,
)
from coursekit.selection.candidates import Fold, on_every_fold
from coursekit.selection.cross_validation import as_values
from coursekit.selection.evaluation import prepare, prepare_weights, score_on_rows
from coursekit.selection.folds import Split
from coursekit.selection.parallel import in_parallel

SECONDS_BEFORE_BAR = 2  # a bar for less than this would only flicker


class Trial(NamedTuple):
    """One candidate on one fold. If it failed, the score is NaN, and `error` is the reason."""

    score: float
    error: Exception | None = None


class GridSearchCV(Estimator):
    """Cross-validate each combination of options on the same folds, and refit the best on all rows.

    `param_grid` maps options to lists of values, or is a list of such dictionaries. A name like
    ``estimator__C`` reaches into a wrapped estimator. `cv`, `scoring`, `positive` and `n_jobs`
    are as in `cross_val_score`. A progress bar appears after two seconds; ``progress=True`` shows
    it at once, and ``progress=False`` never. After `fit`:

    ``best_params_``, ``best_score_``, ``best_index_``
        The candidate with the largest mean score; of equal ones, the first. That score is
        optimistic, because it was chosen for being large: see `nested_cross_val_score`.
    ``best_estimator_``
        That candidate fitted on all of X, unless ``refit=False``. `predict` uses it.
    ``cv_results_``
        A table with a row for each candidate, as a dictionary of columns: show it with
        ``pandas.DataFrame(search.cv_results_)``. The options are in alphabetical order, and the
        last varies fastest. A candidate that fails or scores NaN is never chosen. It is reported
        in a warning, and in the column "error".

    >>> from coursekit import PolynomialRegression
    >>> X, y = [[x] for x in range(10)], [x**2 for x in range(10)]
    >>> search = GridSearchCV(
    ...     PolynomialRegression(), {"degree": [0, 1, 2]}, scoring="neg_mean_squared_error"
    ... ).fit(X, y)
    >>> search.best_params_, search.cv_results_["rank_test_score"].tolist()
    ({'degree': 2}, [3, 2, 1])
    """

    best_estimator_: Any
    best_index_: int
    best_params_: dict[str, Any]
    best_score_: float
    cv_results_: dict[str, Any]
    scorer_: Any

    def __init__(
        self,
        estimator: Any,
        param_grid: Any,
        *,
        cv: Any = 5,
        scoring: Any = "accuracy",
        positive: Any = None,
        n_jobs: int | None = None,
        refit: bool = True,
        progress: bool | str = "auto",
    ) -> None:
        self.estimator = estimator
        self.param_grid = param_grid
        self.cv = cv
        self.scoring = scoring
        self.positive = positive
        self.n_jobs = n_jobs
        self.refit = refit
        self.progress = progress

    def fit(self, X: Any, y: Any, groups: Any = None, *, sample_weight: Any = None) -> Self:
        """Run the search. With `groups`, each group stays within one fold.

        `sample_weight` counts in every fit and in every held-out score.
        """
        settings, refit = expand(self.param_grid), check_flag(self.refit, "refit")
        y, splits, scorer = prepare(
            self.estimator, X, y, self.cv, self.scoring, groups, self.positive
        )
        weights = prepare_weights(sample_weight, y, self.scoring)
        folds = [Fold(X, y, *split, scorer, weights, groups) for split in splits]
        by_candidate = self._run(settings, folds)
        table = _tabulate(settings, by_candidate)
        _report_failures(table, by_candidate)
        best = int(np.nanargmax(table["mean_test_score"]))
        learned = {
            "cv_results_": table,
            "best_index_": best,
            "best_params_": settings[best],
            "best_score_": float(table["mean_test_score"][best]),
            "n_splits_": len(splits),
        }
        if refit:
            model = fit_weighted(
                with_options(self.estimator, settings[best]), X, y, weights, groups
            )
            learned |= {"best_estimator_": model, "scorer_": scorer}
            learned |= attributes_of(model, "classes_", "n_features_in_", "feature_names_in_")
        self._keep(learned)
        return self

    def predict(self, X: Any) -> Labels:
        """The predictions of the best model."""
        return self._best().predict(X)

    @if_delegate_has_it
    def decision_function(self, X: Any) -> np.ndarray:
        """The scores of the best model."""
        return self._best().decision_function(X)

    @if_delegate_has_it
    def predict_proba(self, X: Any) -> np.ndarray:
        """The probabilities of the best model."""
        return self._best().predict_proba(X)

    def score(self, X: Any, y: Any, *, sample_weight: Any = None) -> float:
        """The best model's score on X and y, by the `scoring` of the search."""
        model = self._best()
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self.scorer_(model, X, as_labels(y, count_rows(X)), **weights)

    def _run(self, settings: list[dict[str, Any]], folds: list[Fold]) -> list[list[Trial]]:
        from tqdm import tqdm  # here, to keep the package quick to import

        check_choice(self.progress, "progress", ("auto", True, False))
        delay = SECONDS_BEFORE_BAR if self.progress == "auto" else 0
        turns = on_every_fold(_try_fold, self.estimator, settings, folds, self.n_jobs)
        total = len(settings) * len(folds)
        bar = tqdm(turns, total=total, unit="fit", delay=delay, disable=not self.progress)
        trials = {(i, j): trial for i, j, trial in bar}
        return [[trials[i, j] for j in range(len(folds))] for i in range(len(settings))]

    def _best(self) -> Any:
        check_fitted(self)
        if not hasattr(self, "best_estimator_"):
            raise ValueError(
                "This search ran with refit=False, so it has no model. Set refit=True."
            )
        return self.best_estimator_

    @property
    def _delegate(self) -> Any:
        return getattr(self, "best_estimator_", self.estimator)

    @property
    def _estimator_type(self) -> str | None:
        return estimator_type(self.estimator)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        tables = attributes_of(self, "param_grid", "best_params_", "cv_results_")
        vars(self).update(with_current_solvers(self.estimator, tables))

    def __sklearn_tags__(self) -> Any:
        return self.estimator.__sklearn_tags__()


def expand(param_grid: Any) -> list[dict[str, Any]]:
    """Every combination of a grid's values; for a list of grids, those of each in turn."""
    grids = param_grid if isinstance(param_grid, list | tuple) else [param_grid]
    if not grids or not all(
        isinstance(grid, Mapping) and all(isinstance(name, str) for name in grid) for grid in grids
    ):
        raise ValueError(
            f"param_grid={param_grid!r} was given, but a dictionary from options to lists of "
            'values is needed, such as {"C": [0.1, 1, 10]}.'
        )
    settings = []
    for grid in grids:
        values = {name: as_values(grid[name], f"param_grid[{name!r}]") for name in sorted(grid)}
        settings += [dict(zip(values, choice, strict=True)) for choice in product(*values.values())]
    return settings


def _try_fold(fold: Fold, candidate: Any) -> Trial:
    """A grid may well hold options that do not suit the data, so the search goes on past them."""
    try:
        return Trial(fold.held_out_score(candidate))
    except Exception as error:
        return Trial(np.nan, error)


def _tabulate(settings: list[dict[str, Any]], trials: list[list[Trial]]) -> dict[str, Any]:
    scores = np.array([[trial.score for trial in row] for row in trials])
    with np.errstate(invalid="ignore"):  # infinite scores have no spread
        mean, deviation = scores.mean(axis=1), scores.std(axis=1)
    names = sorted({name for setting in settings for name in setting})
    return {
        **{
            f"param_{name}": np.fromiter((setting.get(name) for setting in settings), dtype=object)
            for name in names
        },
        "mean_test_score": mean,
        "std_test_score": deviation,
        "rank_test_score": 1 + np.searchsorted(np.sort(-mean), -mean),  # NaN sorts last
        **{f"split{j}_test_score": column for j, column in enumerate(scores.T)},
        "error": [
            _complaint(row) if np.isnan(m) else "" for row, m in zip(trials, mean, strict=True)
        ],
        "params": settings,
    }


def _first_error(trials: list[Trial]) -> Exception | None:
    return next((trial.error for trial in trials if trial.error is not None), None)


def _complaint(trials: list[Trial]) -> str:
    error = _first_error(trials)
    return "The score is NaN." if error is None else f"{type(error).__name__}: {error}"


def _report_failures(table: dict[str, Any], trials: list[list[Trial]]) -> None:
    failures = [i for i, error in enumerate(table["error"]) if error]
    if not failures:
        return
    first = f"The first is {table['params'][failures[0]]}. {table['error'][failures[0]]}"
    if len(failures) == len(trials):
        cause = _first_error(trials[0])
        if isinstance(cause, RowError):  # an outer fold may yet have to renumber it
            opening = f"Every candidate of the search failed. The first is {table['params'][0]}. "
            raise cause.introduced(opening) from None
        raise ValueError(f"Every candidate of the search failed. {first}") from cause
    warnings.warn(
        f"{len(failures)} of {len(trials)} candidates failed and were left out; "
        f'cv_results_["error"] has all the reasons. {first}',
        stacklevel=3,
    )


def nested_cross_val_score(
    estimator: Any,
    param_grid: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    inner_cv: Any = 5,
    scoring: Any = "accuracy",
    positive: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    n_jobs: int | None = None,
) -> Vector:
    """For each outer fold, the score of a whole grid search that never saw that fold.

    The mean estimates how good "search, then refit" is, free of the optimism of ``best_score_``.
    `cv` makes the outer folds, and `inner_cv`, a number or a splitter, those of each search.
    Both respect `groups`. The other arguments are those of `GridSearchCV`.

    >>> from coursekit import SoftMarginSVM
    >>> X, y = [[x] for x in [*range(9), *range(20, 29)]], ["low"] * 9 + ["high"] * 9
    >>> nested_cross_val_score(SoftMarginSVM(), {"C": [1, 10]}, X, y, cv=3, inner_cv=2).tolist()
    [1.0, 1.0, 1.0]
    """
    y, splits, _ = prepare(estimator, X, y, cv, scoring, groups, positive)
    weights = prepare_weights(sample_weight, y, scoring)
    search = GridSearchCV(
        estimator, param_grid, cv=inner_cv, scoring=scoring, positive=positive, progress=False
    )
    calls = [(search, X, y, groups, weights, split) for split in splits]
    return np.array(list(in_parallel(_search_and_score, calls, n_jobs)))


def _search_and_score(
    search: GridSearchCV, X: Any, y: Labels, groups: Any, weights: Vector | None, split: Split
) -> float:
    train, test = split
    fitted = fit_on_rows(search, X, y, train, weights, groups)
    return score_on_rows(GridSearchCV.score, fitted, X, y, test, weights)
