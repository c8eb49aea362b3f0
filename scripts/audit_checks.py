"""Audit the built-in exercises at full size: every variant of every right answer, 50 seeds.

python scripts/audit_checks.py                       # all of them, which takes hours
python scripts/audit_checks.py rbf_gram kernel_bias  # some
"""

import sys
from pathlib import Path

from coursekit.checks import audit

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from checks.test_auditing import AUDITED, is_editable

if __name__ == "__main__":
    wanted = sys.argv[1:] or list(AUDITED)
    if unknown := set(wanted) - set(AUDITED):
        sys.exit(f"There is no audit of {', '.join(sorted(unknown))}.")
    chosen = (AUDITED[name] for name in wanted)
    sound = [audit(exercise, *filter(is_editable, right)) for exercise, right in chosen]
    sys.exit(not all(sound))
