import numpy as np
import pytest
from sklearn.svm import SVC

from coursekit import datasets

NAMES = [name for name in datasets.__all__ if name.startswith("make_")]
GENERATORS = pytest.mark.parametrize("make", [getattr(datasets, name) for name in NAMES])


@GENERATORS
def test_two_equal_classes_in_the_plane(make):
    data = make(40)
    assert data.X.shape == (40, 2)
    assert sorted(data.y) == [-1] * 20 + [1] * 20


@GENERATORS
def test_the_seed_decides_the_samples(make):
    assert make().X.tolist() == make().X.tolist() != make(random_state=1).X.tolist()


@GENERATORS
@pytest.mark.parametrize(
    ("option", "value"), [("n_samples", 1), ("n_samples", 9.5), ("random_state", -1)]
)
def test_a_bad_option_is_named(make, option, value):
    with pytest.raises(ValueError, match=f"{option}={value}"):
        make(**{option: value})


def test_blobs_have_the_given_centres_and_spread():
    centers = [(0, 0), (9, 0), (0, -5)]
    data = datasets.make_blobs(6000, centers=centers, noise=0.5)
    for k, center in enumerate(centers):
        np.testing.assert_allclose(data.X[data.y == k].mean(axis=0), center, atol=0.05)
        np.testing.assert_allclose(np.cov(data.X[data.y == k].T), 0.25 * np.eye(2), atol=0.03)


@pytest.mark.parametrize("margin", [0.05, 0.3, 2])
@pytest.mark.parametrize("seed", range(3))
def test_the_strip_is_the_widest_that_libsvm_can_find(margin, seed):
    data = datasets.make_separable(margin=margin, random_state=seed)
    svm = SVC(kernel="linear", C=1e6, tol=1e-6).fit(data.X, data.y)
    assert 1 / np.linalg.norm(svm.coef_) == pytest.approx(margin, rel=1e-3)


def test_xor_is_positive_where_the_signs_differ():
    data = datasets.make_xor(noise=0.1)
    assert data.y.tolist() == (-np.sign(data.X.prod(axis=1))).tolist()


def test_rings_have_radius_one_and_two():
    data = datasets.make_rings(noise=0)
    np.testing.assert_allclose(np.hypot(*data.X.T), np.where(data.y > 0, 2, 1))


def test_moons_are_interlocking_half_circles():
    data = datasets.make_moons(noise=0)
    from_centre = data.X - np.outer(data.y, [0.5, 0.25])
    np.testing.assert_allclose(np.hypot(*from_centre.T), 1)
    assert np.all(data.y * from_centre[:, 1] <= 0)
    assert SVC(kernel="linear", C=100).fit(data.X, data.y).score(data.X, data.y) < 0.95
