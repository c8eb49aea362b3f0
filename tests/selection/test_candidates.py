"""A fold fits a pipeline's feature maps once for all models, and the scores stay the same."""

from typing import ClassVar

import numpy as np
import pytest

import coursekit as ck
from coursekit.features import Polynomial, Standardize

rng = np.random.default_rng(0)
X = rng.normal(size=(90, 3)) * [1, 10, 100]
y = X[:, 0] * X[:, 1] + 4 * rng.normal(size=90) > 0
WEIGHTS = rng.integers(3, size=90)


class Counted(Standardize):
    fits: ClassVar[list] = []

    def fit(self, X, y=None, **keywords):
        self.fits.append(len(X))
        return super().fit(X, y, **keywords)


class Scribbles(ck.LogisticRegression):
    def fit(self, X, y, *, sample_weight=None):
        super().fit(X, y, sample_weight=sample_weight)
        X[:] = 0
        return self


def first_column_and_first_step(model, X, y, sample_weight=None):
    return X[:, 0].mean() + model[0].degree + model.score(X, y)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("scoring", ["neg_log_loss", "roc_auc", None, first_column_and_first_step])
def test_each_candidate_scores_as_it_does_alone(scoring, weights):
    def pipeline(degree=2, C=1):
        return ck.make_pipeline(Polynomial(degree=degree), Standardize(), model=Scribbles(C=C))

    options = {"scoring": scoring, "sample_weight": weights}
    grid = {"model__C": [0.01, 1, 100], "polynomial__degree": [1, 2]}
    search = ck.GridSearchCV(pipeline(), grid, scoring=scoring).fit(X, y, sample_weight=weights)
    alone = [
        ck.cross_val_score(pipeline(degree, C), X, y, **options)
        for C in grid["model__C"]
        for degree in grid["polynomial__degree"]
    ]
    assert search.cv_results_["mean_test_score"] == pytest.approx(np.mean(alone, axis=1))
    _, held_out = ck.validation_curve(
        pipeline(), X, y, param_name="model__C", param_range=grid["model__C"], **options
    )
    assert held_out == pytest.approx(np.array(alone[1::2]))


def test_the_maps_are_fitted_once_a_fold_and_once_more_on_all_rows():
    Counted.fits.clear()
    pipeline = ck.make_pipeline(Counted(), model=ck.LogisticRegression())
    ck.GridSearchCV(pipeline, {"model__C": [0.1, 1, 10]}, cv=3).fit(X, y)
    assert len(Counted.fits) == 4
    assert Counted.fits[-1] == 90 > max(Counted.fits[:-1])
