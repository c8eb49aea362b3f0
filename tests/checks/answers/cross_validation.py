"""Answers to sheet 12. A wrong one comes with a phrase from the remark that it must get."""

import itertools

import numpy as np

from coursekit import KFold, StratifiedKFold


def splits_from(cut):
    return lambda rows, k: [([r for r in rows if r not in test], test) for test in cut(rows, k)]


def dealt(rows, k):
    return [rows[j::k] for j in range(k)]


def equal_runs(rows, k):
    return [rows[j * (len(rows) // k) : (j + 1) * (len(rows) // k)] for j in range(k)]


def long_last_run(rows, k):
    return [*equal_runs(rows, k)[:-1], rows[(k - 1) * (len(rows) // k) :]]


def splits_by_mask(rows, k):
    fold = np.arange(len(rows)) * k // len(rows)
    for j in range(k):
        yield rows[fold != j], rows[fold == j]


def accuracies(training=lambda test: ~test, pooled=True, extra=1):
    def score(learn, X, y, fold):
        tests = [fold == j for j in range(fold.max() + extra)]
        each = [np.mean(learn(X[training(t)], y[training(t)], X[t]) == y[t]) for t in tests]
        return each, np.average(each, weights=np.sum(tests, axis=1) if pooled else None)

    return score


def accuracies_row_by_row(learn, X, y, fold):
    right = [learn(X[fold != j], y[fold != j], X[[i]])[0] == y[i] for i, j in enumerate(fold)]
    return np.bincount(fold, right) / np.bincount(fold), np.mean(right)


def dealer(carry_on):
    def deal(y, k):
        fold, start = np.zeros(len(y), dtype=int), 0
        for label in set(y):
            count = np.sum(y == label)
            fold[y == label] = (start + np.arange(count)) % k
            start += count * carry_on
        return fold

    return deal


def stratified_at_random(y, k):
    order = np.lexsort((np.random.default_rng(1).random(len(y)), y)).tolist()
    return [order.index(i) % k for i in range(len(y))]


def stratified_ready_made(y, k):
    return sum(
        j * np.isin(range(len(y)), t) for j, (_, t) in enumerate(StratifiedKFold(k).split(y, y))
    )


def searcher(pick=np.nanargmax, summary=np.mean, combine=itertools.product):
    def search(score, grid):
        candidates = [dict(zip(grid, row, strict=True)) for row in combine(*grid.values())]
        means = [summary(score(**options)) for options in candidates]
        return candidates[pick(means)], means[pick(means)]

    return search


def running_best(start=-np.inf, beats=lambda new, old: new > old):
    def search(score, grid):
        candidates, best = [{}], (None, start)
        for name, values in grid.items():
            candidates = [options | {name: value} for options in candidates for value in values]
        for options in candidates:
            if beats(mean := score(**options).mean(), best[1]):
                best = options, mean
        return best

    return search


def filled(X, known):
    return np.where(np.isnan(X), np.nanmean(known, axis=0), X)


def scaled(X, known):
    return (X - known.mean(axis=0)) / known.std(axis=0)


def sealed(fill=True, scale=True, choose=True, own=False):
    def scores(X, y, fold):
        result = np.zeros(len(y))
        for j in set(fold):
            train, test = fold != j, fold == j
            F = filled(X, X[train] if fill else X)
            Z = scaled(F, F[train] if scale else F)
            column = np.argmax(abs(y[train] @ Z[train] if choose else y @ Z))
            held_out = scaled(F[test], F[test]) if own else Z[test]
            result[test] = y[train] @ Z[train, column] / train.sum() * held_out[:, column]
        return result

    return scores


def sealed_row_by_row(X, y, fold):
    for x, j in zip(X, fold, strict=True):
        known = filled(X[fold != j], X[fold != j])
        weights = y[fold != j] @ scaled(known, known) / len(known)
        yield (weights * scaled(filled(x, known), known))[abs(weights).argmax()]


def nested(inner=lambda j, k: [(i, {i, j}) for i in range(k) if i != j], means=""):
    def accuracy(learn, values, X, y, fold):
        def right(value, i, out):
            train = ~np.isin(fold, list(out))
            hits = learn(X[train], y[train], X[fold == i], value) == y[fold == i]
            return hits.mean() if means == "inner" and len(out) == 2 else hits.sum()

        k = max(fold) + 1
        totals = [[sum(right(v, *r) for r in inner(j, k)) for v in values] for j in range(k)]
        chosen = np.array(values)[np.argmax(totals, axis=1)]
        counts = [right(chosen[j], j, {j}) for j in range(k)]
        if means == "outer":
            return chosen, np.mean(counts / np.bincount(fold))
        return chosen, sum(counts) / len(y)

    return accuracy


def nested_by_subsets(learn, values, X, y, fold):
    chosen, predicted = [], np.zeros(len(y))
    for j in sorted(set(fold)):
        A, b, f = X[fold != j], y[fold != j], fold[fold != j]
        wrong = {
            v: sum(sum(learn(A[f != i], b[f != i], A[f == i], v) != b[f == i]) for i in set(f))
            for v in values
        }
        chosen.append(min(wrong, key=wrong.get))
        predicted[fold == j] = learn(A[::-1], b[::-1], X[fold == j], chosen[-1])
    return chosen, np.mean(predicted == y)


RIGHT = {
    "fold_splits": [splits_from(dealt), splits_by_mask],
    "fold_accuracies": [accuracies(), accuracies_row_by_row],
    "stratified_folds": [dealer(carry_on=True), stratified_at_random],
    "best_options": [searcher(), running_best()],
    "sealed_scores": [sealed(), sealed_row_by_row],
    "nested_accuracy": [nested(), nested_by_subsets],
}

WRONG = {
    "fold_splits": [
        (splits_from(equal_runs), "Where do the rows go"),
        (splits_from(long_last_run), "differ by one"),
        (lambda rows, k: [(rows, test) for test in dealt(rows, k)], "not be trained on"),
        (lambda rows, k: [pair[::-1] for pair in splits_by_mask(rows, k)], "in the order"),
        (lambda rows, k: [(np.delete(rows, t), t) for t in np.array_split(rows, k)], "np.delete"),
        (lambda rows, k: splits_by_mask(np.arange(len(rows)), k), "not their positions"),
        (lambda rows, k: [(rows[a], rows[b]) for a, b in KFold(k).split(rows)], "ready-made"),
    ],
    "fold_accuracies": [
        (accuracies(pooled=False), "small fold"),
        (accuracies(extra=0), "last fold"),
        (accuracies(training=lambda test: test | True), "held-out rows too"),
        (lambda *given: [1 - part for part in accuracies_row_by_row(*given)], "error rates"),
        (lambda *given: accuracies()(*given)[0], None),
    ],
    "stratified_folds": [
        (dealer(carry_on=False), "pile up"),
        (lambda y, k: np.arange(len(y)) % k, "unevenly"),
        (lambda y, k: np.argsort(y) % k, "belong to row i"),
        (lambda y, k: dealer(carry_on=True)(y, k) + 1, "from 0"),
        (stratified_ready_made, "ready-made"),
    ],
    "best_options": [
        (searcher(pick=np.argmax), "takes nan"),
        (searcher(pick=lambda means: max(range(len(means)), key=means.__getitem__)), "first place"),
        (searcher(summary=np.nanmean), "any fold"),
        (searcher(combine=zip), "side by side"),
        (running_best(start=0), "start at"),
        (running_best(beats=lambda new, old: new >= old), "the first wins"),
    ],
    "sealed_scores": [
        (sealed(fill=False, scale=False, choose=False), "the leaky code"),
        (sealed(fill=False, scale=False), "gaps and in standardising."),
        (sealed(fill=False), "filling the gaps."),
        (sealed(choose=False), "part in choosing"),
        (sealed(own=True), "their own mean"),
    ],
    "nested_accuracy": [
        (nested(means="inner"), "inner folds' accuracies"),
        (nested(means="outer"), "outer folds' accuracies"),
        (nested(lambda j, k: [(j, {j})]), "outer fold itself"),
        (nested(lambda j, k: [(i, {i}) for i in range(k)]), "had a say"),
        (nested(lambda j, k: [(i, {i}) for i in range(k) if i != j]), "Two folds"),
        (nested(lambda j, k: [(i, {j}) for i in range(k) if i != j]), "training score"),
    ],
}
