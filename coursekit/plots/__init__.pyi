from .canvas import COLORS, figure, show
from .columns import columns_by_class
from .gaussians import ellipses
from .grids import confusion, images
from .kernel_machines import curved_strip
from .margins import discs, hulls, slacks, strip
from .molecules import molecule
from .network import resnet_filters
from .plane import arrow, highlight, line, regions, samples
from .probabilities import probability
from .reductions import class_tree, code_table, hatch
from .scores import folds, score_curves, score_grid
from .tables import named_bars, named_matrix

__all__ = [
    "COLORS",
    "arrow",
    "class_tree",
    "code_table",
    "columns_by_class",
    "confusion",
    "curved_strip",
    "discs",
    "ellipses",
    "figure",
    "folds",
    "hatch",
    "highlight",
    "hulls",
    "images",
    "line",
    "molecule",
    "named_bars",
    "named_matrix",
    "probability",
    "regions",
    "resnet_filters",
    "samples",
    "score_curves",
    "score_grid",
    "show",
    "slacks",
    "strip",
]
