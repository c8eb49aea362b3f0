"""Solve A x = b when A is too large to write down, but a product A v is cheap."""

from collections.abc import Callable

import numpy as np


def conjugate_gradient(
    multiply: Callable[[np.ndarray], np.ndarray],
    b: np.ndarray,
    *,
    precondition: Callable[[np.ndarray], np.ndarray] | None = None,
    tol: float = 1e-3,
    max_iter: int = 500,
) -> np.ndarray:
    """An approximate solution of A x = b, for a symmetric positive semi-definite A.

    ``multiply(v)`` is A v, and ``precondition(r)`` is M⁻¹ r for some M that resembles A and is
    easy to invert, such as its diagonal. b may have any shape, and x has the same. Stops when the
    residual r = b − A x, measured as √⟨r, M⁻¹ r⟩, has shrunk by the factor `tol`.

    Every iteration lowers ½⟨x, A x⟩ − ⟨b, x⟩. So if b is a negative gradient, x points downhill
    even when `max_iter` cuts the work short.
    """
    x = np.zeros_like(b, dtype=float)
    residual = b
    direction = precondition(residual) if precondition else residual
    size = np.vdot(residual, direction)
    small_enough = tol**2 * size
    for _ in range(max_iter):
        if size <= small_enough:
            break
        product = multiply(direction)
        curvature = np.vdot(direction, product)
        if curvature <= 0:  # A is flat this way, to within rounding: there is no minimum to go to
            break
        step = size / curvature
        x += step * direction
        residual = residual - step * product
        downhill = precondition(residual) if precondition else residual
        size, previous_size = np.vdot(residual, downhill), size
        # This mixture is the one that leaves the progress along all earlier directions intact.
        direction = downhill + (size / previous_size) * direction
    return x
