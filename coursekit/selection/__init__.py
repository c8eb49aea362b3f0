"""Honest estimates of how well a model does, and the choice of its options."""

from coursekit.selection.holdout import train_test_split
from coursekit.selection.pipeline import make_pipeline

__all__ = ["make_pipeline", "train_test_split"]
