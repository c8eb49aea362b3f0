"""The benchmark covers everything public, and its rows still run. Nothing here is timed."""

import importlib
from pathlib import Path

import pytest

from coursekit import metrics


@pytest.fixture
def rows(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("rows")


def test_whatever_is_public_has_a_row(rows, monkeypatch):
    assert rows.without_a_row() == []
    monkeypatch.setattr(metrics, "__all__", [*metrics.__all__, "brier"])
    assert rows.without_a_row() == ["brier"]


@pytest.mark.filterwarnings("ignore:::sklearn")
def test_each_row_runs_and_our_objective_is_no_worse(rows):
    for name, row in rows.ROWS.items():
        if row.data is rows.given.mnist or name == "ResNet18":
            continue  # each needs a download
        contest = row.job(row.data(150))
        results = [work() for work in (contest.ours, contest.theirs) if work]
        assert contest.excess is None or contest.excess(*results) <= 1e-5, name
