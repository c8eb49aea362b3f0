"""Checks for sheet 15. Each exercise has its model answer and its inputs; the mistakes follow."""

import math

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, floats
from coursekit.checks.instead import Instead
from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.models.hard_margin import HardMarginSVM

# 1. Bias and variance


def bias_and_variance(predictions: Matrix, truth: Vector) -> tuple[float, float]:
    mean_fit = predictions.mean(axis=0)
    biases = mean_fit - truth
    squared_bias = np.mean(biases**2)
    deviations = predictions - mean_fit
    variance = np.mean(deviations**2)
    return float(squared_bias), float(variance)


def _refits(rng: np.random.Generator, size: int) -> Inputs:
    shape = (size + 1, 1 + size % 4)
    if size % 3 == 0:
        return {"predictions": rng.integers(-9, 10, shape), "truth": rng.integers(-9, 10, shape[1])}
    scale = rng.choice([0.1, 1, 30])
    return {
        "predictions": (scale * rng.normal(size=shape)).round(2),
        "truth": (scale * rng.normal(size=shape[1])).round(2),
    }


# 2. The error of a classifier


def bayes_and_excess(labels: Matrix, p: Vector) -> tuple[float, float]:
    best_labels = np.where(p > 0.5, 1, -1)
    e = np.minimum(p, 1 - p)
    q = np.mean(labels != best_labels, axis=0)
    excesses = (1 - 2 * e) * q
    bayes_error, excess = e.mean(), excesses.mean()
    return bayes_error, excess


def _labels_of_refits(rng: np.random.Generator, size: int) -> Inputs:
    points = 1 + size % 4
    p = rng.integers(1, 34, points) * 3 / 100  # never ½, where either label could be called best
    return {"labels": rng.choice([-1, 1], (size, points)), "p": p}


# 3. The bound from the dual variables


def support_vector_bound(alpha: Vector, C: float) -> tuple[float, bool]:
    is_support = alpha > 0
    bound = is_support.mean()
    is_free = (alpha > 0) & (alpha < C)
    is_met = bool(is_free.any())
    return bound, is_met


