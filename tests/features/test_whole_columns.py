"""The maps work on whole arrays. Here each is compared with a plain loop, or with a peer."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.preprocessing import PolynomialFeatures

from coursekit.features import NGrams, Polynomial, Standardize, tokenize


@given(st.lists(st.text("abß字😀 ", max_size=60), min_size=1, max_size=5), st.integers(1, 40))
def test_ngrams_of_any_length_are_those_of_a_sliding_window(texts, n):
    phi = NGrams(n).fit([*texts, "abß字😀 " * 8])  # 6⁴⁰ does not fit in 64 bits
    names = phi.get_feature_names_out()
    for text, row in zip(texts, phi.transform(texts).toarray(), strict=True):
        windows = Counter(text[i : i + n] for i in range(len(text) - n + 1))
        assert dict(zip(names[row > 0], row[row > 0], strict=True)) == windows


def test_one_foreign_word_does_not_change_how_the_rest_is_cut():
    text = "".join(f"a{chr(k)}B" for k in range(128))
    assert tokenize(f"{text} é") == [*tokenize(text), "é"]


@pytest.mark.parametrize("degree", [1, 2, 4])
@pytest.mark.parametrize("bias", [False, True])
def test_products_of_many_rows_dense_or_sparse(degree, bias):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 6)) * (rng.random((3000, 6)) < 0.4)
    wanted = PolynomialFeatures(degree, include_bias=bias).fit_transform(X)
    phi = Polynomial(degree=degree, include_bias=bias)
    np.testing.assert_allclose(phi.fit_transform(X), wanted)
    np.testing.assert_allclose(phi.fit_transform(sparse.csr_array(X)).toarray(), wanted)


def test_each_column_of_a_long_table_is_standardised_whatever_its_size():
    z = np.random.default_rng(0).normal(size=(30_000, 1))
    Z = Standardize().fit_transform(z * [1e-200, 1, 0, 1e200] + [0, 1e3, 7, 0])
    np.testing.assert_allclose(Z, (z - z.mean()) / z.std() * [1, 1, 0, 1], atol=1e-9)


@pytest.mark.parametrize("cell", [np.datetime64("2020-01-01"), np.timedelta64(1, "D")])
def test_a_date_among_numbers_is_not_taken_for_one(cell):
    with pytest.raises(ValueError, match="row 1, column 0, but a number is needed"):
        Standardize().fit(np.array([[1.0, 2.0], [cell, 3.0]], dtype=object))
