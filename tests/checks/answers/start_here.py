"""Answers to the exercise in lesson 00."""

import math

import numpy as np

RIGHT = {
    "row_lengths": [lambda X: np.linalg.norm(X, axis=1), lambda X: [math.hypot(*x) for x in X]],
}

WRONG = {
    "row_lengths": [
        (lambda X: np.linalg.norm(X, axis=0), "columns"),
        (lambda X: np.linalg.norm(X), "whole table"),
        (lambda X: np.sum(X * X, axis=1), "squares"),
    ],
}
