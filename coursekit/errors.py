"""The errors and warnings that belong to the subject."""

from coursekit.arrays import Vector


class ConvergenceWarning(UserWarning):
    """A fit ended without proof that it is optimal. The model can be used all the same.

    Its ``certificate_`` says how far it got.

    >>> from coursekit import Perceptron
    >>> from coursekit.explore import show_warnings
    >>> with show_warnings():  # doctest: +ELLIPSIS
    ...     model = Perceptron(max_epochs=5).fit([[0], [1], [2]], ["a", "b", "a"])
    ConvergenceWarning: ...
    >>> model.certificate_.converged
    False
    """


class NotSeparableError(ValueError):
    """No hyperplane separates the two classes, or none that floating point can resolve.

    The evidence is in two attributes; both are None if the question could not be decided.

    ``weights``
        One λᵢ ≥ 0 a sample, with Σ λᵢ yᵢ xᵢ = 0. With a bias, each class's weights sum to 1.
    ``point``
        With a bias, the point that those weights place in the convex hulls of both classes.

    >>> from coursekit import HardMarginSVM
    >>> try:
    ...     HardMarginSVM().fit([[0], [1], [2]], ["a", "b", "a"])
    ... except NotSeparableError as error:
    ...     print(error.point.round(6), error.weights.round(6))
    [1.] [0.5 1.  0.5]
    """

    def __init__(
        self, message: str, *, point: Vector | None = None, weights: Vector | None = None
    ) -> None:
        super().__init__(message)
        self.point = point
        self.weights = weights
