"""Queens on a board. Rows and columns count from 0 at the top left."""

from __future__ import annotations

import functools
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, SupportsIndex, overload

# `_options` calls back into this module, so neither takes names from the other while it loads.
from . import _native, _options

_MOST_ROWS = 10_000_000
# A larger board would be a blur in a notebook, and would fill a terminal.
_MOST_ROWS_SHOWN = 100
# As the field `position` of a count has it.
_GRID_ON_ONE_LINE = re.compile(r"[Qx.]{3,}(/[Qx.]{3,}){2,}")


@functools.total_ordering
class Board(Sequence[int]):
    """An n × n board with one queen in each row: a sequence of their columns, from 0.

    The queens may attack each other. Boards cannot be changed, and sort in lexicographic order.
    """

    __slots__ = ("_columns",)
    _columns: tuple[int, ...]

    def __init__(self, columns: Iterable[SupportsIndex]) -> None:
        given = _options.items("columns", columns, "a sequence of integers", _MOST_ROWS)
        self._columns = tuple(_options.whole("a column", column) for column in given)
        if given and (last := max(self._columns)) >= len(given):
            raise ValueError(
                f"column {last} is off a board of {len(given)} rows: they count from 0"
            )

    @staticmethod
    def parse(board: str) -> Board:
        """Read any text that `queens check` reads. Columns in such a text count from 1."""
        return trusted(_native.read(_options.text("board", board)))

    @property
    def columns(self) -> tuple[int, ...]:
        """The column of each row's queen, from 0."""
        return self._columns

    @property
    def n(self) -> int:
        """The side of the board."""
        return len(self._columns)

    @property
    def queens(self) -> tuple[tuple[int, int], ...]:
        """Each queen's (row, column)."""
        return tuple(enumerate(self._columns))

    def orbit(self) -> list[Board]:
        """The different boards that turning and reflecting this one gives, the least first."""
        return [trusted(columns) for columns in _native.orbit(self._columns)]

    def format(self, format: str) -> str:
        """The board as the command writes it, in a format such as "algebraic" or "svg"."""
        return _native.write(self._columns, _options.text("format", format))

    def __len__(self) -> int:
        return len(self._columns)

    def __iter__(self) -> Iterator[int]:
        return iter(self._columns)

    @overload
    def __getitem__(self, row: int) -> int: ...
    @overload
    def __getitem__(self, row: slice) -> tuple[int, ...]: ...
    def __getitem__(self, row: int | slice) -> int | tuple[int, ...]:
        return self._columns[row]

    def __bool__(self) -> bool:
        # So that `if solve(0)` does not take the empty board for no solution.
        return True

    def __eq__(self, other: object) -> bool:
        return self._columns == other._columns if isinstance(other, Board) else NotImplemented

    def __lt__(self, other: Board) -> bool:
        return self._columns < other._columns if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self._columns,)

    def __repr__(self) -> str:
        if self.n <= _MOST_ROWS_SHOWN:
            return f"Board({list(self._columns)})"
        return f"<Board of {self.n} rows: {', '.join(map(str, self._columns[:10]))}, ...>"

    def __str__(self) -> str:
        return self.format("board") if self.n <= _MOST_ROWS_SHOWN else repr(self)

    def _repr_svg_(self) -> str | None:
        return self.format("svg") if self.n <= _MOST_ROWS_SHOWN else None


class WeightedBoard(Board):
    """The best solution that a search with weights has found."""

    __slots__ = ("optimal", "weight")

    def __init__(self, columns: Iterable[SupportsIndex], weight: float, optimal: bool) -> None:
        super().__init__(columns)
        #: The sum of its squares' weights.
        self.weight = weight
        #: Whether it is proved that no solution is better.
        self.optimal = optimal

    def __reduce__(self) -> tuple[Any, ...]:
        return WeightedBoard, (self._columns, self.weight, self.optimal)

    def __repr__(self) -> str:
        return f"<{super().__repr__()}, weight={self.weight}, optimal={self.optimal}>"


