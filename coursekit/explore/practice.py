"""Problems to work by hand, with boxes for the answers.

The statement and the folded solution are ordinary Markdown outputs, replaced through their display
ids. So they can be read without a kernel; only the boxes and the buttons need one.
"""

import html
import uuid
from collections.abc import Callable
from typing import Any

import ipywidgets
from IPython.display import display

from coursekit import problems
from coursekit.explore.controls import view_of
from coursekit.explore.text_box import TextBox
from coursekit.problems.catalogue import other_ways, renewed
from coursekit.problems.problem import folded, labelled

STAND_IN = "Run this cell in JupyterLab to have your answers checked."
WRAP = {"flex_flow": "row wrap"}


def show_problems(*which: int | str, seed: int | str = 0) -> None:
    """Show problems to practise on. Name each by its id, or all of a lesson's by its number."""
    _show(which, seed, problems.names)


def show_derivations(*which: int | str, seed: int | str = 0) -> None:
    """Show derivations, each with its three ways to work it. Name them as in `show_problems`."""
    _show(which, seed, problems.derivations)


def _show(
    which: tuple[int | str, ...], seed: int | str, of_lesson: Callable[[int], list[str]]
) -> None:
    if not which:
        raise TypeError("Give a lesson's number, such as 2, or an id.")
    names = [name for one in which for name in ([one] if isinstance(one, str) else of_lesson(one))]
    for problem in [problems.make(name, seed) for name in names]:
        Practice(problem).show()


class Practice:
    """One problem: its statement, a box for each part, some buttons, and its solution."""

    def __init__(self, problem: problems.Problem) -> None:
        self._id, self.panel, ways = uuid.uuid4().hex, ipywidgets.VBox(), other_ways(problem.name)
        self.check = ipywidgets.Button(description="Check")
        self.renew = ipywidgets.Button(description="Another version" if ways else "New numbers")
        self.check.on_click(self._judge)
        self.renew.on_click(lambda _: self._change(renewed(self.problem)))
        self.ways = ipywidgets.ToggleButtons(options=list(ways.items()))
        self.ways.value = problem.name if ways else None
        self.ways.observe(
            lambda way: self._change(problems.make(way.new, self.problem.seed)), "value"
        )
        self._lay_out(problem)

    def show(self) -> None:
        self._publish("statement", update=False)
        display(view_of(self.panel, STAND_IN), metadata={"controls": "problem"}, raw=True)
        self._publish("solution", update=False)

    def _lay_out(self, problem: problems.Problem) -> None:
        self.problem = problem
        self.boxes: list[Any] = []
        self.verdicts: list[Any] = []
        rows = [[self.ways]] if self.ways.options else []
        for label, part in labelled(problem):
            if not part.shape:
                continue
            box = TextBox(
                description=label or "Answer",
                placeholder=part.shape,
                continuous_update=False,  # judge on Enter, and not half an answer
                layout={"width": "24em", "max_width": "100%"},
            )
            box.observe(self._judge, names="value")
            self.boxes.append(box)
            self.verdicts.append(ipywidgets.HTML())
            self.choices = {text: self._choice(text, part.several) for text in part.choices}
            rows += [list(self.choices.values()), [box, self.verdicts[-1]]]
        rows += [[self.check, self.renew]] if self.boxes else []
        self.panel.children = [ipywidgets.HBox(row, layout=WRAP) for row in rows if row]

    def _judge(self, cause: Any) -> None:
        for part, box, said in zip(self.problem.parts, self.boxes, self.verdicts, strict=False):
            verdict = part.judge(box.value)
            text = html.escape(f"{'✓' if verdict.right else '✗'} {verdict.message}")
            if not box.value.strip():
                text = verdict.message if cause is self.check else ""
            said.value = f'<span role="status">{text}</span>'

    def _choice(self, text: str, several: bool) -> ipywidgets.Button:
        """A button that types `text`. In an order, a second click takes it out again."""

        def choose(_: Any) -> None:
            box, said = self.boxes[-1], self.verdicts[-1]
            if several:
                rest = [word for word in box.value.upper().split() if word != text]
                box.unobserve(self._judge, names="value")  # or the verdicts would dictate the order
                box.value = " ".join(rest if text in box.value.upper().split() else [*rest, text])
                box.observe(self._judge, names="value")
                said.value = ""
            else:
                box.value = text

        button = ipywidgets.Button(description=text, layout={"width": "3em"})
        button.on_click(choose)
        return button

    def _change(self, problem: problems.Problem) -> None:
        self._lay_out(problem)
        self._publish("statement", update=True)
        self._publish("solution", update=True)

    def _publish(self, role: str, *, update: bool) -> None:
        problem = self.problem
        seed = html.escape(str(problem.seed))
        text = {
            "statement": f"### {problem.title}\n\n{problem.statement}\n\n"
            f"<small>Problem <code>{problem.name}</code>, seed <code>{seed}</code></small>",
            "solution": folded(problem),
        }[role]
        # The metadata tells a page that has no kernel which problem to make.
        metadata = {"coursekit": {"problem": problem.name, "seed": str(problem.seed), "role": role}}
        name = f"{self._id}-{role}"
        display(
            {"text/markdown": text}, metadata=metadata, raw=True, display_id=name, update=update
        )
