"""load_table(path, like=data) reads new rows as the training table was read, or refuses."""

import datetime
import pickle
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from coursekit import datasets
from coursekit.datasets import load_table

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NAN = np.nan
TRAINING = """id;ward;region;fee;mass;share;age;Outcome
a1;007;NA;1.250,50 €;5 kg;12%;30;1
a2;012;EU;980,00 €;6,5 kg;40%;-999;0
a3;007;EU;2.400,25 €;7 kg;25%;41;1
a4;012;NA;1.100,00 €;8 kg;30%;52;0
"""
CELLS = {
    "ward": "12",
    "region": "NA",
    "fee": "1.500",
    "mass": "6 kg",
    "share": "20%",
    "age": "-999",
}
MEANT = {"ward": "12", "region": "NA", "fee": 1500.0, "mass": 6.0, "share": 0.2, "age": NAN}


@pytest.fixture
def load(tmp_path):
    def load(text, *target, saved_as="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return load_table(tmp_path / "table.csv", *target, **options)

    return load


@pytest.fixture
def data(load):
    data = load(TRAINING, "outcome", drop=["id"], missing=[-999], keep_na=["region"])
    return pickle.loads(pickle.dumps(data))


def one_row(separator=";", **changes):
    cells = {name: cell for name, cell in (CELLS | changes).items() if cell is not None}
    return f"{separator.join(cells)}\n{separator.join(cells.values())}\n"


def assert_row(new, **changes):
    np.testing.assert_equal(new.X.to_dict("records"), [MEANT | changes])
    assert list(new.X) == new.feature_names == list(MEANT)


@pytest.mark.parametrize("separator", [";", "\t", "|", ","])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_one_row_in_any_form(load, data, separator, encoding):
    new = load(one_row(separator, fee="1.500 €"), saved_as=encoding, like=data)
    assert_row(new)
    assert new.y is None
    assert repr(new) == "Dataset(1 samples, 6 features, no labels)"
    assert "1 row" in new._repr_html_()


def test_columns_go_by_name_and_the_others_are_only_kept_as_written(load, data):
    new = load("AGE;note;Share ;mass;fee;region;ward;id\n-999,0;x;20%;6;1.500;NA;12;007", like=data)
    assert_row(new)
    assert new.as_written.iloc[0].tolist() == [
        "-999,0",
        "x",
        "20%",
        "6",
        "1.500",
        "NA",
        "12",
        "007",
    ]


def test_every_missing_column_is_named(load, data):
    with pytest.raises(ValueError, match="columns 'fee', 'age'"):
        load(one_row(fee=None, age=None), like=data)


def test_a_column_of_gaps_keeps_its_kind(load, data):
    new = load(one_row(ward="", fee="?", mass="-"), like=data)
    assert_row(new, ward=NAN, fee=NAN, mass=NAN)
    assert new.X.dtypes.tolist() == data.X.dtypes.tolist()


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("fee", "1,500.25", 1500.25),
        ("fee", "1,500", None),  # 1.5 by the training file's mark, and saved by another program
        ("age", "035", 35),
        ("share", "0.2", 0.2),
        ("share", "20", None),
        ("age", "35%", None),
        ("fee", "$1500", None),
        ("mass", "6 lb", None),
        ("mass", "$6", None),
        ("age", "old", None),
        ("age", "inf", None),
    ],
)
def test_a_number_is_on_the_training_scale_or_is_refused(load, data, column, cell, value):
    text = one_row("\t", **{"fee": "1500", column: cell})
    if value is None:
        with pytest.raises(ValueError, match=f"Line 2 .* '{column}'"):
            load(text, like=data)
    else:
        assert_row(load(text, like=data), **{column: value})


def test_a_percentage_that_fits_both_ways_gets_a_warning(load):
    data = load("rate,y\n0.2%,a\n90%,b\n", "y")
    with pytest.warns(UserWarning, match="0.5 or 0.005"):
        load("rate\n0.5\n", like=data)


def test_the_files_own_decimal_mark_and_the_option_outrank_the_training_files(load, data):
    assert_row(load(one_row(mass="6.5"), like=data), fee=1.5, mass=6.5)
    assert_row(load(one_row(), like=data, decimal="."), fee=1.5)


def test_rows_that_pandas_wrote_from_the_training_table_come_back(load):
    data = load('x,y\n"1,234",a\n"2,5",b\n', "y")
    assert load(data.X[:1].to_csv(index=False), like=data).X["x"].tolist() == [1.234]


def test_no_row_is_left_out(load):
    data = load("name,a,b,y\np,1,2,u\nq,5,3,v\n", "y", drop=["name"])
    text = "name,a,b,y\np,1,2,u\np,1,2,\n,,,\n\nname,a,b,y\nq,5,7,v\nTotal,7,11,\n"
    with pytest.warns(UserWarning) as said:
        new = load(text, like=data)
    np.testing.assert_equal(new.X["a"].tolist(), [1, 1, NAN, 5, 7])
    assert new.as_written["name"].tolist() == ["p", "p", "", "q", "Total"]
    assert new.y.tolist() == ["u", None, None, "v", None]
    assert [str(w.message).split("line ")[1][0] for w in said] == ["6", "4", "8"]
    assert new.drop_missing().drop_duplicates().as_written["name"].tolist() == ["p", "q", "Total"]
    assert new.select(classes=["v"]).X["b"].tolist() == [7]


def test_a_file_of_one_column(load):
    data = load("mass;y\n0,2;a\n1,5;b\n", "y")
    with pytest.warns(UserWarning, match="line 3"):
        new = load("mass\n1,5\n\n1,250\n\n", like=data)
    np.testing.assert_equal(new.X["mass"].tolist(), [1.5, NAN, 1.25])