@dataclass(frozen=True, order=True)
class Placement:
    """Queens on a rectangle or in a cube, or any number of them on a square."""

    #: (rows, columns), or (n, n, n).
    shape: tuple[int, ...]
    #: Each queen's (row, column), or (layer, row, column).
    queens: tuple[tuple[int, ...], ...]


def trusted(columns: tuple[int, ...]) -> Board:
    """The board of columns that the library gave, and that need no check."""
    board = Board.__new__(Board)
    board._columns = columns
    return board


def from_native(found: tuple[int, ...] | dict[str, Any]) -> Any:
    if isinstance(found, tuple):
        return trusted(found)
    return Placement(tuple(found["shape"]), tuple(map(tuple, found["queens"])))


def to_native(board: Any) -> Any:
    """A board's columns, a placement's shape and queens, or a text for the library's reader."""

    def numbers(name: str, given: object) -> list[int]:
        axes = _options.items(name, given, "a tuple of integers", 3)
        return [_options.whole(name, number) for number in axes]

    if isinstance(board, Placement):
        queens = _options.items("queens", board.queens, "a sequence of tuples", _MOST_ROWS)
        shape = numbers("shape", board.shape)
        return {"shape": shape, "queens": [numbers("a queen", queen) for queen in queens]}
    if isinstance(board, str):
        return board
    if isinstance(board, Board):
        return board.columns
    rows = _rows("board", board, "a sequence of integers, a grid or a text")
    return _as_text("board", rows) if rows and _is_row(rows[0]) else Board(rows).columns


def position_argument(name: str, value: Any) -> bytes | Path:
    """The text of a position, or the file that has it."""
    if isinstance(value, str) and ("\n" in value or _GRID_ON_ONE_LINE.fullmatch(value)):
        return value.encode()
    if isinstance(value, str | os.PathLike):
        return Path(value)
    if isinstance(value, Board):
        return value.format("board").encode()
    rows = _rows(name, value, "a path, a text or a grid")
    if not all(map(_is_row, rows)):
        raise TypeError(f"{name} must have a string or a list of cells for each row")
    return _as_text(name, rows).encode()


def _rows(name: str, value: Any, wanted: str) -> list[Any]:
    # Iterating over a DataFrame gives its labels, and over a numpy.matrix gives matrices.
    array = value.to_numpy() if hasattr(value, "to_numpy") else value
    rows = array.tolist() if hasattr(array, "tolist") else array
    return _options.items(name, rows, wanted, _MOST_ROWS)


def _is_row(item: object) -> bool:
    return isinstance(item, Iterable)


def _as_text(name: str, rows: list[Any]) -> str:
    """The rows as a file would have them: strings as lines, and cells as JSON."""
    if all(isinstance(row, str) for row in rows):
        is_squares = all(re.fullmatch(r"[a-zA-Z]\d+", row) for row in rows)
        # In a string with no other gap, a space is an empty square.
        is_drawn = all(len(row) == len(rows) for row in rows)
        lines = [row.replace(" ", ".") for row in rows] if is_drawn else rows
        return (" " if is_squares else "\n").join(lines)
    return json.dumps([_plain(name, row) for row in rows], ensure_ascii=False)


def _plain(name: str, item: Any, depth: int = 1) -> Any:
    """A row, a layer or a cell in the types of JSON. A cell with nothing in it is empty."""
    value = item.tolist() if hasattr(item, "tolist") else item
    if isinstance(value, str):
        return value.strip() or "."
    if value is None or type(value).__name__ == "NAType" or value != value:
        return "."
    if isinstance(value, int | float):
        return value
    if depth > 2:
        raise _options.wrong_type(f"a cell of {name}", "a string or a number", value)
    return [_plain(name, cell, depth + 1) for cell in _rows(name, value, "a grid")]
