"""A problem of your own. Copy this file, and change it.

In a lesson:  explore.show_problems("mean_of_three")
In a sheet:   # problem: mean_of_three, 2 points
In an exam:   coursekit exam --problems mean_of_three --out midterm

A file goes to students whole, so keep an exam's problems in a file of their own.
"""

from coursekit.problems import Dice, Draft, Part, require, tex


# The function's name is the problem's id. The first line of its docstring is the title.
def mean_of_three(dice: Dice) -> Draft:
    """The mean of three samples."""
    # Draw every number from dice, so that a student gets the same numbers each time.
    x = dice.array(-5, 9, 3)  # three whole numbers from -5 to 9, as exact fractions
    require(len(set(x)) == 3)  # if this is false, the numbers are drawn again
    total = x.sum()
    return Draft(
        # Texts are Markdown, with formulas between dollars. tex writes a value as a formula.
        f"A feature has the values ${tex(x)}$ in three samples.",
        Part(
            question="What is its mean?",
            value=total / 3,  # a number, a vector or a matrix
            working=f"The sum is ${tex(total)}$. Divide it by the 3 samples.",
            # What to say to a student who gives one of these values.
            mistakes={"That is the sum. Divide it by the number of samples.": total},
            points=2,
        ),
        # More parts may follow.
    )


RECIPES = [mean_of_three]  # every problem of this file
