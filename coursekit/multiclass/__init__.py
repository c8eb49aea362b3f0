"""Four ways to build a classifier for K classes out of classifiers for two.

These names are public under ``coursekit`` itself.
"""

# ruff: noqa: F401
from coursekit.multiclass.class_tree import ClassTree
from coursekit.multiclass.one_vs_one import OneVsOne
from coursekit.multiclass.one_vs_rest import OneVsRest
from coursekit.multiclass.output_code import OutputCode
