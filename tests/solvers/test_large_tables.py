"""The shortcuts that only a large dense table takes must not change the optimum."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model, svm

import coursekit as ck
from coursekit.solvers.linear_svm.spaces import DenseSpace


def images(n=1200, d=200, K=2, scale=1.0):
    """Like pixels: mostly 0, correlated, and with some columns that are always empty."""
    rng = np.random.default_rng(0)
    y = rng.integers(K, size=n)
    strokes = rng.normal(size=(n, 15)) + 1.5 * np.eye(K, 15)[y]
    X = np.maximum(strokes @ rng.normal(size=(15, d)) + rng.normal(size=(n, d)) - 2, 0) / 10
    X[:, ::9] = 0
    return scale * X, y


@pytest.mark.parametrize("sharpness", [0.5, 1e6])
def test_a_run_of_directions_solves_newtons_equations(sharpness):
    X, _ = images()
    space, rng = DenseSpace(X, bias=True), np.random.default_rng(1)
    order = rng.permutation(len(X))
    for count in (1200, 900, 950, 400, 100, 3):  # anew, rows leave, rows join, anew, and few
        free, w, a = np.sort(order[:count]), rng.normal(size=space.size), rng.normal(size=len(X))
        sigma = sharpness * (1 + free % 3)
        Z = np.column_stack([space.X, np.ones(len(X))])
        H = np.diag([*np.ones(space.size), 0]) + Z[free].T @ (sigma[:, None] * Z[free])
        wanted = np.linalg.solve(H, a @ Z - np.append(w, 0))
        error = np.append(*space.direction(w, a, free, sigma)) - wanted
        assert error @ H @ error < 1e-8 * (wanted @ H @ wanted)


@pytest.mark.parametrize("scale", [1, 255])
def test_the_hinge_has_libsvms_optimum(scale):
    X, y = images(scale=scale)
    C = 1 / scale**2
    ours, theirs = ck.SoftMarginSVM(C=C), svm.SVC(kernel="linear", C=C, tol=1e-7)
    assert ours.fit(X, y).certificate_.converged and not ours.coef_[::9].any()
    assert ours.decision_function(X) == pytest.approx(
        theirs.fit(X, y).decision_function(X), abs=5e-3
    )


@pytest.mark.parametrize(
    ("options", "container"),
    [
        ({"K": 4}, np.array),
        ({"K": 4, "scale": 30}, sparse.csr_array),
        ({"n": 21_000, "d": 10, "K": 12}, np.array),
    ],
)
def test_softmax_has_the_optimum_that_newton_cg_finds(options, container):
    X, y = images(**options)
    ours = ck.SoftmaxRegression(tol=1e-10).fit(container(X), y)
    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10, max_iter=500).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)
