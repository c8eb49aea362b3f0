"""Problems to work by hand. From a seed, each makes its statement, answers and worked solution."""

from coursekit.problems.catalogue import derivations, make, names
from coursekit.problems.dice import Dice, require
from coursekit.problems.exact import log, root, tex
from coursekit.problems.own import use_folder
from coursekit.problems.problem import Part, Problem, Verdict
from coursekit.problems.recipe import Draft

__all__ = [
    "Dice",
    "Draft",
    "Part",
    "Problem",
    "Verdict",
    "derivations",
    "log",
    "make",
    "names",
    "require",
    "root",
    "tex",
    "use_folder",
]
