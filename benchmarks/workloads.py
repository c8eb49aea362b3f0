"""The same work for us and for the peer. Most functions here make a `Contest` of X and y."""

import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import objectives
import pandas as pd
from inputs import Data
from measuring import Work
from sklearn import kernel_approximation, linear_model, model_selection, multiclass, svm
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import coursekit as ck
from coursekit import datasets
from coursekit.features import Nystroem

GRID = {"C": [0.1, 1, 10, 100, 1000], "gamma": [1e-4, 3e-4, 1e-3, 3e-3, 1e-2]}
EPOCHS = 10  # of the perceptron, which never stops by itself on noisy labels


class Contest(NamedTuple):
    """``theirs`` is None if there is no peer. ``excess`` compares the objectives of the results."""

    ours: Work
    theirs: Work | None
    excess: Callable[[Any, Any], float] | None = None


Job = Callable[[Data], Contest]


def calling(ours: Callable[..., Any], theirs: Callable[..., Any] | None) -> Job:
    return lambda data: Contest(partial(ours, *data), theirs and partial(theirs, *data))


def fitting(ours: Any, theirs: Any, method: str = "fit") -> Job:
    def call(model: Any, *data: Any) -> Any:
        return getattr(clone(model), method)(*data)

    return calling(partial(call, ours), None if theirs is None else partial(call, theirs))


def mapping(ours: Any, theirs: Any = None) -> Job:
    return fitting(ours, theirs, "fit_transform")


def predicting(fit: Job) -> Job:
    def job(data: Data) -> Contest:
        ours, theirs = (work() for work in fit(data)[:2])
        return Contest(partial(ours.predict, data[0]), partial(theirs.predict, data[0]))

    return job


def judged(job: Job, excess: Callable[..., float]) -> Job:
    return lambda data: job(data)._replace(excess=partial(excess, *data))


def kernel_fit(**options: Any) -> Job:
    return judged(fitting(ck.KernelSVM(**options), svm.SVC(**options)), objectives.kernel)


def pairs_fit(C: float = 1) -> Job:
    return judged(fitting(ck.OneVsOne(ck.KernelSVM(C=C)), svm.SVC(C=C)), objectives.one_versus_one)


def linear_models(loss: str) -> tuple[Any, Any]:
    if "hinge" in loss:
        return ck.SoftMarginSVM(loss=loss), svm.LinearSVC(loss=loss, random_state=0)
    ours = ck.SoftmaxRegression() if loss == "softmax" else ck.LogisticRegression()
    return ours, linear_model.LogisticRegression()


def linear_fit(loss: str) -> Job:
    return judged(fitting(*linear_models(loss)), partial(objectives.linear, loss))


def rest_fit(loss: str) -> Job:
    ours, theirs = linear_models(loss)
    return judged(fitting(ck.OneVsRest(ours), theirs), partial(objectives.one_versus_rest, loss))


def code_fit(data: Data) -> Contest:
    ours, theirs = linear_models("logistic")
    peer = multiclass.OutputCodeClassifier(theirs, code_size=1.5, random_state=0)
    return fitting(ck.OutputCode(ours, n_bits=15), peer)(data)


def landmarks_fit(data: Data) -> Contest:
    """Each side draws its own landmarks, so the objectives cannot be compared."""
    options = {"n_components": 300, "gamma": 0.05, "random_state": 0}
    ours, theirs = linear_models("squared_hinge")
    ours = ck.make_pipeline(Nystroem(**options), ours)
    theirs = make_pipeline(kernel_approximation.Nystroem(**options), theirs)
    return fitting(ours, theirs)(data)


def grid_search(data: Data) -> Contest:
    """Both sides get the same folds. The objectives compared are those of our best candidate."""
    folds, grid = ck.StratifiedKFold(5), {f"estimator__{k}": v for k, v in GRID.items()}
    ours = ck.GridSearchCV(ck.OneVsOne(ck.KernelSVM()), grid, cv=folds, progress=False)

    def excess(search: Any, _: Any) -> float:
        best = {name: search.best_params_[f"estimator__{name}"] for name in GRID}
        return objectives.one_versus_one(*data, search.best_estimator_, svm.SVC(**best).fit(*data))

    theirs = model_selection.GridSearchCV(svm.SVC(), GRID, cv=folds)
    return fitting(ours, theirs)(data)._replace(excess=excess)


def perceptron_fit(data: Data) -> Contest:
    def ours() -> Any:
        with warnings.catch_warnings(action="ignore", category=ck.ConvergenceWarning):
            return ck.Perceptron(max_epochs=EPOCHS).fit(*data)

    theirs = linear_model.Perceptron(max_iter=EPOCHS, tol=None, shuffle=False)
    return Contest(ours, lambda: clone(theirs).fit(*data))


def selecting(ours: Callable[..., Any], theirs: Callable[..., Any], **options: Any) -> Job:
    """A function of a model, X and y. Each side gives it its own logistic regression."""
    pairs = zip((ours, theirs), linear_models("logistic"), strict=True)
    return calling(*(partial(function, model, **options) for function, model in pairs))


def splitting(name: str, by_group: bool = False) -> Job:
    def folds(module: Any, X: Any, y: Any) -> list[Any]:
        groups = np.arange(len(y)) // 10 if by_group else None
        return list(getattr(module, name)(5, shuffle=True, random_state=0).split(X, y, groups))

    return calling(partial(folds, ck), partial(folds, model_selection))


def loading(data: Data) -> Contest:
    folder = tempfile.TemporaryDirectory()  # lives as long as `file` does

    def file() -> Path:
        return Path(folder.name, "table.csv")

    data[0].assign(label=data[1]).to_csv(file(), index=False)
    ours = partial(datasets.load_table, target="label", categories=data[0].filter(["id"]).columns)
    return Contest(lambda: ours(file()), lambda: pd.read_csv(file()))