@pytest.mark.parametrize(("cell", "expected"), [("1,0", [1]), ("2", [2]), ("", None), ("?", None)])
def test_labels_have_the_training_type(load, data, cell, expected):
    y = load(one_row(outcome=cell), like=data).y
    assert y is expected is None or (y.tolist(), y.dtype.kind) == (expected, "i")


def test_labels_that_were_strings_stay_strings_and_groups_come_along(load):
    data = load("x,who,y\n1,p,1\n2,q,2a\n3,q,1\n", "y", groups="who")
    new = load("y,x,who\n1,4,r\n", like=data)
    assert (new.y.tolist(), new.groups.tolist()) == (["1"], ["r"])
    assert load("x\n4\n", "y", like=data).groups is None
    assert load("x,truth\n4,2a\n", "truth", like=data).y.tolist() == ["2a"]
    with pytest.raises(ValueError, match="'truth'"):
        load("x\n4\n", "truth", like=data)


def test_a_workbook_with_dates_and_stored_numbers(load, tmp_path):
    data = load("day;rate;ward;y\n2024-02-01;12,5%;4;a\n2024-02-01;30%;x;b\n", "y")
    book = openpyxl.Workbook()
    book.active.append(["About the ward"])
    sheet = book.create_sheet()
    for row in (["ward", "day", "rate"], [], [4, datetime.datetime(2024, 2, 1), 0.125]):
        sheet.append(row)
    book.save(tmp_path / "new.xlsx")
    with pytest.warns(UserWarning, match="line 2"):
        new = load_table(tmp_path / "new.xlsx", like=data)
    assert new.X.iloc[1].tolist() == ["2024-02-01", 0.125, "4"]
    with pytest.warns(UserWarning, match="'01/02/2024'"):
        load("day,rate,ward\n01/02/2024,12%,4\n", like=data)


@pytest.mark.parametrize("encoding", ["windows-1250", "utf-8"])
def test_the_training_files_separator_and_code_page_are_tried(load, encoding):
    form = {"saved_as": "windows-1250", "encoding": "windows-1250", "separator": " "}
    data = load("town x y\nPlzeň 1 a\nBrno 2 b\n", "y", **form)
    assert load("x town\n1 Plzeň\n", saved_as=encoding, like=data).X["town"].tolist() == ["Plzeň"]


def test_a_column_never_stands_in_for_another(load):
    data = load("a,A,y\n1,2,u\n3,4,v\n", "y")
    assert load("A,a\n5,6\n", like=data).X.iloc[0].tolist() == [6, 5]
    with pytest.raises(ValueError, match="column 'A'"):
        load("a,z\n5,6\n", like=data)
    with pytest.raises(ValueError, match="2 columns named 'a'"):
        load("a,A,a\n5,6,7\n", like=data)
    twice = load("a,a,y\n1,2,u\n3,4,v\n", "y")
    assert load("a,a\n5,6\n", like=twice).X.iloc[0].tolist() == [5, 6]


def test_a_selection_needs_only_its_own_columns(load, data):
    part = data.select(classes=[1], features=["age", "fee"]).drop_missing()
    np.testing.assert_equal(load("fee;age\n1.500;-999\n", like=part).X.values, [[NAN, 1500]])


@pytest.mark.parametrize("name", ["penguins", "car", "iris", "wine", "height_weight"])
def test_bundled_tables(load, name):
    data = getattr(datasets, f"load_{name}")()
    table = pd.DataFrame(data.X[:3], columns=data.feature_names)
    new = load(table.iloc[:, ::-1].to_csv(index=False), like=data)
    assert type(new.X) is type(data.X)
    assert np.asarray(new.X).tolist() == np.asarray(data.X[:3]).tolist()


def test_texts(load):
    sms = datasets.load_sms_spam()
    assert load("text\nhi, you\n?\n12\n", like=sms).X.tolist() == ["hi, you", "?", "12"]
    assert load("label,text\nspam,win\n", like=sms).y.tolist() == ["spam"]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_table_that_an_earlier_release_pickled(load, release):
    old = pickle.loads((Path(__file__).parent / f"released/table-{release}.pickle").read_bytes())
    assert repr(old.drop_duplicates()) == "Dataset(4 samples, 6 features, 2 classes)"
    text = one_row(fee="1.500,00", outcome="1")
    new = load(text, like=old, missing=[-999])
    assert_row(new, mass="6 kg" if old.X["mass"][0] == "5 kg" else 6)
    assert new.y.tolist() == [1]
    with pytest.warns(UserWarning, match=r"missing=\[-999\]"):
        load(text, like=old)


def test_a_table_that_2_0_0_pickled_remembers_how_it_was_read(load):
    old = pickle.loads((Path(__file__).parent / "released/table-2.0.0.pickle").read_bytes())
    assert_row(load(one_row(fee="1.500,00", outcome="1"), like=old))


def test_what_cannot_be_done_is_refused(load, data):
    for options, message in [
        ({}, "like="),
        ({"like": data.X}, "like=data"),
        ({"like": data, "drop": ["ward"]}, "drop"),
        ({"like": datasets.load_molecules()}, "columns"),
    ]:
        with pytest.raises(ValueError, match=message):
            load(one_row(), **options)
    with pytest.raises(ValueError, match="no row"):
        load(";".join(CELLS), like=data)


def test_a_label_is_spelt_as_in_training(load):
    data = load("x,y\n1.5,yes\n2.5,no\n3.5,yes\n4.5,no\n", "y")
    assert load("x,y\n1,YES\n2,No\n", like=data).y.tolist() == ["yes", "no"]
