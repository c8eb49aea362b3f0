"""The two textbook ways down a smooth, convex function. Lessons 03 and 04 display and run them."""

from collections.abc import Callable, Iterator

import numpy as np

from coursekit.arrays import Vector


def gradient_descent_steps(gradient: Callable, w: Vector, learning_rate: float) -> Iterator[Vector]:
    """Yield w, and then w after each step against the gradient. The caller decides when to stop.

    >>> steps = gradient_descent_steps(lambda w: 2 * w, 8.0, learning_rate=0.25)  # down w²
    >>> next(steps), next(steps), next(steps)
    (8.0, 4.0, 2.0)
    """
    while True:
        yield w
        w = w - learning_rate * gradient(w)


def newton_steps(
    objective: Callable, gradient: Callable, hessian: Callable, w: Vector
) -> Iterator[Vector]:
    """Yield w, and then w after each Newton step. The caller decides when to stop.

    >>> steps = newton_steps(lambda w: w @ w, lambda w: 2 * w, lambda w: 2 * np.eye(2), np.ones(2))
    >>> next(steps).tolist(), next(steps).tolist()
    ([1.0, 1.0], [0.0, 0.0])
    """
    while True:
        yield w
        step = np.linalg.solve(hessian(w), -gradient(w))
        while objective(w + step) > objective(w):  # far from w the quadratic can mislead
            step = step / 2
        w = w + step
