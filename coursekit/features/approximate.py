"""Short feature maps z whose inner products come close to the RBF kernel (lesson 16).

With ⟨z(x), z(x′)⟩ ≈ exp(−γ‖x − x′‖²), a linear model behind z stands in for a kernel machine,
and needs no Gram matrix of the n samples.
"""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from coursekit import kernels
from coursekit.core.arrays import Matrix, Samples
from coursekit.core.base import Transformer
from coursekit.core.lazy import is_sparse
from coursekit.core.rows import row_blocks
from coursekit.core.validation import (
    as_generator,
    as_new_samples,
    as_samples,
    check_dense_size,
    check_integer,
    dense_if_full,
    remember_columns,
)

ZERO_EIGENVALUE = 1e-10  # the kernel's values may be off by 1e-11, so a smaller one may be noise
FEWER = "Lower n_components."


class Nystroem(Transformer):
    """Nyström's map: z(x) = K^(−1/2) k(x), from m = ``n_components`` landmarks.

    The landmarks are different training samples, drawn at random. k(x) holds the RBF kernel of x
    with each of them, which is their `DistanceMap`, and K is their Gram matrix. ⟨z(x), z(x′)⟩ is
    the kernel itself if x or x′ is a landmark. If X has fewer than m different samples, all of
    them are landmarks, and there are only that many features.

    ``gamma`` is γ, or "scale" for 1 / (d · X.var()), as in `KernelSVM`. With the same
    ``random_state``, a larger m keeps the landmarks of a smaller one. ``landmarks_`` holds those
    in use, ``inverse_root_`` is K^(−1/2), and ``gamma_`` is the γ that was used.

    >>> Z = Nystroem(gamma=1).fit_transform([[0], [1]])
    >>> (Z @ Z.T).round(3).tolist()
    [[1.0, 0.368], [0.368, 1.0]]
    """

    def __init__(
        self, *, n_components: int = 100, gamma: float | str = "scale", random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.gamma = gamma
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw ``landmarks_``, of shape (m, d), and find the inverse root of their Gram matrix."""
        m, samples = check_integer(self.n_components, "n_components"), as_samples(X)
        gamma = _gamma_for(samples, self.gamma)
        rows = _different_rows(samples, m, as_generator(self.random_state))
        check_dense_size((len(rows), len(rows)), "The Gram matrix of the landmarks", FEWER)
        landmarks = samples[rows]
        self.inverse_root_ = _inverse_root(kernels.rbf(landmarks, gamma=gamma))
        self.landmarks_, self.gamma_ = landmarks, gamma
        remember_columns(self, X)
        return self

    def transform(self, X: Any) -> Matrix:
        """z(x) for each row. Shape (n, m)."""
        samples = dense_if_full(as_new_samples(self, X))
        Z = _empty_features(samples, len(self.inverse_root_))
        for block, features in _blocks(samples, Z):
            closeness = kernels.rbf(block, self.landmarks_, gamma=self.gamma_)
            np.matmul(closeness, self.inverse_root_, out=features)
        return Z

    def _names_out(self, names: list[str]) -> list[str]:
        return [f"landmark {j}" for j in range(len(self.inverse_root_))]


def _different_rows(X: Samples, m: int, rng: np.random.Generator) -> list[int]:
    """The numbers of m rows, drawn at random, no two of them equal. Fewer, if X has no more."""
    chosen: dict[bytes, int] = {}
    for i in rng.permutation(X.shape[0]):
        chosen.setdefault(_as_bytes(X, i), i)
        if len(chosen) == m:
            break
    return list(chosen.values())


def _as_bytes(X: Samples, i: int) -> bytes:
    """Row i, in a form that is the same for equal rows."""
    if not is_sparse(X):
        return (X[i] + 0.0).tobytes()  # adding 0.0 turns −0.0 into 0.0
    stored = slice(X.indptr[i], X.indptr[i + 1])
    columns, values = X.indices[stored], X.data[stored]
    return columns[values != 0].tobytes() + values[values != 0].tobytes()


def _inverse_root(K: Matrix) -> Matrix:
    """K^(−1/2) = U Λ^(−1/2) Uᵀ, from the eigenvalues Λ and the eigenvectors U of K.

    Landmarks that nearly coincide give an eigenvalue near 0. Its direction is left out, since
    dividing by its root would magnify nothing but rounding errors.
    """
    eigenvalues, U = np.linalg.eigh(K)
    kept = eigenvalues > ZERO_EIGENVALUE
    return (U[:, kept] / np.sqrt(eigenvalues[kept])) @ U[:, kept].T


class RandomFourier(Transformer):
    """Random Fourier features: z(x) = √(2/D) (cos θ₁, sin θ₁, cos θ₂, …), with θⱼ = ⟨ωⱼ, x⟩ + c.

    There are D = ``n_components`` features. Each entry of a frequency ωⱼ is drawn from the normal
    distribution with mean 0 and variance 2γ. So ⟨z(x), z(x′)⟩ is a mean of cos⟨ωⱼ, x − x′⟩, which
    is the RBF kernel on average, and its error has a standard deviation of at most 1/√D.
    The random phase c cancels in each pair. It keeps the average right if D is odd, when the last
    cosine has no sine.

    ``gamma`` is γ, or "scale" for 1 / (d · X.var()), as in `KernelSVM`. With the same
    ``random_state``, a larger D keeps the frequencies of a smaller one. ``frequencies_`` has a row
    for each ωⱼ, ``phase_`` is c, and ``gamma_`` is the γ that was used. x is measured from
    ``origin_``, the first training sample, so that data far from 0 keep their digits.

    >>> Z = RandomFourier(n_components=100_000, gamma=1).fit_transform([[0], [1]])
    >>> (Z @ Z.T).round(2).tolist()
    [[1.0, 0.37], [0.37, 1.0]]
    """

    def __init__(
        self, *, n_components: int = 100, gamma: float | str = "scale", random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.gamma = gamma
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw ``frequencies_``, one for each pair of features."""
        D, samples = check_integer(self.n_components, "n_components"), as_samples(X)
        gamma, rng = _gamma_for(samples, self.gamma), as_generator(self.random_state)
        shape = ((D + 1) // 2, samples.shape[1])
        check_dense_size(shape, "The frequencies", f"{FEWER} Or use fewer columns, or Nystroem.")
        self.phase_ = rng.uniform(0, 2 * np.pi)
        # Stored column by column, or each product with a sparse block would copy them.
        self.frequencies_ = np.asfortranarray(rng.normal(0, np.sqrt(2 * gamma), shape))
        self.origin_ = samples[:1].toarray()[0] if is_sparse(samples) else samples[0].copy()
        self.n_output_features_, self.gamma_ = D, gamma
        remember_columns(self, X)
        return self

    def transform(self, X: Any) -> Matrix:
        """z(x) for each row. Shape (n, D)."""
        samples, D = as_new_samples(self, X), self.n_output_features_
        Z, scale = _empty_features(samples, D), np.sqrt(2 / D)
        for block, features in _blocks(samples, Z):
            # With t = tan(θ/2), 1 + cos θ = 2 / (1 + t²) and sin θ = t (1 + cos θ). One tangent
            # takes less time than a cosine and a sine.
            t = np.tan(self._angles(block) / 2)
            raised = 2 * scale / (1 + t * t)
            np.subtract(raised, scale, out=features[:, 0::2])
            np.multiply(t[:, : D // 2], raised[:, : D // 2], out=features[:, 1::2])
        return Z

    @np.errstate(over="ignore", invalid="ignore")
    def _angles(self, X: Samples) -> Matrix:
        """θⱼ = ⟨ωⱼ, x − origin⟩ + c, for each row x and each frequency."""
        if is_sparse(X):  # subtracting first would make X dense
            angles = X @ self.frequencies_.T - self.frequencies_ @ self.origin_
        else:
            angles = (X - self.origin_) @ self.frequencies_.T
        if not np.isfinite(angles).all():
            raise ValueError(
                "The angles of the Fourier features are too large for floating point. "
                "Apply Standardize to X first, or lower gamma."
            )
        angles += self.phase_
        return angles

    def _names_out(self, names: list[str]) -> list[str]:
        return [f"{'sin' if j % 2 else 'cos'} {j // 2}" for j in range(self.n_output_features_)]


def _gamma_for(X: Samples, gamma: float | str) -> float:
    kernels.check_gamma(gamma)
    return kernels.scale_gamma(X) if gamma == "scale" else float(gamma)


def _empty_features(X: Samples, width: int) -> Matrix:
    shape = (X.shape[0], width)
    check_dense_size(shape, "The features", f"{FEWER} Or take fewer rows at a time.")
    return np.empty(shape)


def _blocks(X: Samples, Z: Matrix) -> Iterator[tuple[Samples, Matrix]]:
    """A few rows of X at a time, with the rows of Z to fill, so that only Z itself is large."""
    width = Z.shape[1] if is_sparse(X) else max(Z.shape[1], X.shape[1])
    return ((X[rows], Z[rows]) for rows in row_blocks(len(Z), width, kernels.ENTRIES_AT_ONCE))
