"""One model a file: its objective, and a thin estimator around a solver."""
