"""The rows of the benchmark. Every public estimator, map, kernel and metric must be in one."""

from functools import partial
from typing import Any, NamedTuple

import inputs as given
import workloads as w
from sklearn import (
    calibration,
    compose,
    discriminant_analysis,
    impute,
    inspection,
    kernel_approximation,
    linear_model,
    model_selection,
    pipeline,
    preprocessing,
    svm,
)
from sklearn import metrics as their_metrics
from sklearn.feature_extraction import text
from sklearn.metrics import pairwise

import coursekit as ck
from coursekit import features as f
from coursekit import kernels, metrics

RECORDS = {"Certificate", "ConvergenceWarning", "NotSeparableError", "Graph"}  # they do no work
DENSE, ANY = ("list", "frame"), ("list", "frame", "sparse")


class Row(NamedTuple):
    """The title names, in backticks, what the row covers. `forms` are keys of `inputs.FORMS`."""

    title: str
    data: given.Source
    n: int
    job: w.Job
    forms: tuple[str, ...] = ()


def _linear_svms() -> dict[str, Row]:
    rows = {}
    for loss in ("hinge", "squared_hinge"):
        title, fit = f"`SoftMarginSVM`, {loss.replace('_', ' ')}", w.linear_fit(loss)
        rows |= {
            f"{loss}-dense": Row(f"{title}, d = 50", given.synthetic(50), 100_000, fit, ANY),
            f"{loss}-text": Row(f"{title}, tf-idf of messages", given.weighted_words, 5500, fit),
            f"{loss}-mnist": Row(
                f"`OneVsRest` of {title}, MNIST", given.mnist, 5000, w.rest_fit(loss)
            ),
        }
    return rows


def _models() -> dict[str, Row]:
    logistic, softmax = w.linear_fit("logistic"), w.linear_fit("softmax")
    lda = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")
    gaussian = w.fitting(ck.GaussianClassifier(), lda)
    hard = w.fitting(ck.HardMarginSVM(), svm.SVC(kernel="linear", C=1e6))
    powers = preprocessing.PolynomialFeatures(4), linear_model.LinearRegression()
    regression = w.fitting(ck.PolynomialRegression(degree=4), pipeline.make_pipeline(*powers))
    linear_pairs = w.fitting(ck.OneVsOne(ck.SoftMarginSVM()), svm.SVC(kernel="linear"))
    tree = w.fitting(ck.ClassTree(ck.LogisticRegression()), None)
    d20, d30, d50 = map(given.synthetic, (20, 30, 50))
    ten = given.synthetic(60, classes=10)
    return {
        "gaussian-fit": Row("`GaussianClassifier`, d = 30", d30, 200_000, gaussian, DENSE),
        "gaussian-predict": Row("The same: predict", d30, 200_000, w.predicting(gaussian), DENSE),
        "regression": Row("`PolynomialRegression`, d = 3", given.curve, 100_000, regression, DENSE),
        "perceptron": Row(f"`Perceptron`, {w.EPOCHS} passes", d20, 10_000, w.perceptron_fit, ANY),
        "logistic-dense": Row("`LogisticRegression`, d = 50", d50, 100_000, logistic, ANY),
        "logistic-wide": Row("The same, d = 200", given.synthetic(200), 50_000, logistic),
        "logistic-predict": Row(
            "The same, d = 50: predict", d50, 100_000, w.predicting(logistic), ANY
        ),
        "logistic-text": Row(
            "`LogisticRegression`, tf-idf of messages", given.weighted_words, 5500, logistic
        ),
        "softmax-dense": Row("`SoftmaxRegression`, d = 60, 10 classes", ten, 30_000, softmax, ANY),
        "softmax-many": Row("The same, d = 20, 40 classes", given.clouds, 20_000, softmax),
        "softmax-mnist": Row("`SoftmaxRegression`, MNIST", given.mnist, 5000, softmax),
        "hard": Row("`HardMarginSVM`, d = 20", given.separable, 20_000, hard, ANY),
        **_linear_svms(),
        "rbf-loose": Row("`KernelSVM`, RBF, d = 20, C = 1", d20, 10_000, w.kernel_fit(), ANY),
        "rbf-strict": Row("The same, C = 30", d20, 10_000, w.kernel_fit(C=30)),
        "rbf-moons": Row(
            "`KernelSVM`, RBF, moons, C = 10", given.moons, 5000, w.kernel_fit(C=10, gamma=1)
        ),
        "ovo-digits": Row("`OneVsOne` of RBF, digits", given.digits, 1797, w.pairs_fit(), DENSE),
        "ovo-letter": Row("`OneVsOne` of RBF, letter", given.letter, 20_000, w.pairs_fit()),
        "ovo-mnist": Row("`OneVsOne` of RBF, MNIST, C = 10", given.mnist, 5000, w.pairs_fit(10)),
        "ovo-predict": Row("The same: predict", given.mnist, 2000, w.predicting(w.pairs_fit(10))),
        "ovo-linear": Row(
            "`OneVsOne` of linear SVMs, 40 classes", given.clouds, 2000, linear_pairs
        ),
        "ovo-linear-predict": Row(
            "The same: predict", given.clouds, 2000, w.predicting(linear_pairs)
        ),
        "code": Row("`OutputCode` of 15 logistic regressions", ten, 30_000, w.code_fit, ANY),
        "tree": Row("`ClassTree` of logistic regressions", ten, 30_000, tree),
        "landmarks": Row(
            "`make_pipeline` of 300 landmarks and a linear SVM, d = 20",
            *(d20, 200_000, w.landmarks_fit),
        ),
    }


