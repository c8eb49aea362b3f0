"""The few routines of ``scipy.linalg`` that the solvers call, for a browser that lacks SciPy.

With them a page runs the same solvers as Jupyter. They are slower, which small tables can afford.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from coursekit.core.arrays import Matrix, Vector


def cho_solve(factor: tuple[Matrix, bool], b: np.ndarray, **_: Any) -> np.ndarray:
    """Solve RᵀR x = b, where the `factor` is (R, False) or (Rᵀ, True)."""
    R = factor[0].T if factor[1] else factor[0]
    return np.linalg.solve(R, np.linalg.solve(R.T, b))


def qr(A: Matrix, **_: Any) -> tuple[Matrix, Matrix]:
    return np.linalg.qr(A)


def get_blas_funcs(name: str, arrays: Any) -> Callable[..., None]:
    def axpy(x: Vector, y: Vector, n: int, a: float) -> None:
        y += a * x

    return {"axpy": axpy}[name]


def _dposv(A: Matrix, b: np.ndarray, **_: Any) -> tuple[Matrix, np.ndarray, int]:
    """A's Cholesky factor, the solution of A x = b, and 1 if A is not positive definite."""
    try:
        L = np.linalg.cholesky(A)
        return L, cho_solve((L, True), b), 0
    except np.linalg.LinAlgError:
        return A, b, 1


lapack = SimpleNamespace(dposv=_dposv)
