"""The types of the arguments, and the keywords that each function takes."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any, SupportsIndex, TypedDict

#: The side of the board, or a rectangle as ``(rows, columns)`` or ``"8x10"``.
Size = SupportsIndex | tuple[int, int] | str
#: A name such as ``"b4"``, or ``(row, column)`` from 0 at the top left.
Square = str | tuple[int, int]
File = str | os.PathLike[str]


class _Moves(TypedDict, total=False):
    toroidal: bool
    piece: str | None
    symmetry: str | None


class Rules(_Moves, total=False):
    """The keywords that choose a variant."""

    queens: int | None
    cube: bool


class _Search(_Moves, total=False):
    queen: Square | Iterable[Square] | None
    board: File | Iterable[Any] | None
    kernel: str | None
    threads: int | None


class OnSquare(_Search, total=False):
    """The keywords of a listing in which each solution is a `Board`."""

    fundamental: bool
    limit: int | None


class Listing(OnSquare, Rules):
    """The keywords of `solutions`."""


class SolvingSquare(_Search, total=False):
    """The keywords of a search whose solution is a `Board`."""

    method: str | None
    seed: int | None
    time_limit: float | None
    step_limit: int | None


class Solving(SolvingSquare, Rules):
    """The keywords of `solve`."""


class Planning(_Search, Rules, total=False):
    """The keywords of `plan`."""

    black_rows: int | None
    fundamental: bool
    engine: str | None
    device: str | None
    memory: int | str | None


class Counting(Planning, total=False):
    """The keywords of `count`."""

    checkpoint: File | None
    label: str | None
    executor: Executor | None
    range_seconds: float | None
