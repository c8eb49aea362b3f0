import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from coursekit.datasets import load_splice
from coursekit.features import NGrams


def counts(phi, text):
    row = phi.transform([text]).toarray()[0]
    return {
        name: count for name, count in zip(phi.get_feature_names_out(), row, strict=True) if count
    }


@pytest.mark.parametrize("n", [1, 2, 3])
def test_letters_agree_with_scikit_learn(n):
    dna = load_splice().X[::10]
    ours, theirs = NGrams(n), CountVectorizer(analyzer="char", ngram_range=(n, n), lowercase=False)
    assert (ours.fit_transform(dna) != theirs.fit_transform(dna)).nnz == 0
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


@pytest.mark.parametrize("n", [1, 2, 3])
def test_words_agree_with_scikit_learn(n):
    texts = ["A dog bites a man.", "A man bites a dog, a dog!", "", "Café да café да"]
    ours, theirs = (
        NGrams(n, unit="words"),
        CountVectorizer(token_pattern=r"\w+", ngram_range=(n, n)),
    )
    assert (ours.fit_transform(texts) != theirs.fit_transform(texts)).nnz == 0
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


@given(st.text("ACGT", max_size=30), st.integers(1, 3))
def test_every_window_is_counted_once_among_all_possible_columns(text, n):
    row = NGrams(n, alphabet="ACGT").fit(["AAA"]).transform([text])
    assert row.shape == (1, 4**n)
    assert row.sum() == max(0, len(text) - n + 1)


def test_overlaps_count():
    assert counts(NGrams(2).fit(["TTT"]), "TTT") == {"TT": 2}


def test_a_letter_outside_the_alphabet_does_not_join_its_neighbours():
    assert counts(NGrams(2, alphabet="ACGT").fit(["AC"]), "ACNGT") == {"AC": 1, "GT": 1}


def test_the_alphabet_sets_the_order():
    def names(alphabet, n=1, unit="letters"):
        phi = NGrams(n, unit=unit, alphabet=alphabet).fit(["TA no no"])
        return list(phi.get_feature_names_out())

    assert names("TA") == names(["T", "A"]) == names(np.array(["T", "A"])) == ["T", "A"]
    assert names({"T", "A"}) == ["A", "T"]
    assert names(["Yes", "no"], 2, "words") == ["yes yes", "yes no", "no yes", "no no"]


def test_accents_are_one_letter_however_they_were_typed():
    assert counts(NGrams(2).fit(["né"]), "ne\u0301") == {"né": 1}


def test_short_empty_missing_and_unseen_sequences_give_zero_rows():
    result = NGrams(3).fit(pd.Series(["ACGT"])).transform(["AC", "", None, "TTTT"])
    assert (result.shape, result.nnz) == ((4, 2), 0)


@pytest.mark.parametrize(
    ("phi", "message"),
    [
        (NGrams(20), "n=20 .* has 16 letters"),
        (NGrams(20, alphabet="A"), "n=20 .* has 16 letters"),
        (NGrams(2, unit="words"), "n=2 .* has 1 words"),
        (NGrams(0), "n=0"),
        (NGrams((1, 2)), r"n=\(1, 2\)"),
        (NGrams(2, unit="chars"), "unit='chars'"),
        (NGrams(2, alphabet="acgt"), "capitals"),
        (NGrams(2, alphabet="AAC"), "each listed once"),
        (NGrams(2, alphabet=["AC", "GT"]), "single letters"),
        (NGrams(2, alphabet=""), "alphabet=''"),
        (NGrams(2, alphabet=4), "alphabet=4"),
        (NGrams(16, alphabet="ACGT"), r"4\^16 columns"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_fitted(phi, message):
    with pytest.raises(ValueError, match=message):
        phi.fit(["ACGT" * 4, "A"])
    with pytest.raises(ValueError, match="not fitted"):
        phi.transform(["ACGT"])


@pytest.mark.parametrize(
    ("X", "message"), [("ACGT", "one string"), (["A", 1], "row 1"), ([], "no rows")]
)
def test_bad_samples_are_named(X, message):
    with pytest.raises(ValueError, match=message):
        NGrams(1).fit(X)


def test_a_search_finds_that_order_matters():
    X, y = ["ABAB", "AABB"] * 6, [0, 1] * 6
    search = GridSearchCV(make_pipeline(NGrams(1), LogisticRegression()), {"ngrams__n": [1, 2]})
    assert search.fit(X, y).best_params_ == {"ngrams__n": 2}
    assert pickle.loads(pickle.dumps(search)).score(X, y) == 1
