"""Pictures of a binary classifier's scores and probabilities. Each takes the true labels first."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from coursekit import metrics
from coursekit.core.validation import as_labels, as_vector, check_integer, unique_labels
from coursekit.metrics.positive import positives_in
from coursekit.metrics.probabilities import as_probabilities
from coursekit.plots.canvas import COLORS
from coursekit.plots.text import caption, plain_names

UNIT = (-0.03, 1.03)  # so that a curve along an edge is not hidden by the axis
GUIDE: dict[str, Any] = {"color": "grey", "linestyle": ":", "linewidth": 1, "zorder": 1}


def score_histogram(ax: Axes, y: Any, scores: Any, *, bins: Any = 40, names: Any = None) -> None:
    """Draw the scores of each of two classes, as shares of that class, so that a rare one shows.

    `bins` is their number, or their edges; a score beyond those counts in the outermost bin.
    `names` stand in the legend in place of the two sorted classes.
    """
    classes, codes = unique_labels(as_labels(y))
    if len(classes) != 2:
        raise ValueError(f"y holds {len(classes)} classes, but this picture is for two.")
    scores = as_vector(scores, "scores", len(codes))
    edges = np.histogram_bin_edges(scores, bins)
    for k, name in zip(range(2), plain_names(classes if names is None else names), strict=True):
        counts = np.histogram(scores[codes == k].clip(edges[0], edges[-1]), edges)[0]
        bars = ax.stairs(counts / counts.sum(), edges, fill=True, linewidth=1, label=name)
        bars.set(facecolor=(COLORS[k], 0.35), edgecolor=COLORS[k], hatch=["", "///"][k])
    ax.set(xlabel="score", ylabel="share of its class")
    ax.legend(loc="upper left")


def roc_curve(ax: Axes, y: Any, scores: Any, *, positive: Any = None, **style: Any) -> None:
    """Draw the ROC curve, and the diagonal of scores that know nothing.

    Other options go to ``plot``; a `label` also makes a legend.
    """
    false_rate, true_rate, _ = metrics.roc_curve(y, scores, positive=positive)
    ax.plot([0, 1], [0, 1], **GUIDE)
    _curve(ax, false_rate, true_rate, "lower right", style)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")


def precision_recall_curve(
    ax: Axes, y: Any, scores: Any, *, positive: Any = None, **style: Any
) -> None:
    """Draw precision against recall, and the level of scores that know nothing.

    The area under its steps is the average precision. Options are as for `roc_curve`.
    """
    precision, recall, _ = metrics.precision_recall_curve(y, scores, positive=positive)
    ax.axhline(precision[0], **GUIDE)  # with everything flagged, the share of the positives
    _curve(ax, recall, precision, "upper right", {"drawstyle": "steps-post", **style})
    ax.set(xlabel="recall", ylabel="precision")


def reliability(
    ax: Axes, y: Any, probabilities: Any, *, positive: Any = None, bins: int = 10, **style: Any
) -> None:
    """For each of `bins` equal ranges of probability, draw the share that was in fact positive.

    `probabilities` has shape (n,), and is that of `positive`. Honest ones lie on the diagonal,
    give or take the bars, which are 95% Wilson intervals. Options are as for `roc_curve`.
    """
    is_positive, bins = positives_in(y, positive), check_integer(bins, "bins")
    p = as_probabilities(probabilities, len(is_positive), flat=True)[:, 1]
    place = np.unique(np.searchsorted(np.arange(1, bins) / bins, p), return_inverse=True)[1]
    m = np.bincount(place)
    said, share = np.bincount(place, p) / m, np.bincount(place, is_positive) / m
    centre, half = (m * share + 2) / (m + 4), 2 * np.sqrt(m * share * (1 - share) + 1) / (m + 4)
    ax.plot([0, 1], [0, 1], **GUIDE)
    line = _curve(ax, said, share, "upper left", {"marker": "o", "markersize": 4, **style})
    ax.vlines(said, centre - half, centre + half, color=line.get_color(), linewidth=1, alpha=0.5)
    ax.set(xlabel="predicted probability", ylabel="share that is positive")


def _curve(ax: Axes, across: Any, up: Any, corner: Any, style: dict[str, Any]) -> Any:
    named: dict[str, Any] = {"label": caption(style["label"])} if "label" in style else {}
    (line,) = ax.plot(across, up, **(style | named))
    ax.set(xlim=UNIT, ylim=UNIT, aspect="equal")
    if named:
        ax.legend(loc=corner)
    return line
