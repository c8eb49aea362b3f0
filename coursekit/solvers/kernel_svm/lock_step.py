"""Solve many small kernel SVMs together: the binary problems of a reduction.

A step of SMO on a few hundred samples is almost all overhead. Here each array has one row for each
problem, so one NumPy operation serves them all, and all read from one Gram matrix.

To make that reading quick, samples that the same problems use (one class, say) are laid side by
side, in *runs* of equal length. A problem is then a short list of runs. The places that pad a run
or a list have both limits at 0, and so never move.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Matrix, Vector
from coursekit.core.certificate import SVMFit
from coursekit.solvers.gram import ALL, Gram, Positions, StoredGram
from coursekit.solvers.kernel_svm.dual import Problem
from coursekit.solvers.kernel_svm.quick_smo import flat_for
from coursekit.solvers.kernel_svm.working_sets import CLOSE_GUESS, WHOLE, Guess, finish, solve

LARGEST_SHARED = 5500  # samples; their rough Gram matrix takes 120 MB, or twice that in float64
LARGEST_EXACT = 2500  # samples; their exact Gram matrix takes 50 MB
FEWEST = 8  # problems; with fewer, one at a time is quicker
STEP_ENTRIES = 60_000  # problems × samples in one step; so few stay in the cache
STEPS_A_SAMPLE = 2  # then the rest is left to `finish`
STEPS_A_CHECK = 12  # between the checks for problems that are done, which copy every array
SETTLED_GUESS = 0.3  # the KKT violation that will do, once no dual meets or leaves a limit
STRAGGLERS = 0.1  # of the problems; so few are not worth the overhead of a step
RUN_COST = 4  # finding a run takes about as long as working on this many samples


def solve_many(problems: Sequence[Problem], rows: Sequence[Indices]) -> list[SVMFit]:
    """Problem p is posed on the samples ``rows[p]``, none twice, of one shared Gram matrix.

    They guess in lock step, if there are enough of them and the memory allows, and finish alone.
    """
    on_rows: dict[bytes, list[int]] = {}
    for p, own in enumerate(rows):
        on_rows.setdefault(own.tobytes(), []).append(p)
    gram, alike, fits = problems[0].gram, list(on_rows.values()), {}
    n, exact, guesses = gram.shape[0], None, {}
    if len(problems) >= FEWEST and n <= LARGEST_SHARED:
        layout = Layout(n, [rows[members[0]] for members in alike])
        laid_out = gram.among(layout.order)
        with np.errstate(all="ignore"):  # an overflow shows in the certificates
            # Each problem needs the exact kernel values of its support vectors, and they overlap.
            exact = laid_out.whole() if n <= LARGEST_EXACT else None
            rough = laid_out.whole(rough=True) if exact is None else gram.rounded(exact)
            guesses = _guess_together(rough, layout, problems, alike)
    for k, members in enumerate(alike):
        part = gram.among(rows[members[0]]) if exact is None else Selected(exact, layout, k)
        if len(members) > 1 and part.shape[0] <= WHOLE:  # as in one-versus-rest
            with np.errstate(all="ignore"):
                part = StoredGram(part.whole())
        for p in members:
            problem = replace(problems[p], gram=part)
            fits[p] = finish(problem, guesses[p]) if guesses else solve(problem)
    return [fits[p] for p in range(len(problems))]


class Layout:
    """Places for n samples, in runs of equal `length`, such that no selection splits a run.

    `order` gives the sample at each place. For selection k, ``runs[k]`` lists its runs, and
    ``where[k]`` says where in those its samples are.
    """

    def __init__(self, n: int, selections: list[Indices]) -> None:
        cell = np.zeros(n, dtype=np.uint64)
        marks = np.random.default_rng(0).integers(2**63, size=len(selections), dtype=np.uint64)
        for rows, mark in zip(selections, marks, strict=True):
            cell[rows] += mark  # samples get the same sum if the same selections hold them
        sizes = np.unique(cell, return_counts=True)[1]
        lengths = np.arange(1, 65)
        padded = -(-sizes // lengths[:, None]) * lengths[:, None]
        best = np.argmin(padded.sum(axis=1) * (1 + RUN_COST / lengths))
        self.length, padding = int(lengths[best]), padded[best] - sizes
        places = np.empty(n, dtype=int)
        places[np.argsort(cell)] = np.arange(n) + np.repeat(np.cumsum(padding) - padding, sizes)
        self.order = np.zeros(padded[best].sum(), dtype=int)
        self.order[places] = np.arange(n)
        self.places = [places[rows] for rows in selections]
        self.runs, self.where = [], []
        for own in self.places:
            run, offset = np.divmod(own, self.length)
            self.runs.append(np.flatnonzero(np.bincount(run)))
            self.where.append(self.runs[-1].searchsorted(run) * self.length + offset)


class Selected(StoredGram):
    """The Gram matrix of selection k, read in runs from K, which is that of all the places."""

    def __init__(self, K: Matrix, layout: Layout, k: int) -> None:
        places, self.runs, self.where = layout.places[k], layout.runs[k], layout.where[k]
        self.pieces, self.firsts = K.reshape(-1, layout.length), places * (len(K) // layout.length)
        self.shape, self.sizes = (len(places), len(places)), abs(K.diagonal()[places])

    def _padded(self, rows: Positions) -> Matrix:
        pieces = self.pieces.take(self.firsts[rows, None] + self.runs, axis=0)
        return pieces.reshape(-1, len(self.runs) * self.pieces.shape[1])

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self._padded(rows).take(self.where[columns], axis=1)

    def among(self, rows: Indices) -> Gram:
        return StoredGram(self.block(rows, rows))

    def whole(self, *, rough: bool = False) -> Matrix:
        return self.block(ALL, ALL)

    def times(
        self, columns: Indices, a: Any, *, rows: Positions = ALL, rough: bool = False
    ) -> Vector:
        return (self._padded(columns).T @ a)[self.where[rows]]  # K is symmetric


def _guess_together(
    K: Matrix, layout: Layout, problems: Sequence[Problem], alike: list[list[int]]
) -> dict[int, Guess]:
    seats = [(p, layout.runs[k], layout.where[k]) for k, same in enumerate(alike) for p in same]
    seats.sort(key=lambda seat: -len(seat[2]))
    guesses: dict[int, Guess] = {}
    while seats:
        count = max(FEWEST, STEP_ENTRIES // (layout.length * len(seats[0][1])))
        group, seats = seats[:count], seats[count:]
        all_runs = np.zeros((len(group), max(len(runs) for _, runs, _ in group)), dtype=int)
        bounds = np.zeros((len(group), all_runs.shape[1] * layout.length))
        for k, (p, runs, where) in enumerate(group):
            all_runs[k, : len(runs)], bounds[k, where] = runs, problems[p].C * problems[p].y
        A, G, steps = smo_in_step(K, all_runs, bounds)
        for k, (p, _, where) in enumerate(group):
            guesses[p] = Guess(A[k, where], G[k, where], int(steps[k]))
    return guesses


def smo_in_step(K: Matrix, runs: Indices, bounds: Matrix) -> tuple[Matrix, Matrix, Indices]:
    """`smo_steps` from 0 for many problems: their duals, gradients and numbers of steps.

    Row p of `runs` lists the runs of K that problem p uses. Row p of `bounds` holds Cᵢyᵢ for each
    place in those runs, or 0 where there is padding.
    """
    (count, m), length = bounds.shape, bounds.shape[1] // runs.shape[1]
    places = (runs[:, :, None] * length + np.arange(length)).reshape(count, m)
    pieces, pieces_a_row = K.reshape(-1, length), len(K) // length
    A, steps, live = np.zeros((count, m)), np.zeros(count, dtype=int), np.arange(count)
    low, high = np.minimum(bounds, 0), np.maximum(bounds, 0)
    G, half_diagonal = np.sign(bounds).astype(K.dtype), K.diagonal()[places] / 2
    may_rise, may_fall = np.where([high > 0, low < 0], 0, -np.inf).astype(K.dtype)
    g, flat = G.copy(), np.full(G.shape, flat_for(K), dtype=K.dtype)

    def kernel_rows(at: Indices) -> Matrix:
        first = places.take(at) * pieces_a_row
        return pieces.take(first[:, None] + runs, axis=0).reshape(-1, m)

    for _ in range(0, STEPS_A_SAMPLE * m, STEPS_A_CHECK):
        # Where each live problem starts, in the flattened arrays of the live ones and of all.
        among_live, among_all = np.arange(len(live)) * m, live * m
        could_rise, could_fall = may_rise.copy(), may_fall.copy()
        for _ in range(STEPS_A_CHECK):
            i = (g + may_rise).argmax(axis=1)
            i, at_i = among_live + i, among_all + i
            slope = may_fall - g
            slope += g.take(i)[:, None]
            K_i = kernel_rows(at_i)
            root = half_diagonal - K_i
            root += half_diagonal.take(i)[:, None]
            np.sqrt(np.maximum(root, flat[: len(root)], out=root), out=root)
            j = (slope / root).argmax(axis=1)
            j, at_j = among_live + j, among_all + j

            a_i, a_j, high_i, low_j = A.take(at_i), A.take(at_j), high.take(at_i), low.take(at_j)
            room_i, room_j = high_i - a_i, a_j - low_j
            t = slope.take(j) / (2 * root.take(j) ** 2)
            t = np.fmax(np.minimum(t, np.minimum(room_i, room_j)), 0)
            full, empty, moves = t >= room_i, t >= room_j, t > 0
            A.put(at_i, np.where(full, high_i, a_i + t))
            A.put(at_j[moves], np.where(empty, low_j, a_j - t)[moves])
            may_fall.put(i[moves], 0)
            may_rise.put(j[moves], 0)
            may_rise.put(i[full], -np.inf)
            may_fall.put(j[empty], -np.inf)
            K_i -= kernel_rows(at_j)
            K_i *= t.astype(K.dtype)[:, None]
            g -= K_i
        G[live], steps[live] = g, steps[live] + STEPS_A_CHECK
        # A guess need only tell which duals are at a limit. Once that is steady, it is nearly done.
        settled = ((may_rise == could_rise) & (may_fall == could_fall)).all(axis=1)
        going = slope.max(axis=1) > np.where(settled, SETTLED_GUESS, CLOSE_GUESS)
        if going.sum() < max(2, STRAGGLERS * count):
            break
        if not going.all():
            state = live, runs, g, half_diagonal, may_rise, may_fall
            live, runs, g, half_diagonal, may_rise, may_fall = (array[going] for array in state)
    return A.clip(low, high), G, steps
