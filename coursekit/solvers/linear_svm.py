"""The soft-margin SVM on a table of features: choose a method, run it, and check its answer."""

import numpy as np

from coursekit.arrays import Samples, Signs, Vector
from coursekit.certificate import Certificate
from coursekit.solvers.spaces import space_of
from coursekit.solvers.svm_duality import SVMSolution, stretched
from coursekit.solvers.svm_newton import soft_margin_newton


@np.errstate(all="ignore")  # an overflow shows in the certificate
def fit_soft_margin(
    X: Samples, y: Signs, C: Vector, *, squared: bool, bias: bool, tol: float, max_iter: int
) -> tuple[SVMSolution, Certificate]:
    """Minimise ½‖w‖² + Σ Cᵢ lossᵢ. The certificate is that of the returned (w, b), on this X."""
    space = space_of(X, bias=bias)
    if not np.isfinite(space.radius2):
        raise ValueError(
            f"X has values as large as {abs(X).max():.3g}, whose squares are beyond floating "
            "point. Put Standardize in front."
        )
    found = soft_margin_newton(space, y, C, squared=squared, tol=tol, max_iter=max_iter)
    w, b = space.hyperplane(found.w, found.b)
    norm2_a = space.norm2(space.combine(found.a))
    k, certificate = stretched(y, X @ w + b, C, found.a, w @ w, norm2_a, squared=squared, tol=tol)
    return found._replace(w=k * w, b=k * b), certificate
