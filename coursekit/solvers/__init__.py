"""The algorithms: arrays in, arrays out, with no validation, labels or plotting.

The public ones are the textbook generators that the lessons display. The other files hold what
``fit`` runs by default, which reaches the same objective sooner.
"""

from coursekit.solvers.descent import gradient_descent_steps, newton_steps
from coursekit.solvers.perceptron import perceptron_updates
from coursekit.solvers.smo import smo_steps

__all__ = ["gradient_descent_steps", "newton_steps", "perceptron_updates", "smo_steps"]
