"""The errors and warnings that belong to the subject."""

from coursekit.arrays import Vector


class ConvergenceWarning(UserWarning):
    """A fit ended without proof that it is optimal. The model can be used all the same."""


class NotSeparableError(ValueError):
    """No hyperplane separates the two classes, or none that floating point can resolve.

    The evidence is in two attributes; both are None if the margin is merely below precision.

    ``weights``
        One λᵢ ≥ 0 a sample, with Σ λᵢ yᵢ xᵢ = 0. With a bias, each class's weights sum to 1.
    ``point``
        With a bias, the point that those weights place in the convex hulls of both classes.
    """

    def __init__(
        self, message: str, *, point: Vector | None = None, weights: Vector | None = None
    ) -> None:
        super().__init__(message)
        self.point = point
        self.weights = weights