def _selection() -> dict[str, Row]:
    ours, theirs = w.linear_models("logistic")
    Cs = [0.01, 1, 100]
    search = model_selection.GridSearchCV(theirs, {"C": Cs})

    def alike(name: str, **options: Any) -> w.Job:
        return w.selecting(getattr(ck, name), getattr(model_selection, name), **options)

    def importance(data: given.Data) -> w.Contest:
        fitted = [work() for work in w.linear_fit("logistic")(data)[:2]]
        return w.calling(
            partial(ck.permutation_importance, fitted[0]),
            partial(inspection.permutation_importance, fitted[1]),
        )(data)

    jobs = {
        "train_test_split": w.calling(ck.train_test_split, model_selection.train_test_split),
        "KFold": w.splitting("KFold"),
        "StratifiedKFold": w.splitting("StratifiedKFold"),
        "GroupKFold": w.splitting("GroupKFold", by_group=True),
        "cross_val_score": alike("cross_val_score"),
        "cross_val_predict": alike("cross_val_predict"),
        "learning_curve": alike("learning_curve"),
        "validation_curve": alike("validation_curve", param_name="C", param_range=Cs),
        "nested_cross_val_score": w.calling(
            partial(ck.nested_cross_val_score, ours, {"C": Cs}),
            partial(model_selection.cross_val_score, search),
        ),
        "permutation_importance": importance,
        "Calibrated": w.fitting(
            ck.Calibrated(ours), calibration.CalibratedClassifierCV(theirs, ensemble=False)
        ),
        "TunedThreshold": w.fitting(
            ck.TunedThreshold(ours), model_selection.TunedThresholdClassifierCV(theirs)
        ),
    }
    grid = Row("`GridSearchCV` of 5 × 25 one-versus-one, digits", given.digits, 1797, w.grid_search)
    return {"grid": grid} | {
        name: Row(f"`{name}`, d = 20", given.synthetic(20), 20_000, job, DENSE)
        for name, job in jobs.items()
    }


