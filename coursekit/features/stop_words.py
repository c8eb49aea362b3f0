"""Words that are too common to say what a text is about."""

from collections.abc import Collection
from typing import Any

from coursekit.features.tokens import tokenize

# Articles, pronouns, auxiliaries, prepositions, conjunctions, and what an apostrophe cuts off.
# "No" and "not" are left out on purpose: they turn a meaning round.
ENGLISH = """
    a an the this that these those some any each such
    i me my myself we us our you your he him his she her it its they them their
    who whom whose which what when where why how there here
    am is are was were be been being have has had having do does did will would shall should
    can could may might must
    about as at by for from in into of on onto to with
    and or but if so than then because while
    d ll m re s ve
"""


def as_stop_words(stop_words: Any) -> frozenset[str]:
    """The option `stop_words` (None, "english" or a list) as a set of words from `tokenize`."""
    if stop_words is None:
        return frozenset()
    if isinstance(stop_words, str):
        if stop_words == "english":
            return frozenset(ENGLISH.split())
    elif isinstance(stop_words, Collection) and all(isinstance(word, str) for word in stop_words):
        return frozenset(tokenize(" ".join(stop_words)))
    raise ValueError(
        f'stop_words={stop_words!r} was given, but None, "english" or a list of words is needed.'
    )
