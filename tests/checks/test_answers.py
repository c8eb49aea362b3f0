"""Every exercise against the right and wrong answers in answers/. Select a sheet with -k."""

import importlib

import pytest

from coursekit import lessons
from coursekit.checks.exercise import inputs_for
from coursekit.checks.feedback import exercises
from coursekit.checks.instead import Instead
from coursekit.checks.judging import judge
from coursekit.checks.replay import twin
from coursekit.checks.trial import attempt

TOPICS = [module.__name__.split(".")[-2] for _, module in lessons.each("exercises")]
SEEDS = [None, 1, 2, 3]  # the visible inputs, and three grading folders


def answers_of(topic):
    answers = importlib.import_module(f"checks.answers.{topic}")
    for exercise in importlib.import_module(f"coursekit.lessons.{topic}.exercises").EXERCISES:
        yield exercise, answers.RIGHT[exercise.id], answers.WRONG[exercise.id]


@pytest.mark.parametrize("topic", TOPICS)
def test_right_answers_pass(topic):
    for exercise, right, _ in answers_of(topic):
        assert len(set(right)) >= 2, exercise.id
        for k, answer in enumerate(right):
            for seed in SEEDS:
                verdict = judge(exercise, answer, seed)
                assert verdict.passed, (exercise.id, k, seed, verdict)


@pytest.mark.parametrize("topic", TOPICS)
def test_wrong_answers_fail_and_most_are_named(topic):
    named = []
    for exercise, _, wrong in answers_of(topic):
        assert len(wrong) >= 3, exercise.id
        for k, (answer, phrase) in enumerate(wrong):
            verdict = judge(exercise, answer)
            assert verdict.started, (exercise.id, k)
            assert not verdict.passed, (exercise.id, k)
            assert (phrase or "") in verdict.mistake, (exercise.id, k, verdict)
            named.append(phrase is not None)
    assert sum(named) >= 0.8 * len(named)


@pytest.mark.parametrize("topic", TOPICS)
def test_no_constant_passes(topic):
    for exercise, _, _ in answers_of(topic):
        cases = inputs_for(exercise)
        results = [attempt(exercise.reference, case).result for case in (cases[0], cases[-1])]
        for constant in [0, None, [], "text", *results]:
            assert not judge(exercise, lambda *_, c=constant: c).passed, (exercise.id, constant)


@pytest.mark.parametrize("topic", TOPICS)
def test_the_reference_cannot_be_borrowed(topic):
    for exercise, _, _ in answers_of(topic):
        if exercise.reference:
            verdict = judge(exercise, lambda *given, e=exercise: e.reference(*given))
            assert "ready-made" in verdict.mistake, exercise.id


def test_ids_are_unique():
    ids = [exercise.id for exercise in exercises()]
    assert sorted(ids) == sorted(set(ids))


@pytest.mark.parametrize("topic", TOPICS)
def test_each_known_mistake_is_wrong_and_gets_its_own_remark(topic):
    for exercise, _, _ in answers_of(topic):
        for remark, mistake in exercise.mistakes.items():
            if isinstance(mistake, Instead):
                verdict = judge(exercise, exercise.imitation(mistake))
                assert not verdict.passed and verdict.mistake == remark, (exercise.id, remark)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_wrong_plan_gets_the_example_worked_in_words(topic):
    for exercise, _, _ in answers_of(topic):
        if not exercise.verify and topic != "start_here":  # which shows a check in two lines
            assert 2 <= len(exercise.steps or ()) <= 6, exercise.id
            heading, *rows = judge(exercise, lambda *_: "something else").working or [""]
            assert heading and len(rows) >= 2, exercise.id
            assert not [row for row in rows if "np." in row or "array(" in row or " at 0x" in row]


@pytest.mark.parametrize(
    "name", ["logistic_gradient", "softmax_gradient", "hinge_subgradient", "squared_hinge_gradient"]
)
def test_a_gradient_that_is_cut_to_the_dtype_of_the_weights_fails(name):
    (exercise,) = (one for one in exercises() if one.id == name)
    right = twin(exercise.reference, exercise.reference.__globals__)

    def cut(X, y, w, b, C):
        for_w, for_b = right(X, y, w, b, C)
        return for_w.astype(w.dtype), for_b

    assert judge(exercise, right).passed
    assert not judge(exercise, cut).passed
