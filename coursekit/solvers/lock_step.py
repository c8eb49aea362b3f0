"""Solve many small kernel SVMs together: the pairs of a reduction, its folds, its values of C.

A step of SMO on a few hundred samples is almost all overhead. Here each array has one row for each
problem, so one NumPy operation serves them all. Problems on nearly the same samples, such as the
folds of one pair, form a *family* and read one block of the Gram matrix. A sample that a problem
does not use has both limits at 0, and so never moves.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Indices, Matrix
from coursekit.solvers.gram import ALL, Gram, StoredGram
from coursekit.solvers.kernel_dual import Problem, Solution
from coursekit.solvers.smo import flat_for
from coursekit.solvers.working_sets import CLOSE_GUESS, WHOLE, finish, solve

OVERLAP = 0.7  # two folds of five share 3/4 of their samples, and two pairs about 1/2
BLOCK_ENTRIES = 8e6  # of the Gram blocks held at once: 32 MB in float32
STEP_ENTRIES = 60_000  # problems × samples in one step; so few stay in the cache
FEWEST = 8  # problems; with fewer, one at a time is quicker
STEPS_A_SAMPLE = 3  # then the stragglers are left to `finish`
STEPS_A_CHECK = 12  # between the checks for problems that are done, which copy every array


class Family(NamedTuple):
    """Some samples, in rising order, and the numbers of the problems that use only those."""

    samples: Indices
    members: list[int]


def solve_many(problems: Sequence[Problem], rows: Sequence[Indices]) -> list[Solution]:
    """Problem p is posed on the samples ``rows[p]``, in rising order, of one shared Gram matrix."""
    gram, solutions = problems[0].gram, {}
    for group in _groups(_families(rows)):
        members = [p for family in group for p in family.members]
        if len(members) < FEWEST or len(group[0].samples) > WHOLE:
            for p in members:
                solutions[p] = solve(problems[p]._replace(gram=gram.among(rows[p])))
        else:
            solutions.update(_solve_group(gram, group, problems, rows))
    return [solutions[p] for p in range(len(problems))]


def _families(rows: Sequence[Indices]) -> list[Family]:
    """Put each problem with the first one that shares most of its samples."""
    equal: dict[bytes, list[int]] = {}
    for p, samples in enumerate(rows):
        equal.setdefault(samples.tobytes(), []).append(p)
    families = [Family(rows[members[0]], members) for members in equal.values()]
    merged = [family for family in families if len(family.samples) > WHOLE]
    small = [family for family in families if len(family.samples) <= WHOLE]
    users = np.zeros((1 + max(samples.max() for samples in rows), len(small)), dtype=bool)
    for k, family in enumerate(small):
        users[family.samples, k] = True
    sizes, waiting = np.array([len(family.samples) for family in small]), np.ones(len(small), bool)
    for k, family in enumerate(small):
        if waiting[k]:
            shared = users[family.samples].sum(axis=0)
            near = np.flatnonzero(waiting & (shared >= OVERLAP * np.maximum(sizes, sizes[k])))
            waiting[near] = False
            samples = np.flatnonzero(users[:, near].any(axis=1))
            merged.append(Family(samples, [p for other in near for p in small[other].members]))
    return merged


def _groups(families: list[Family]) -> Iterator[list[Family]]:
    """Families of like size, largest first, as many at a time as the memory allows."""
    families = sorted(families, key=lambda family: -len(family.samples))
    while families:
        m = len(families[0].samples)
        count = 1 if m > WHOLE else int(BLOCK_ENTRIES // m**2)
        yield families[:count]
        families = families[count:]


def _solve_group(
    gram: Gram, group: list[Family], problems: Sequence[Problem], rows: Sequence[Indices]
) -> Iterator[tuple[int, Solution]]:
    m = len(group[0].samples)
    grams = [gram.among(np.resize(family.samples, m)) for family in group]  # padded by repeating
    first = grams[0].block(ALL, ALL, rough=True)
    blocks = np.empty((len(group), m, m), dtype=first.dtype)
    for block, own in zip(blocks, grams, strict=True):
        block[:] = own.block(ALL, ALL, rough=True)

    seats = [(k, p) for k, family in enumerate(group) for p in family.members]
    places = [np.searchsorted(group[k].samples, rows[p]) for k, p in seats]
    bounds = np.zeros((len(seats), m))
    for bound, place, (_, p) in zip(bounds, places, seats, strict=True):
        bound[place] = problems[p].C * problems[p].y
    which, size = np.array([k for k, _ in seats]), STEP_ENTRIES // m
    parts = [slice(start, start + size) for start in range(0, len(seats), size)]
    guesses = [smo_in_step(blocks, which[part], bounds[part]) for part in parts]
    A, steps = (np.concatenate(arrays) for arrays in zip(*guesses, strict=True))

    current = None
    for (k, p), place, a, taken in zip(seats, places, A, steps.tolist(), strict=True):
        if k != current:  # for several problems, it pays to compute the exact block once
            current, exact = k, grams[k]
            if len(group[k].members) > 2:
                exact = StoredGram(exact.block(ALL, ALL))
        yield p, finish(problems[p]._replace(gram=exact.among(place)), a[place], taken)


@np.errstate(all="ignore")  # an overflow spoils only a guess
def smo_in_step(blocks: Matrix, which: Indices, bounds: Matrix) -> tuple[Matrix, Indices]:
    """Guess the duals of many problems by SMO, and count each one's steps.

    Problem p has the (m, m) Gram matrix ``blocks[which[p]]``. Row p of `bounds` holds Cᵢyᵢ, or 0
    for a sample that the problem does not use.
    """
    (count, m), dtype, flat = bounds.shape, blocks.dtype, flat_for(blocks)
    A, steps, live = np.zeros((count, m)), np.zeros(count, dtype=int), np.arange(count)
    low, high = np.minimum(bounds, 0), np.maximum(bounds, 0)
    g, half_diagonal = np.sign(bounds).astype(dtype), np.einsum("kii->ki", blocks)[which] / 2
    may_rise, may_fall = np.where([high > 0, low < 0], 0, -np.inf).astype(dtype)
    for _ in range(0, STEPS_A_SAMPLE * m, STEPS_A_CHECK):
        p, here = np.arange(len(live)) * m, live * m  # where rows start, in flattened arrays
        for _ in range(STEPS_A_CHECK):
            i = (g + may_rise).argmax(axis=1)
            slope = may_fall - g
            slope += g.take(p + i)[:, None]
            K_i = blocks[which, i]
            root = half_diagonal - K_i
            root += half_diagonal.take(p + i)[:, None]
            np.sqrt(root.clip(flat, np.inf, out=root), out=root)
            j = (slope / root).argmax(axis=1)

            at_i, at_j = here + i, here + j
            a_i, a_j, high_i, low_j = A.take(at_i), A.take(at_j), high.take(at_i), low.take(at_j)
            t = slope.take(p + j) / (2 * root.take(p + j) ** 2)
            t = np.fmax(np.minimum(t, np.minimum(high_i - a_i, a_j - low_j)), 0)
            full, empty, moves = t >= high_i - a_i, t >= a_j - low_j, t > 0
            A.put(at_i, np.where(full, high_i, a_i + t))
            A.put(at_j[moves], np.where(empty, low_j, a_j - t)[moves])
            may_fall.put((p + i)[moves], 0)
            may_rise.put((p + j)[moves], 0)
            may_rise.put((p + i)[full], -np.inf)
            may_fall.put((p + j)[empty], -np.inf)
            K_i -= blocks[which, j]
            K_i *= t.astype(dtype)[:, None]
            g -= K_i
        steps[live] += STEPS_A_CHECK
        going = slope.max(axis=1) > CLOSE_GUESS
        if going.sum() < 2:
            break
        if not going.all():
            state = live, which, g, half_diagonal, may_rise, may_fall
            live, which, g, half_diagonal, may_rise, may_fall = (array[going] for array in state)
    return A.clip(low, high), steps
