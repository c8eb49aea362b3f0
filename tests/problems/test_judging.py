"""Typed answers: what is accepted, what is refused, and what the student is told."""

from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textbook.test_numpy_alone import run

from coursekit.problems import Part
from coursekit.problems.exact import log, root


def judge(value, typed, **mistakes):
    return Part("", value, "", mistakes).judge(typed)


RIGHT = [
    (F(3, 4), ["3/4", "0.75", "0,75", ".75", " 6 / 8 ", "¾", "75%", "ρ = 3/4", "7.5e-1", "0.75."]),
    (F(-2), ["-2", "−2", "–2", "- 2", "(-2)", "[-2]", "-2.0", "1 - 3", "-2^2/2", "b=-2"]),
    (F(2, 3), ["0.667", "0.666", "0,6667", "0.66667", "66.7%"]),
    (F(1, 16), ["0.0625", "0.062", "0.063", "2**-4"]),
    (root(2), ["sqrt(2)", "√2", "SQRT 2", "2/sqrt(2)", "2^(1/2)", "1.414", "2^0.5"]),
    (root(5, F(2, 5)), ["2/√5", "2√5/5", "2/5 sqrt(5)", "(2/5)sqrt(5)", "2·√5/5", "2/2.236"]),
    (log(F(9, 4)), ["log(9/4)", "2 ln(3/2)", "-log(4/9)", "log 9 - log 4", "2log(1,5)"]),
    ([F(1), F(-2)], ["(1, -2)", "1,-2", "[1 -2]", "1; -2", "1\n-2", "w = (2, -4)/2", "-(-1, 2)"]),
    ([F(1, 2), F(3)], ["0,5; 3", "0,5 3", "(0,5, 3)", "0.5,3", "1/2,3", "1/2 (1, 6)"]),
    ([F(0), F(75)], ["0,75"]),
    ([F(1), F(4), F(2)], ["1,4,2", "1 4 2", "(1,4, 2)"]),
    ([[F(1), F(2)], [F(2), F(5)]], ["1 2; 2 5", "[[1,2],[2,5]]", "[[1, 2],\n [2, 5]]", "1,2;2,5"]),
]


@pytest.mark.parametrize(("value", "typed"), [(v, t) for v, texts in RIGHT for t in texts])
def test_a_right_answer_in_any_usual_spelling(value, typed):
    assert judge(value, typed) == (True, "Right.", None)


@pytest.mark.parametrize(
    ("value", "typed", "said"),
    [
        (F(3, 4), "0.751", "Close"),
        (F(3, 4), "0.7501", "Close"),
        (F(2, 3), "0.67", "three decimals"),
        (F(1, 135), "0.008", "Close"),
        (F(4, 63), "1/16", "read as 0.0625"),
        (F(1, 135), "1/136", "Not yet"),
        (F(212), "211.9999", "Close"),
        ([F(1), F(2), F(3)], "1, 5, 3", "Only entry 2 is wrong"),
        ([F(1), F(2)], "1", "2 numbers"),
        ([F(1), F(2), F(3)], "1,2 3,4 5,6 7", "needs a space after it"),
        ([F(1), F(2)], "b = 1, w = 2", "Leave out the names"),
        (F(2), "b = 1, w = 2", "Leave out the names"),
        (F(3, 2), "1 1/2", "Yours has 2"),
        (F(1, 2), "1½", "mixed number"),
        (log(F(3, 2)), "log 3/2", "Add brackets"),
        (log(8), "log2(3)", "Add brackets"),
        (root(5, F(1, 2)), "1/2√5", "Add brackets"),
        (F(1), "", "no answer"),
        (F(1), "(1", "bracket"),
        (F(1), "1 +", "stops too soon"),
        (F(1), "one", "“one” is not understood"),
        (F(1), "1/0", "no value"),
        (F(1), "sqrt(-1)", "no value"),
        (F(1), "9^9^9^9", "no value"),
        (F(1), "1e999", "cannot be read"),
        (F(1), "nan", "not understood"),
        (F(1), "1" * 10**6, "too long"),
        (F(1), "len('a')", "not understood"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_refused_is_explained(value, typed, said):
    verdict = judge(value, typed)
    assert not verdict.right and said in verdict.message


def test_a_mistake_is_named_even_when_it_is_rounded():
    assert judge(root(2), "0,707", halved=root(F(1, 2))) == (False, "Not yet. halved", "halved")


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"0123456789 .,;()+-*/^%=e√½²\n", "log", "exp", "pi"])).map("".join)
)
def test_no_text_raises_an_error(typed):
    assert judge([F(1), F(2)], typed).message and judge(F(1), typed).message


def test_problems_need_numpy_alone():
    done = run("""
from coursekit import problems
parts = [part for name in problems.names() for part in problems.make(name, "ab123").parts]
print(*{part.judge(part.answer).message for part in parts})
""")
    assert done.stdout == "Right.\n", done.stderr
