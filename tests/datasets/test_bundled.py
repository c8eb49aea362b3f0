import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from coursekit import LogisticRegression, SoftmaxRegression, datasets
from coursekit.datasets import bundled
from coursekit.features import Standardize


def load(name):
    return getattr(datasets, f"load_{name}")()


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_the_data_equal_sklearns_copy(name):
    ours, theirs = load(name), getattr(sklearn.datasets, f"load_{name}")()
    np.testing.assert_array_equal(ours.X, theirs.data)
    labels = theirs.target_names[theirs.target] if ours.y.dtype.kind == "U" else theirs.target
    assert ours.y.tolist() == labels.tolist()


@pytest.mark.parametrize("loader", [name for name in dir(bundled) if name.startswith("load_")])
def test_each_set_has_its_credit_and_a_name_for_each_column(loader):
    data = getattr(datasets, loader)()
    assert "Credit:" in data.description and "Licence:" in data.description
    assert ">>>" not in data.description
    assert np.shape(data.X) in [(len(data.y),), (len(data.y), len(data.feature_names))]


def penguin_columns():
    numbers = make_pipeline(SimpleImputer(), Standardize())
    return make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )


@pytest.mark.parametrize(
    ("name", "features", "accuracy"),  # that of scikit-learn's logistic regression
    [
        ("height_weight", Standardize, 0.828),
        ("penguins", penguin_columns, 0.991),
        ("iris", Standardize, 0.960),
        ("wine", Standardize, 0.983),
        ("breast_cancer", Standardize, 0.979),
        ("digits", Standardize, 0.969),
        ("letter", Standardize, 0.774),
        ("car", OneHotEncoder, 0.915),
        ("sms_spam", CountVectorizer, 0.985),
        ("splice", lambda: CountVectorizer(analyzer=lambda s: list(enumerate(s))), 0.943),
    ],
)
def test_a_linear_model_reaches_the_known_accuracy(name, features, accuracy):
    data = load(name)
    model = LogisticRegression() if len(set(data.y)) == 2 else SoftmaxRegression()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(make_pipeline(features(), model), data.X, data.y, cv=folds)
    assert scores.mean() == pytest.approx(accuracy, abs=0.005)


@pytest.mark.parametrize(("name", "copies"), [("letter", 1332), ("splice", 185), ("sms_spam", 416)])
def test_duplicates_can_be_dropped(name, copies):
    data = load(name)  # in splice, one of the copies has another label than its original
    assert len(data.y) - len(data.drop_duplicates().y) == copies


def test_dropping_gaps_keeps_rows_and_labels_together():
    data = load("penguins")
    expected = data.X.assign(label=data.y).dropna().reset_index(drop=True)
    complete = data.drop_missing()
    assert len(complete.y) == 333
    pd.testing.assert_frame_equal(complete.X.assign(label=complete.y), expected)


def test_select_takes_classes_and_columns_in_the_order_named():
    iris = load("iris")
    part = iris.select(classes="virginica", features=["petal width (cm)", "sepal length (cm)"])
    assert part.X.tolist() == iris.X[100:, [3, 0]].tolist()
    assert part.feature_names == ["petal width (cm)", "sepal length (cm)"]
    assert set(part.y) == {"virginica"}


@pytest.mark.parametrize("option", ["classes", "features"])
def test_select_lists_what_there_is_when_a_name_is_wrong(option):
    with pytest.raises(ValueError, match=f"{option}='rose' is not known. Choose one of 'se"):
        load("iris").select(**{option: ["rose"]})


def test_changing_loaded_data_does_not_affect_the_next_load():
    load("iris").X[:] = 0
    assert load("iris").X.all()