def _dual_variables(rng: np.random.Generator, size: int) -> Inputs:
    C = float(rng.choice([0.02, 0.5, 1, 40]))
    shares = [0, 0, 1] if size % 2 else [0, 0, 0.25, 0.7, 1]
    # Each value occurs twice, so that labels exist for which Σ αᵢyᵢ = 0.
    half = np.append(rng.choice(shares[2:]), rng.choice(shares, size // 2))
    return {"alpha": C * rng.permutation([*half, *half, *[0] * (size % 3)]), "C": C}


# 4. Leave-one-out on a line


def leave_one_out_on_line(x: Vector, y: Signs) -> float:
    left_label = y[np.argmin(x)]
    left, right = np.sort(x[y == left_label]), np.sort(x[y != left_label])
    # Only the two samples that face each other can move the boundary by leaving.
    facing = np.array([left[-1], right[0]])
    boundaries = np.array([left[-2] + right[0], left[-1] + right[1]]) / 2
    geometric_margins = np.array([-1, 1]) * (facing - boundaries)
    is_mistake = geometric_margins <= 0
    error = is_mistake.sum() / len(x)
    return error


def _positives_always_right(x: Vector, y: Signs) -> float:
    mistakes = 0
    for i in range(len(x)):
        others, labels = np.delete(x, i), np.delete(y, i)
        boundary = (others[labels < 0].max() + others[labels > 0].min()) / 2
        mistakes += y[i] * (x[i] - boundary) <= 0
    return mistakes / len(x)


def _separable_line(rng: np.random.Generator, size: int) -> Inputs:
    n = size + 3
    x = np.cumsum(rng.choice([1, 2, 3, 7], n)) - rng.integers(4 * n)
    y = np.where(np.arange(n) < rng.integers(2, n - 1), -1, 1) * rng.choice([-1, 1])
    order = rng.permutation(n)
    # Eighths are exact in binary, so no rounding decides what is on the boundary.
    return {"x": x[order] if size % 2 else x[order] / 8, "y": y[order]}


# 5. The margin bound


def margin_bound(X: Matrix, y: Signs, w: Vector, R: float, rho: float, delta: float) -> float:
    n = len(y)
    functional_margins = y * (X @ w)
    geometric_margins = functional_margins / np.linalg.norm(w)
    margin_error = np.mean(geometric_margins < rho)
    capacity = 2 * R / (rho * math.sqrt(n))
    confidence = math.sqrt(math.log(1 / delta) / (2 * n))
    bound = margin_error + capacity + confidence
    return bound


def _bounded_samples(rng: np.random.Generator, size: int) -> Inputs:
    n, d = size + 1, 1 + size % 3
    X, w = rng.integers(-4, 5, (n, d)), rng.choice([-3, -2, -1, 1, 2, 4], d)
    return {
        "X": X * 0.75 if size % 2 else X,
        "y": rng.choice([-1, 1], n),
        "w": w / 10 if size % 2 else w,
        "R": float(rng.choice([7, 8.5, 20])),  # no row is longer than 4√3
        "rho": float(rng.choice([0.37, 1.13, 2.71])),  # no sample's margin, so rounding is harmless
        "delta": float(rng.choice([0.001, 0.05, 0.3])),
    }


# 6. How many samples


def samples_needed(R: float, rho: float, delta: float, target: float) -> int:
    # The bound is the sum of these two terms, over √n.
    capacity = 2 * R / rho
    confidence = math.sqrt(math.log(1 / delta) / 2)
    root = (capacity + confidence) / target
    exact = root**2
    n = math.ceil(exact)
    return n


def _wish(rng: np.random.Generator, size: int) -> Inputs:
    rho = float(rng.choice([0.05, 0.5, 3]))
    return {
        "R": round(rho * rng.uniform(1, 1.5 + size / 5), 3),
        "rho": rho,
        "delta": float(rng.choice([0.001, 0.05, 0.3])),
        "target": float(rng.choice([0.15, 0.3, 0.45])),
    }


# 7. The posterior of one weight


def weight_posterior(x: Vector, y: Signs, C: float, weights: Vector) -> Vector:
    functional_margins = np.outer(weights, y * x)
    log_likelihood = -np.logaddexp(0, -functional_margins).sum(axis=1)
    log_prior = -(weights**2) / (2 * C)
    log_posterior = log_likelihood + log_prior
    unscaled = np.exp(log_posterior - log_posterior.max())
    posterior = unscaled / unscaled.sum()
    return posterior


def _candidates(rng: np.random.Generator, size: int) -> Inputs:
    x, weights = rng.integers(-3, 4, size), rng.permutation(np.arange(-3, 4))[: 2 + size % 4]
    return {
        "x": (x * 0.7).round(1) if size % 2 else x,
        "y": rng.choice([-1, 1], size),
        "C": float(rng.choice([0.3, 2, 10])),
        "weights": weights / 4 if size % 2 else weights,
    }


EXERCISES = [
    Exercise(
        "bias_and_variance",
        reference=bias_and_variance,
        examples=[
            floats(predictions=[[1, 0], [5, 2]], truth=[1, 2]),
            floats(predictions=[[0.5], [-1], [3.5]], truth=[-2]),
            floats(predictions=[[0, 0, 1], [2, 2, 7]], truth=[3, 3, 1]),  # two points are alike
            {"predictions": np.array([[1, -2, 0], [2, 5, 0]]), "truth": np.array([4, 0, -1])},
        ],
        generate=_refits,
        reals=["predictions", "truth"],
        steps={
            "mean_fit": "mean fit at each point",
            "biases": "bias at each point",
            "squared_bias": "squared bias, averaged over the points",
            "deviations": "each fit's deviation from the mean fit",
            "variance": "variance, averaged over the points",
        },
        mistakes={
            "That is the mean bias. Square the bias at each point first.": (
                Instead("biases**2", "biases")
            ),
            "Square the bias before you average over the points, or its signs cancel.": (
                Instead("biases**2", "biases.mean() ** 2")
            ),
            "The bias belongs to the mean fit. Average over the fits before you square.": (
                Instead("mean_fit - truth", "predictions - truth")
            ),
            "The variance is measured from the mean fit, not from the truth.": (
                Instead("- mean_fit", "- truth")
            ),
            "That is the variance of the whole table. Each point has a mean of its own.": (
                Instead("- mean_fit", "- predictions.mean()")
            ),
            "That is how one fit varies from point to point. Compare the fits at one point.": (
                Instead("- mean_fit", "- predictions.mean(axis=1, keepdims=True)")
            ),
            "Divide by the number of fits, not by one less.": (
                Instead(
                    "deviations**2", "deviations**2 * len(predictions) / (len(predictions) - 1)"
                )
            ),
            "That is the standard deviation. The variance is its square.": (
                Instead("deviations**2", "np.sqrt(np.mean(deviations**2, axis=0))")
            ),
        },
    ),
    Exercise(
        "bayes_and_excess",
        reference=bayes_and_excess,
        examples=[
            floats(labels=[[1, 1], [-1, 1]], p=[0.9, 0.4]),
            floats(labels=[[1, -1, 1], [1, -1, -1], [-1, -1, -1]], p=[0.25, 0.501, 0.499]),
            {"labels": np.array([[1, 1, -1], [-1, 1, -1]]), "p": np.array([1, 0, 0])},
        ],
        generate=_labels_of_refits,
        steps={
            "best_labels": "best label at each point",
            "e": "Bayes error at each point",
            "q": "share of the fits that give the other label",
            "excesses": "excess error at each point",
            "bayes_error": "mean Bayes error",
            "excess": "mean excess",
        },
        mistakes={
            "That is how often a fit differs from the best label. What does each such case cost?": (
                Instead("(1 - 2 * e) * q", "q")
            ),
            "Your second number is the whole error. Subtract the Bayes error.": (
                Instead("excesses.mean()", "(e + excesses).mean()")
            ),
            "Multiply at each point first, and then average over the points.": (
                Instead("2 * e", "2 * e.mean()")
            ),
            "That is the excess of the majority vote. Average over the single fits.": (
                Instead("labels !=", "np.sign(labels.sum(axis=0, keepdims=True)) !=")
            ),
            "That counts the fits that give the best label, in place of those that do not. "
            "The label +1 is best where p is above ½.": Instead("1, -1", "-1, 1"),
        },
    ),
    Exercise(
        "support_vector_bound",
        reference=support_vector_bound,
        examples=[
            floats(alpha=[0, 2, 0.5, 1.5], C=2.0),
            floats(alpha=[0.1, 0.1, 0], C=0.1),
            floats(alpha=[0.001, 0, 0, 0.001, 0], C=50.0),
            floats(alpha=[0.999, 0, 0.999], C=1.0),
            {"alpha": np.array([3, 0, 1, 2, 0]), "C": 3},
        ],
        generate=_dual_variables,
        steps={
            "is_support": "is a support vector",
            "bound": "their share",
            "is_free": "must lie on the margin, and so fixes the bias",
            "is_met": "the condition is met",
        },
        mistakes={
            "That is the number of support vectors. The bound is their share.": (
                Instead(".mean()", ".sum()")
            ),
            "A sample with α = C is a support vector too.": (
                Instead("= alpha > 0", "= (0 < alpha) & (C > alpha)")
            ),
            "A sample with α = 0 does not fix the bias. It need not lie on the margin.": (
                Instead("(alpha > 0) & ", "")
            ),
            "A sample with α = C does not fix the bias. It need not lie on the margin.": (
                Instead("alpha < C", "alpha <= C")
            ),
            "One α strictly between 0 and C is enough. Others may be at C.": (
                Instead("is_free.any()", "is_free[alpha > 0].all()")
            ),
        },
    ),
    Exercise(
        "leave_one_out_on_line",
        reference=leave_one_out_on_line,
        examples=[
            floats(x=[0, 4, 6, 7], y=[-1, -1, 1, 1]),
            floats(x=[0, 1, 5, 6], y=[-1, -1, 1, 1]),
            floats(x=[0, 2, 4, 5], y=[-1, -1, 1, 1]),  # on the boundary, for each class in turn
            floats(x=[0, 1, 3, 5], y=[-1, -1, 1, 1]),
            floats(x=[0, 2, 4, 6], y=[1, 1, -1, -1]),
            floats(x=[0.5, -3, 0.25, 4, -3.5], y=[-1, 1, 1, -1, 1]),
            floats(x=[-9, 1, 1, 2, 2, 9], y=[-1, -1, -1, 1, 1, 1]),  # a twin holds the boundary
            floats(x=[1, 0.25, 0.625, 0.75, 0.375], y=[1, -1, 1, 1, -1]),
            floats(x=[1.25, 1.125, 0.25, 0.75, 0.375], y=[-1, -1, 1, -1, 1]),
            floats(x=[-0.375, -0.125, 0.25, 0.875, 0.5], y=[-1, -1, -1, 1, 1]),
            floats(x=[1.75, 0.5, 0.25, 0.625, 0.875], y=[-1, 1, 1, -1, -1]),
            {"x": np.array([4, -1, -2, 1]), "y": np.array([-1, 1, 1, -1])},
            {"x": np.array([-1, 1, 4, 6]), "y": np.array([-1, -1, 1, 1])},  # halves, from integers
            {"x": np.array([-6, -4, -1, 1]), "y": np.array([1, 1, -1, -1])},
        ],
        generate=_separable_line,
        steps={
            "facing": "the two samples that face each other",
            "boundaries": "the boundary when each is left out",
            "is_mistake": "that sample is then a mistake",
            "error": "share of mistakes in all rounds",
        },
        mistakes={
            "That is the number of mistakes. The error is their share.": Instead(" / len(x)", ""),
            "A sample exactly on the boundary is a mistake.": Instead("<= 0", "< 0"),
            "That divides by n − 1, but there are n rounds.": Instead("len(x)", "(len(x) - 1)"),
            "That is always 2 / n, the bound. A support vector that is left out need not be a "
            "mistake.": Instead("is_mistake.sum()", "2"),
            "The positive class may also lie on the left.": _positives_always_right,
        },
        forbidden=[HardMarginSVM],
    ),
    Exercise(
        "margin_bound",
        reference=margin_bound,
        examples=[
            floats(X=[[2], [0.5], [-1], [2]], y=[1, 1, -1, -1], w=[4], R=3.0, rho=1.0, delta=0.05),
            floats(X=[[0.75], [-1.5]], y=[-1, 1], w=[-0.5], R=2.0, rho=0.5, delta=0.1),
            floats(X=[[1, 1], [0.5, 0.5]], y=[1, 1], w=[3, 4], R=2.0, rho=1.3, delta=0.5),
            floats(X=[[0.75, 3], [0, 1.5]], y=[1, -1], w=[0.2, 0.2], R=8.5, rho=2.71, delta=0.3),
            floats(X=[[1]] * 30, y=[1] * 30, w=[1], R=1.0, rho=0.9, delta=0.05),  # below 1
        ],
        generate=_bounded_samples,
        reals=["X", "w"],  # no row grows longer than R by that, and w does not become 0
        steps={
            "functional_margins": "functional margins",
            "geometric_margins": "geometric margins",
            "margin_error": "margin error",
            "capacity": "the term with R",
            "confidence": "the term with δ",
            "bound": "the bound",
        },
        mistakes={
            "That compares the functional margin with ρ. Divide it by ‖w‖ first.": (
                Instead(" / np.linalg.norm(w)", "")
            ),
            "That counts only the mistakes. A right sample with a margin below ρ counts too.": (
                Instead("< rho", "<= 0")
            ),
            "That uses the distance. A sample far on the wrong side has a negative margin.": (
                Instead("y * (X @ w)", "abs(X @ w)")
            ),
            "A sample whose geometric margin is exactly ρ does not count.": (
                Instead("< rho", "<= rho")
            ),
            "Use the R that is given. It must hold for new samples too.": (
                Instead("R /", "np.linalg.norm(X, axis=1).max() /")
            ),
            "The middle term is half of what it should be.": (
                Instead("capacity = 2 *", "capacity =")
            ),
            "The logarithm is the natural one.": Instead("math.log", "math.log10"),
            "Return the bound as it is, even if it is above 1.": (
                Instead("return bound", "return min(1, bound)")
            ),
        },
    ),
    Exercise(
        "samples_needed",
        reference=samples_needed,
        examples=[
            {"R": 1, "rho": 0.5, "delta": 0.05, "target": 0.5},
            {"R": 3, "rho": 2, "delta": 0.1, "target": 0.25},
            {"R": 0.5, "rho": 0.2, "delta": 0.01, "target": 0.1},
        ],
        generate=_wish,
        steps={
            "capacity": "the term with R, at n = 1",
            "confidence": "the term with δ, at n = 1",
            "root": "√n at which the bound equals the target",
            "exact": "that n",
            "n": "smallest whole n that is enough",
        },
        mistakes={
            "A number of samples is a whole number.": Instead("math.ceil", "float"),
            "With that many, the bound is still just above the target. Round up.": (
                Instead("math.ceil", "math.floor")
            ),
            "The nearest whole number may be too small. Always round up.": (
                Instead("math.ceil", "round")
            ),
            "That is √n, where n is needed.": Instead("root**2", "root"),
            "That squares the two terms one by one. Their sum must be squared.": (
                Instead("(capacity + confidence)", "math.hypot(capacity, confidence)")
            ),
            "That leaves out the term with δ.": Instead(" + confidence", ""),
        },
    ),
    Exercise(
        "weight_posterior",
        reference=weight_posterior,
        examples=[
            floats(x=[1], y=[1], C=2.0, weights=[-1, 0, 1]),
            floats(x=[0.5, -2], y=[-1, -1], C=0.5, weights=[0.25, 1.5]),
            # Each likelihood is below the smallest float, but their ratio is moderate.
            floats(x=[900, 900], y=[1, -1], C=4.0, weights=[1, 1.001]),
            floats(x=[400], y=[1], C=4.0, weights=[-3, 1, 2]),  # the likelihoods are far apart
        ],
        generate=_candidates,
        reals=["weights"],
        large=["x"],
        steps={
            "functional_margins": "functional margins, for each weight",
            "log_likelihood": "log-likelihood of each weight",
            "log_prior": "log of its prior, up to a constant",
            "unscaled": "posterior, as a share of the largest",
            "posterior": "scaled to add up to 1",
        },
        mistakes={
            "That is the likelihood alone. Multiply it by the prior.": Instead(" + log_prior", ""),
            "That prior has the standard deviation C. Its variance should be C.": (
                Instead("2 * C", "2 * C**2")
            ),
            "That multiplies w² by C. Check the brackets: a large C must give a wide prior.": (
                Instead("2 * C", "2 / C")
            ),
            "The prior's exponent is twice what it should be. It has a factor ½.": (
                Instead("2 * C", "C")
            ),
            "The labels are missing: a sample has the probability σ(y w x).": Instead("y * x", "x"),
            "That is exp(−J). It has the same peak, but the posterior is exp(−J / C).": (
                Instead("log_likelihood + log_prior", "C * (log_likelihood + log_prior)")
            ),
            "The probabilities must add up to 1.": (
                Instead("unscaled / unscaled.sum()", "np.exp(log_posterior)")
            ),
            "The products underflow to 0. Add logarithms, and subtract the largest before exp.": (
                Instead(" - log_posterior.max()", "")
            ),
        },
    ),
]
