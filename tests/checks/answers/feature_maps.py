"""Answers to sheet 07. A wrong one comes with a phrase from the remark that it must get."""

import math
from itertools import combinations, combinations_with_replacement, product

import numpy as np
from scipy import signal
from scipy.spatial.distance import cdist
from sklearn.preprocessing import PolynomialFeatures

from coursekit.features import DistanceMap, Polar, Polynomial


def polar_by_loop(X, c):
    rows = []
    for a, b in X - c:
        theta = math.atan2(b, a)
        rows.append([math.sqrt(a * a + b * b), theta + 2 * math.pi if theta < 0 else theta])
    return rows


def polar_with(angle):
    return lambda X, c: np.c_[np.linalg.norm(X - c, axis=1), angle(*(X - c).T)]


def polar_in_place(X, c):
    X -= c
    return polar_by_loop(X, 0)


def monomials_from(choose, degrees=lambda p: range(1, p + 1)):
    def features(X, p):
        choices = [choice for k in degrees(p) for choice in choose(range(X.shape[1]), k)]
        return np.column_stack([np.prod(X[:, choice], axis=1) for choice in choices])

    return features


def monomials_by_exponents(X, p):
    exponents = [k for k in product(range(p + 1), repeat=X.shape[1]) if 0 < sum(k) <= p]
    return [[np.prod(x**k) for k in np.array(exponents)] for x in X]


def responses(images, F):
    return np.array([signal.correlate2d(image, F, "valid") for image in images])


def filter_by_loop(images, F, extra=1):
    (_, h, w), (a, b) = images.shape, F.shape
    places = list(product(range(h - a + extra), range(w - b + extra)))
    return [
        np.mean([max(0, np.sum(image[i : i + a, j : j + b] * F)) for i, j in places])
        for image in images
    ]


RIGHT = {
    "polar_features": [polar_by_loop, polar_with(lambda a, b: np.angle(a + 1j * b) % math.tau)],
    "count_mixed_monomials": [
        lambda d, p: sum(math.comb(d + k - 1, k) - d for k in range(1, p + 1)),
        lambda d, p: math.factorial(d + p) / (math.factorial(d) * math.factorial(p)) - d * p - 1,
    ],
    "distance_features": [
        lambda X, P, s: np.exp(-((cdist(X, P) / s) ** 2)),
        lambda X, P, s: [[math.exp(-(x - p) @ (x - p) / s / s) for p in P] for x in X],
    ],
    "xor_feature": [
        lambda X, c: (X[:, 0] - c[0]) * (X[:, 1] - c[1]),
        lambda X, c: np.sin(2 * np.arctan2(X[:, 1] - c[1], X[:, 0] - c[0]))[:, None] + 5,
        lambda X, c: [abs(a + b) - abs(a - b) for a, b in X - c],
    ],
    "polynomial_features": [
        monomials_from(combinations_with_replacement),
        monomials_by_exponents,
    ],
    "filter_feature": [
        filter_by_loop,
        lambda images, F: responses(images, F).clip(0).mean(axis=(1, 2)),
    ],
}

WRONG = {
    "polar_features": [
        (polar_with(lambda a, b: np.arctan(b / a)), "quadrant"),
        (polar_with(lambda a, b: np.arctan(b / a) % math.tau), "quadrant"),
        (polar_with(lambda a, b: np.arctan2(b, a)), "negative"),
        (polar_with(lambda a, b: np.arctan2(b, a) + np.pi), "Adding π"),
        (polar_with(lambda a, b: np.arctan2(a, b) % math.tau), "swapped"),
        (lambda X, c: polar_by_loop(X, 0), "origin"),
        (lambda X, c: np.array(polar_by_loop(X, c)).T, "transpose"),
        (
            lambda X, c: np.c_[np.hypot(*(X - c).T), np.angle(X @ [1, 1j]) % math.tau],
            "but the angle",
        ),
        (polar_in_place, "changes its input"),
        (lambda X, c: Polar(center=c).fit_transform(X), "ready-made"),
    ],
    "count_mixed_monomials": [
        (lambda d, p: math.comb(d + p, d) - 1, "all the monomials"),
        (lambda d, p: math.comb(d + p, d) - p * d, "constant"),
        (lambda d, p: math.comb(d + p, d) - d - 1, "pure power"),
        (lambda d, p: math.comb(d + p - 1, d - 1) - d, "lower degrees"),
        (lambda d, p: d**p - d, None),
    ],
    "distance_features": [
        (lambda X, P, s: np.exp(-cdist(X, P) / s**2), "not squared"),
        (lambda X, P, s: np.exp(-(cdist(X, P) ** 2) / s), "width must"),
        (lambda X, P, s: np.exp(-(cdist(X, P) ** 2) / (2 * s**2)), "no 2"),
        (lambda X, P, s: np.exp((-cdist(X, P) / s) ** 2), "sign"),
        (lambda X, P, s: np.exp(-((cdist(P, X) / s) ** 2)), "transpose"),
        (
            lambda X, P, s: np.exp(
                -((X * X).sum(1)[:, None] + (P * P).sum(1) - 2 * X @ P.T) / s**2
            ),
            "Subtract first",
        ),
        (lambda X, P, s: DistanceMap(prototypes=P, width=s).fit_transform(X), "ready-made"),
    ],
    "xor_feature": [
        (lambda X, c: X.prod(axis=1), "origin"),
        (lambda X, c: (X - c).sum(axis=1), "linear"),
        (lambda X, c: np.hypot(*(X - c).T), "distance"),
        (lambda X, c: np.arctan2(X[:, 1] - c[1], X[:, 0] - c[0]), "in turn"),
        (lambda X, c: np.c_[X, X.prod(axis=1)], "several"),
        (lambda X, c: abs((X - c).sum(axis=1)), None),
    ],
    "polynomial_features": [
        (lambda X, p: PolynomialFeatures(p).fit_transform(X), "constant"),
        (monomials_from(lambda columns, k: product(columns, repeat=k)), "more than once"),
        (monomials_from(combinations), "squares are missing"),
        (monomials_from(combinations_with_replacement, lambda p: [p]), "lower degrees"),
        (lambda X, p: np.hstack([X**k for k in range(1, p + 1)]), "different columns"),
        (lambda X, p: np.transpose(monomials_by_exponents(X, p)), "swapped"),
        (lambda X, p: Polynomial(degree=p).fit_transform(X), "ready-made"),
    ],
    "filter_feature": [
        (lambda images, F: responses(images, F).mean(axis=(1, 2)), "not set to 0"),
        (lambda images, F: abs(responses(images, F)).mean(axis=(1, 2)), "not positive"),
        (lambda images, F: responses(images, F).mean(axis=(1, 2)).clip(0), "first"),
        (lambda images, F: responses(images, F).clip(0).sum(axis=(1, 2)), "sum"),
        (
            lambda images, F: [signal.convolve2d(x, F, "valid").clip(0).mean() for x in images],
            "upside",
        ),
        (lambda images, F: filter_by_loop(images, F, extra=0), "last row"),
    ],
}