def _maps() -> dict[str, Row]:
    def row(ours: Any, theirs: Any, data: given.Source, n: int, forms: Any, note: str) -> Any:
        name = type(ours).__name__
        return name, Row(f"`{name}`, {note}", data, n, w.mapping(ours, theirs), forms)

    def function(call: Any) -> Any:
        return preprocessing.FunctionTransformer(call)

    d20, d30, pre, many = given.synthetic(20), given.synthetic(30), preprocessing, 200_000
    by_column = compose.make_column_transformer(
        (pre.OneHotEncoder(), ["shop", "town"]), remainder=pre.StandardScaler()
    )
    closeness = function(lambda X: pairwise.rbf_kernel(X, X[:100], gamma=0.04))
    random = {"n_components": 300, "gamma": 0.05, "random_state": 0}
    nystroem = f.Nystroem(**random), kernel_approximation.Nystroem(**random)
    fourier = f.RandomFourier(**random), kernel_approximation.RBFSampler(**random)
    grams = text.CountVectorizer(analyzer="char", ngram_range=(4, 4), lowercase=False)
    kinds, texts = (given.categories, many, DENSE, "d = 6"), (given.messages, 45_000, ("frame",))
    table = f.ByColumn(numbers=f.Standardize(), categories=f.OneHot())
    distances = f.DistanceMap(prototypes=100, width=5)
    return dict(
        [
            row(f.Standardize(), pre.StandardScaler(), d30, many, DENSE, "d = 30"),
            row(f.Impute(), impute.SimpleImputer(), given.with_gaps, many, DENSE, "d = 30"),
            row(f.Augment(), function(pre.add_dummy_feature), d30, many, ANY, "d = 30"),
            row(f.Polynomial(), pre.PolynomialFeatures(), d20, 50_000, ANY, "d = 20"),
            row(f.Polar(), None, given.moons, many, (), "moons"),
            row(distances, closeness, d20, 50_000, DENSE, "100 prototypes, d = 20"),
            row(*nystroem, d20, 50_000, ANY, "300 landmarks, d = 20"),
            row(*fourier, d20, 50_000, ANY, "300 features, d = 20"),
            row(f.OneHot(), pre.OneHotEncoder(), *kinds),
            row(f.Ordinal(), pre.OrdinalEncoder(), *kinds),
            row(table, by_column, given.table, 100_000, (), "18 numbers and 2 categories"),
            row(f.BagOfWords(), text.CountVectorizer(), *texts, "messages"),
            row(f.TfIdf(), text.TfidfVectorizer(), *texts, "messages"),
            row(f.NGrams(4), grams, given.dna, 16_000, ("frame",), "4 of 60 letters of DNA"),
            row(f.WordVectors(), None, given.words, many, (), "words"),
            row(f.MeanWordVector(), None, given.messages, 45_000, (), "messages"),
            row(f.SubgraphCounts(), None, given.molecules, 2000, (), "molecules"),
            row(f.ResNet18(progress=False), None, given.images, 2000, (), "32 × 32 pixels"),
        ]
    )


def _functions() -> dict[str, Row]:
    def each(function: Any) -> Any:
        return lambda texts, _: list(map(function, texts))

    def gram(kernel: Any, **options: Any) -> Any:
        return lambda X, _: kernel(X, **options)

    words = w.calling(each(f.tokenize), each(text.CountVectorizer().build_analyzer()))
    rows = {
        "load_table": Row("`load_table`, d = 20, against pandas", given.table, 10**5, w.loading),
        "load_table-text": Row(
            "The same, with ids, dates, prices and texts", given.records, 50_000, w.loading
        ),
        "tokenize": Row("`tokenize`, messages", given.messages, 45_000, words),
    }
    for name in kernels.__all__:
        options = {} if name == "linear" else {"gamma": 0.05}
        pair = getattr(kernels, name), getattr(pairwise, f"{name}_kernel")
        job = w.calling(*(gram(kernel, **options) for kernel in pair))
        rows[name] = Row(f"`{name}` kernel, d = 20", given.synthetic(20), 3000, job, ANY)
    for name in metrics.__all__:
        theirs = getattr(their_metrics, f"{name}_score", None) or getattr(their_metrics, name)
        data = given.labels if name in ("accuracy", "confusion_matrix") else given.scores
        if name in ("precision", "recall", "f1"):
            theirs, data = partial(theirs, pos_label="spam"), given.labels
        job = w.calling(getattr(metrics, name), theirs)
        rows[name] = Row(f"`{name}`", data, 200_000, job, DENSE)
    return rows


ROWS = _models() | _selection() | _maps() | _functions()


def without_a_row() -> list[str]:
    public = {*ck.__all__, *f.__all__, *kernels.__all__, *metrics.__all__, "load_table"} - RECORDS
    return sorted(name for name in public if not any(f"`{name}`" in r.title for r in ROWS.values()))
