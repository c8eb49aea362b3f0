"""A column that is read whole gives what its cells give one by one."""

import gc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.datasets import load_table
from coursekit.datasets.cells import MARKS, Column, parse_number
from coursekit.datasets.packed import columns_of

CELLS = st.from_regex(r"\A[-+ ]?[0-9]{0,4}([.,][0-9]{0,4}){0,2}(e-?[0-9]{1,3}|-)?\Z")


@given(st.lists(CELLS | st.sampled_from(["", "NA", "1.234", "12"]), min_size=1, max_size=4))
def test_a_whole_column_reads_as_its_cells_do(cells):
    (packed,) = columns_of([[cell] for cell in cells], [{"NA"}], packed=True)
    tidy = [None if cell.strip() in ("", "NA") else cell.strip() for cell in cells]
    assert list(packed) == tidy
    column = Column("x", packed, range(len(cells)), more_gaps=())
    for mark in MARKS:
        assert (mark in column.fitting) == all(parse_number(c, mark) is not None for c in tidy if c)
        wanted = np.array([cell and parse_number(cell, mark) for cell in tidy], dtype=float)
        np.testing.assert_array_equal(column.values(mark), wanted)


def test_a_long_table_loses_its_total_and_nothing_else(tmp_path):
    X = np.random.default_rng(0).random((20_000, 3)).round(4)
    rows = [f"{a},{b},{c},{'yes' if a > b else 'no'}" for a, b, c in X]
    total = ",".join(f"{value:.4f}" for value in X.sum(axis=0))
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c,y", *rows, f"{total},Total"]))
    with pytest.warns(UserWarning, match="Left out line 20002") as caught:
        data = load_table(tmp_path / "t.csv", "y")
    assert np.array_equal(data.X, X) and caught[0].filename == __file__
    with pytest.raises(ValueError, match="columns of"):
        load_table(tmp_path / "t.csv", "z")
    assert gc.isenabled()
