"""Looking an answer up in a class's keys finds whom judging it for everyone would."""

import pytest

from coursekit import problems
from coursekit.problems.exact import plain
from coursekit.problems.homework import AnswerKeys, personal
from coursekit.problems.problem import floats


@pytest.mark.parametrize("name", [*problems.names(1), *problems.names(2), *problems.names(10)])
def test_the_same_ids_as_by_judging(name):
    versions = {f"u{k}": personal(name, f"u{k}", "week") for k in range(15)}
    keys = AnswerKeys(versions)
    for owner in ("u0", "u7"):
        parts = versions[owner].parts
        exact = [plain(part.value) for part in parts]
        rounded = [", ".join(f"{x:.3f}" for x in floats(part.value)) for part in parts]
        assert owner in keys.right_for(exact)
        for answers in (exact, rounded, ["", *exact[1:]], [exact[0], *["?"] * len(parts[1:])]):
            assert keys.right_for(answers) == [
                id
                for id, version in versions.items()
                if all(p.judge(a).right for p, a in zip(version.parts, answers, strict=True) if a)
            ]
