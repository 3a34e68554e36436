"""Counts: exact, projected and estimated."""

from __future__ import annotations

import decimal
from typing import TYPE_CHECKING, SupportsIndex, overload

from . import _native
from ._keywords import Counting, Planning, Size
from ._options import checked, known, size, whole
from ._progress import Progress, callback
from ._results import Estimate, Plan

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def count(
    n: Size, *, partials: None = None, progress: Progress = None, **options: Unpack[Counting]
) -> int: ...
@overload
def count(
    n: Size, *, partials: str, progress: Progress = None, **options: Unpack[Counting]
) -> list[int]: ...
def count(
    n: Size, *, partials: str | None = None, progress: Progress = None, **options: Unpack[Counting]
) -> int | list[int]:
    """Count the solutions, as `queens count` does.

    >>> count(8), count(8, fundamental=True), count(8, queen="b4"), count(13, toroidal=True)
    (92, 12, 8, 4524)

    Args:
        n: The side of the board, from 0 to 32, or a rectangle's (rows, columns).
        partials: "first-row" or "black-queens", for a list of the count's parts.
        progress: A function of the share that is done, from 0 to 1, or a tqdm bar.
        toroidal, piece, queens, symmetry, cube: A variant.
        queen: Fixed queens: "b4", (row, column) from 0, or a list of those.
        board: A position to complete: a file, or a text of several lines.
        fundamental: Count the classes under rotation and reflection.
        black_rows: The mask of the rows whose queens stand on black squares.
        checkpoint: A file that records the finished units, and that a later call resumes from.
        label: The name of the machine or the contributor, for the checkpoint.
        executor: A `concurrent.futures.Executor`, whose workers then do the counting.
        range_seconds: About how long a worker counts before it sends its records. 180 by default.
        engine, device, kernel, threads, memory: The resources, which never change the count. With
            an executor they are each worker's, and the device "auto" takes its GPUs if it has any.
    """
    request = size(n) | checked(partials=partials) | known("count", Counting, options)
    for name, needed in ("label", "checkpoint"), ("range_seconds", "executor"):
        if name in request and needed not in request:
            raise ValueError(f"{name} needs the keyword {needed}")
    if "executor" in request:
        # Only now, since the modules that it needs take longer to load than a small count takes.
        from . import _pool

        total, parts = _pool.count(request, callback(progress))
    else:
        total, parts = _native.count(request, callback(progress))
    return total if partials is None else parts


def plan(n: Size, *, progress: Progress = None, **options: Unpack[Planning]) -> Plan:
    """Project the time and the memory of a count, by timing a sample of its work.

    It takes the keywords of `count`, except `partials` and those for checkpoints and pools.
    """
    return Plan(**_native.plan(size(n) | known("plan", Planning, options), callback(progress)))


def estimate(
    n: SupportsIndex,
    *,
    seed: int | None = 1,
    sweeps: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Estimate:
    """Estimate the number of solutions by Monte Carlo, for boards too large to count.

    Args:
        seed: The same seed and sweeps give the same result, on any number of threads.
        sweeps: For each chain. Four times as many halve the error.
    """
    request = {"n": whole("n", n)} | checked(seed=seed, sweeps=sweeps, threads=threads)
    fields = _native.estimate(request, callback(progress))
    digits = decimal.Context(prec=4, Emax=decimal.MAX_EMAX)
    return Estimate(count=digits.exp(decimal.Decimal.from_float(fields["ln_count"])), **fields)
