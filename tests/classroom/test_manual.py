"""What the manual must say, because the program cannot see to it."""

from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("page", "phrases"),
    [
        ("students.md", ["```powershell\npy -m venv .venv; "]),
        ("grading.md", ["Ubuntu 24.04", "/etc/apparmor.d/bwrap", "userns,", "reload apparmor"]),
        ("marking.md", ["Moodle skips rows that were graded after you downloaded"]),
        ("limits.md", ["under Wine"]),
    ],
    ids=["PowerShell", "bubblewrap on Ubuntu", "rows that Moodle skips", "Wine"],
)
def test_the_manual_says_it(page, phrases):
    text = (DOCS / page).read_text(encoding="utf-8")
    assert [phrase for phrase in phrases if phrase not in text] == []
