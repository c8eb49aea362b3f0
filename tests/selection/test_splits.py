"""The holdout split and the three splitters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import model_selection
from sklearn.linear_model import RidgeClassifier

from coursekit import GroupKFold, KFold, StratifiedKFold, cross_val_score, train_test_split

labels = st.lists(st.integers(5, 20), min_size=2, max_size=5).flatmap(
    lambda counts: st.permutations(np.repeat(np.arange(len(counts)), counts).tolist())
)
folds, seeds = st.integers(2, 5), st.integers(0, 1000)
y = np.arange(60) % 3
groups = np.random.default_rng(0).integers(14, size=60)


def as_lists(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


def groups_for(kind):
    return groups if kind is GroupKFold else None


@given(labels, folds)
def test_unshuffled_folds_are_scikit_learns(y, k):
    for kind in (KFold, StratifiedKFold):
        theirs = getattr(model_selection, kind.__name__)(k).split(y, y)
        assert as_lists(kind(k, shuffle=False).split(y, y)) == as_lists(theirs)


def test_unshuffled_group_folds_are_scikit_learns():
    groups = np.repeat(np.arange(8), [3, 9, 1, 4, 12, 7, 2, 6])
    ours = GroupKFold(3, shuffle=False).split(groups, None, groups)
    assert as_lists(ours) == as_lists(model_selection.GroupKFold(3).split(groups, None, groups))


@given(labels, folds, seeds)
def test_folds_are_an_even_partition(y, k, seed):
    y = np.array(y)
    for kind in (KFold, StratifiedKFold):
        splits = as_lists(kind(k, random_state=seed).split(y, y))
        assert sorted(i for _, test in splits for i in test) == list(range(len(y)))
        assert all(sorted(train + test) == list(range(len(y))) for train, test in splits)
        assert np.ptp([len(test) for _, test in splits]) <= 1
    assert np.ptp([np.bincount(y[test]) for _, test in splits], axis=0).max() <= 1


@given(folds, seeds)
def test_a_group_is_never_parted(k, seed):
    splits = as_lists(GroupKFold(k, random_state=seed).split(y, y, [f"p{g}" for g in groups]))
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in splits)
    assert sorted(i for _, test in splits for i in test) == list(range(60))
    assert np.ptp([len(test) for _, test in splits]) <= np.bincount(groups).max()


@pytest.mark.parametrize("kind", [KFold, StratifiedKFold, GroupKFold])
def test_splitters_are_repeatable_and_work_in_scikit_learn(kind):
    data = (y[:, None], y, groups_for(kind))
    splitter = kind()
    assert as_lists(splitter.split(*data)) == as_lists(splitter.split(*data))
    assert as_lists(splitter.split(*data)) != as_lists(kind(random_state=1).split(*data))
    X, options = np.random.default_rng(0).normal(size=(60, 3)), {"groups": groups_for(kind)}
    theirs = model_selection.cross_val_score(RidgeClassifier(), X, y, cv=splitter, **options)
    assert cross_val_score(RidgeClassifier(), X, y, cv=splitter, **options) == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KFold(1), "n_splits=1"),
        (lambda: KFold(2.5), "whole number"),
        (lambda: KFold(shuffle="no"), "shuffle"),
        (lambda: KFold(random_state=-1), "random_state"),
        (lambda: KFold(61).split(y), "rows in X is 60"),
        (lambda: KFold().split(60), "X is a int"),
        (lambda: StratifiedKFold().split(y), "y is None"),
        (lambda: StratifiedKFold(21).split(y, y), "largest class is 20"),
        (lambda: StratifiedKFold().split(y, np.linspace(0, 1, 60)), "continuous"),
        (lambda: GroupKFold().split(y, y), "groups is None"),
        (lambda: GroupKFold().split(y, y, y), "number of groups is 3"),
        (lambda: GroupKFold().split(y, y, groups[1:]), "groups has 59"),
        (lambda: train_test_split(), "one or more arrays"),
        (lambda: train_test_split(y, y[1:]), r"\[60, 59\]"),
        (lambda: train_test_split(y, test_size=1.0), "test_size=1.0"),
        (lambda: train_test_split(y, test_size=60), "0 and 60"),
        (lambda: train_test_split(y, test_size=0.5, train_size=0.6), "36 and 30"),
        (lambda: train_test_split(y, stratify=y, shuffle=False), "shuffle=True"),
        (lambda: train_test_split(y, stratify=True), "stratify has shape"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_splits_that_may_mislead_warn():
    with pytest.warns(UserWarning, match="'rare' has 2"):
        StratifiedKFold().split(range(12), ["common"] * 10 + ["rare"] * 2)
    with pytest.warns(UserWarning, match="ignores groups"):
        KFold().split(y, y, groups)


@pytest.mark.parametrize(
    "sizes", [{}, {"test_size": 0.3}, {"train_size": 0.3}, {"test_size": 4, "train_size": 0.5}]
)
def test_an_unshuffled_holdout_is_scikit_learns(sizes):
    rows = list(range(23))
    theirs = model_selection.train_test_split(rows, shuffle=False, **sizes)
    assert train_test_split(rows, shuffle=False, **sizes) == theirs


@given(labels, seeds)
def test_a_stratified_holdout_keeps_the_proportions(y, seed):
    rows = np.arange(len(y))
    train, test, _, y_test = train_test_split(rows, y, stratify=y, random_state=seed)
    assert sorted([*train, *test]) == rows.tolist()
    assert y_test == [y[i] for i in test]
    exact = np.bincount(y) * len(test) / len(y)
    assert (abs(np.bincount(y_test, minlength=len(exact)) - exact) < 1).all()


def test_a_class_of_one_goes_into_the_training_set():
    y = ["common"] * 99 + ["rare"]
    assert "rare" in train_test_split(y, train_size=10, stratify=y)[0]


def test_a_holdout_keeps_containers_and_rows_together():
    X = np.arange(20.0).reshape(10, 2)
    frame = pd.DataFrame(X, index=range(100, 90, -1))
    _, array, _, table, _, matrix = train_test_split(X, frame, sparse.coo_array(X))
    assert (table.to_numpy() == array).all()
    assert (matrix.toarray() == array).all()
    assert (train_test_split(X)[1] == array).all()
    assert (train_test_split(X, random_state=1)[1] != array).any()
