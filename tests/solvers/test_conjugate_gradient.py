import numpy as np
import pytest

from coursekit.solvers.conjugate_gradient import conjugate_gradient


@pytest.fixture
def system():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(40, 12))
    return Z.T @ Z, rng.normal(size=12)


def test_agrees_with_a_direct_solve_and_leaves_b_alone(system):
    A, b = system
    b.flags.writeable = False
    x = conjugate_gradient(A.dot, b, tol=1e-12)
    np.testing.assert_allclose(x, np.linalg.solve(A, b), rtol=1e-9)


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
def test_the_tolerance_is_relative(system, scale):
    A, b = system
    x = conjugate_gradient(A.dot, scale * b, tol=1e-2)
    assert 1e-6 < np.linalg.norm(b - A @ x / scale) / np.linalg.norm(b) <= 1e-2


def test_three_distinct_eigenvalues_need_three_products():
    diagonal = np.repeat([1.0, 5.0, 30.0], 10)
    x = conjugate_gradient(lambda v: diagonal * v, np.ones(30), tol=0, max_iter=3)
    np.testing.assert_allclose(x, 1 / diagonal)


def test_the_diagonal_as_preconditioner_undoes_bad_scaling(system):
    A, b = system
    units = np.logspace(-6, 6, 12)
    scaled = A * np.outer(units, units)
    x = conjugate_gradient(
        scaled.dot, b * units, precondition=lambda r: r / scaled.diagonal(), tol=1e-12, max_iter=15
    )
    np.testing.assert_allclose(x * units, np.linalg.solve(A, b), rtol=1e-8)


def test_each_further_iteration_lowers_the_quadratic(system):
    A, b = system
    iterates = [conjugate_gradient(A.dot, b, tol=0, max_iter=cap) for cap in range(8)]
    assert np.all(np.diff([x @ A @ x / 2 - b @ x for x in iterates]) < 0)


def test_b_may_be_a_matrix(system):
    A, _ = system
    B = np.eye(12)[:, :3]
    x = conjugate_gradient(A.dot, B, tol=1e-12)
    np.testing.assert_allclose(x, np.linalg.solve(A, B), atol=1e-11)


def test_nothing_to_solve_and_no_curvature_both_give_zero(system):
    A, b = system
    assert not conjugate_gradient(A.dot, np.zeros(12)).any()
    assert not conjugate_gradient(np.zeros_like, b).any()
