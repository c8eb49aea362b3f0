"""Answers to sheet 04. A wrong one comes with a phrase from the remark that it must get."""

import numpy as np
from scipy import special

from coursekit import metrics


def code_by_loop(labels, classes):
    return [[int(label == name) for name in classes] for label in labels]


def code_as_in_the_lesson(labels, classes):
    names, y = np.unique(labels, return_inverse=True)
    return np.eye(len(names))[y]


def count_by_loop(y_true, y_pred, K):
    counts = np.zeros((K, K), dtype=int)
    for true, predicted in zip(y_true, y_pred, strict=True):
        counts[true, predicted] += 1
    return counts


def count_at_once(y_true, y_pred, K):
    counts = np.zeros((K, K))
    counts[y_true, y_pred] += 1
    return counts


def normalised(E):
    return E / E.sum(axis=1, keepdims=True)


def softmax(F):
    return normalised(np.exp(F - F.max(axis=1)[:, None]))


def softmax_by_differences(F):
    return [[1 / np.exp(row - f).sum() for f in row] for row in F]


def objective_by_loop(X, y, W, b, C):
    losses = [np.logaddexp.reduce(W @ x + b) - (W @ x + b)[k] for x, k in zip(X, y, strict=True)]
    return np.linalg.norm(W) ** 2 / 2 + C * sum(losses)


def objective(logs=lambda F: special.log_softmax(F, axis=1), total=np.trace):
    return lambda X, y, W, b, C: np.sum(W * W) / 2 - C * total(logs(X @ W.T + b)[:, y])


def gradient(probabilities=softmax, targets=lambda y, K: np.eye(K)[y], axis=0, penalty=1):
    def answer(X, y, W, b, C):
        errors = probabilities(X @ W.T + b) - targets(y, len(W))
        return penalty * W + C * errors.T @ X, C * errors.sum(axis=axis)

    return answer


def gradient_by_loop(X, y, W, b, C):
    grad_W, grad_b = W.astype(float), np.zeros(len(b))
    for x, k in zip(X, y, strict=True):
        error = special.softmax(W @ x + b)
        error[k] -= 1
        grad_W += C * np.outer(error, x)
        grad_b += C * error
    return grad_W, grad_b


def centred(b):
    return b - sum(b) / len(b)


RIGHT = {
    "one_of_k": [code_by_loop, lambda labels, classes: np.equal.outer(labels, classes)],
    "confusion_counts": [
        count_by_loop,
        lambda t, p, K: np.bincount(t * K + p, minlength=K * K).reshape(K, K),
    ],
    "stable_softmax": [softmax, softmax_by_differences],
    "softmax_objective": [objective_by_loop, objective()],
    "softmax_gradient": [gradient(), gradient_by_loop],
    "biases_for_new_shares": [
        lambda b, old, new: centred(b - np.log(old) + np.log(new)),
        lambda b, old, new: centred(np.log(special.softmax(b) * new / old)),
    ],
}

WRONG = {
    "one_of_k": [
        (code_as_in_the_lesson, "does not occur"),
        (lambda labels, names: np.eye(len(names))[np.unique(labels, False, True)[1]], "np.unique"),
        (lambda labels, classes: code_by_loop(labels, sorted(classes)), "sorted order"),
        (lambda labels, classes: classes[:, None] == labels, "transpose"),
        (lambda labels, classes: [list(classes).index(k) for k in labels], "numbers of the"),
    ],
    "confusion_counts": [
        (count_at_once, "only once"),
        (lambda t, p, K: count_by_loop(p, t, K), "transpose"),
        (lambda t, p, K: metrics.confusion_matrix(t, p, labels=range(K)), "ready-made"),
        (lambda t, p, K: count_by_loop(t, p, max(*t, *p) + 1), "Use K"),
    ],
    "stable_softmax": [
        (lambda F: normalised(np.exp(F)), "overflows"),
        (lambda F: normalised(np.exp(F - F.max())), "One maximum"),
        (lambda F: normalised(np.exp(F - F.max(axis=1))), "maxima"),
        (lambda F: np.exp(F - F.max()) / np.exp(F - F.max()).sum(), "whole table"),
        (lambda F: softmax(F.T).T, "columns sum to 1"),
        (lambda F: np.exp(F - F.max(1)) / np.exp(F - F.max(1)).sum(1), "maxima and sums"),
        (lambda F: (E := np.exp(F - F.max(1)[:, None])) / np.sum(E), "One sum"),
    ],
    "softmax_objective": [
        (objective(logs=lambda F: np.log(normalised(np.exp(F)))), "overflows"),
        (objective(logs=lambda F: np.log(softmax(F))), "rounds to 0"),
        (objective(total=np.sum), "whole columns"),
        (objective(total=lambda table: table.diagonal().mean()), "averaged"),
        (objective(logs=lambda F: np.log(softmax(F) + 1e-12)), None),
        (lambda X, y, W, b, C: objective_by_loop(X, y, W, b, C) + b @ b / 2, "W alone"),
    ],
    "softmax_gradient": [
        (gradient(probabilities=lambda F: normalised(np.exp(F))), "overflows"),
        (gradient(targets=lambda y, K: y[:, None]), "1-of-K"),
        (gradient(axis=None), "its own bias"),
        (gradient(targets=lambda y, K: np.identity(max(y) + 1)[y]), "K from W"),
        (lambda *given: (gradient()(*given)[0], gradient()(*given[:-1], 1)[1]), "C is missing"),
        (gradient(penalty=0), "penalty has been left out"),
    ],
    "biases_for_new_shares": [
        (lambda b, old, new: b + np.log(new) - np.log(old), "do not sum to 0"),
        (lambda b, old, new: centred(b + np.log(new)), "old shares"),
        (lambda b, old, new: (c := b + np.log(new) - np.log(old)) - sum(c), "K times"),
        (lambda b, old, new: centred(b + np.log(old) - np.log(new)), "upside down"),
        (lambda b, old, new: centred(b * (new / old)), "not a score"),
    ],
}
