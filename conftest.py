"""Settings for the whole test run: unit tests, doctests and notebooks."""

import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--pretrained", action="store_true", help="also run the tests that download real models"
    )


def pytest_collection_modifyitems(config, items):
    if not (config.getoption("--pretrained") or os.environ.get("CI")):
        for item in items:
            if item.get_closest_marker("pretrained"):
                item.add_marker(pytest.mark.skip(reason="downloads a model; pass --pretrained"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def fail_if_skipped_in_ci(report):
    """CI installs everything, so a skip there means that something went untested."""
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report
