"""The tokeniser, BagOfWords and TfIdf."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model, pipeline
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from coursekit.datasets import load_sms_spam
from coursekit.features import BagOfWords, MeanWordVector, TfIdf, tokenize

SMS = load_sms_spam()
TRAIN, TEST = SMS.X[:300], SMS.X[300:400]
WORDS = r"[^\W_]+"  # the same rule, for texts with no combining marks


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I saw a_b, x2!", "i saw a b x2"),
        ("Café cafe\u0301 cafe", "café café cafe"),
        ("Straße ΟΔΟΣ Привет", "straße οδος привет"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("مَرْحَبًا بك", "مَرْحَبًا بك"),
        ("我爱你 한국어 말", "我 爱 你 한국어 말"),
        ("hy\u00adphen zero\u200bwidth no\u00a0break", "hyphen zero width no break"),
        ("❤️ 👨\u200d🔧 …", ""),
        ("", ""),
    ],
)
def test_words_in_any_script(text, words):
    assert tokenize(text) == words.split()


@given(st.lists(st.text(), max_size=4))
def test_joining_texts_joins_their_words(texts):
    assert tokenize(" ".join(texts)) == [word for text in texts for word in tokenize(text)]


def test_counts_agree_with_scikit_learn():
    ours = BagOfWords(stop_words=["The", "to"], min_texts=2).fit(TRAIN)
    theirs = CountVectorizer(token_pattern=WORDS, stop_words=["the", "to"], min_df=2).fit(TRAIN)
    assert ours.vocabulary_ == theirs.vocabulary_
    np.testing.assert_array_equal(ours.transform(TEST).toarray(), theirs.transform(TEST).toarray())


@pytest.mark.parametrize("norm", [None, "l1", "l2"])
@pytest.mark.parametrize("idf", ["smooth", "constant"])
@pytest.mark.parametrize("tf", ["count", "boolean", "log"])
def test_tf_idf_agrees_with_scikit_learn(tf, idf, norm):
    theirs = TfidfVectorizer(
        token_pattern=WORDS,
        binary=tf == "boolean",
        sublinear_tf=tf == "log",
        use_idf=idf == "smooth",
        norm=norm,
    )
    ours = TfIdf(tf=tf, idf=idf, norm=norm).fit(TRAIN).transform(TEST)
    np.testing.assert_allclose(ours.toarray(), theirs.fit(TRAIN).transform(TEST).toarray())


def test_the_default_idf_by_hand():
    texts = ["a a b c", "a b", "a"]
    idf = [math.log(3 / 4), 0, math.log(3 / 2)]
    np.testing.assert_allclose(TfIdf().fit_transform(texts).toarray()[0], [2 * idf[0], 0, idf[2]])
    relative = TfIdf(tf="relative").fit_transform(texts).toarray()[0]
    np.testing.assert_allclose(relative, [idf[0] / 2, 0, idf[2] / 4])
    # A negative weight counts by its size, and a row whose only word has idf 0 stays zero.
    normed = TfIdf(norm="l1").fit(texts).transform(["a", "b"]).toarray()
    assert normed.tolist() == [[-1, 0, 0], [0, 0, 0]]


def test_relative_counts_and_stop_words():
    bag = BagOfWords(relative=True, stop_words="english").fit(["It's not the cat"])
    assert list(bag.get_feature_names_out()) == ["cat", "not"]
    assert bag.transform(["the cat cat cat not fox"]).toarray().tolist() == [[0.75, 0.25]]


@pytest.mark.parametrize("kind", [BagOfWords, TfIdf, MeanWordVector])
def test_conventions(kind):
    with pytest.raises(ValueError, match="not fitted"):
        kind().transform(["a"])
    fitted = pickle.loads(pickle.dumps(kind().fit(TRAIN)))
    assert abs(fitted.transform(["", "?!", "qqqq", None, np.nan])).sum() == 0
    expected = fitted.transform(TEST)
    assert expected.shape == (100, len(fitted.get_feature_names_out()))
    for same in (list(TEST), TEST.astype(str), pd.Series(TEST), pd.DataFrame({"text": TEST})):
        assert abs(fitted.transform(same) - expected).sum() == 0
    model = pipeline.make_pipeline(kind(), linear_model.LogisticRegression(C=100))
    assert model.fit(TRAIN, SMS.y[:300]).score(TEST, SMS.y[300:400]) > 0.9


@pytest.mark.parametrize(
    ("feature_map", "X", "message"),
    [
        (BagOfWords(), "one text", r"Try \[X\]"),
        (BagOfWords(), [], "no rows"),
        (BagOfWords(), None, "list of texts"),
        (BagOfWords(), ["a", 3], "3 in row 1"),
        (BagOfWords(), [b"a"], "string is needed"),
        (BagOfWords(), [["a", "b"], ["c", "d"]], r"shape \(2, 2\)"),
        (BagOfWords(), [["a", "b"], ["c"]], "in row 0"),
        (BagOfWords(), ["", "!"], "no word"),
        (BagOfWords(min_texts=2), ["a a", "b"], "min_texts=2"),
        (BagOfWords(min_texts=0.5), ["a"], "whole number"),
        (BagOfWords(relative="yes"), ["a"], "relative='yes'"),
        (BagOfWords(stop_words="german"), ["a"], "list of words"),
        (TfIdf(tf="raw"), ["a"], "tf='raw'"),
        (TfIdf(idf=True), ["a"], "idf=True"),
        (TfIdf(norm=2), ["a"], "norm=2"),
        (MeanWordVector("glove.txt"), ["a"], r"WordVectors\(path="),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_fitted(feature_map, X, message):
    with pytest.raises(ValueError, match=message):
        feature_map.fit(X)
    assert not [name for name in vars(feature_map) if name.endswith("_")]
