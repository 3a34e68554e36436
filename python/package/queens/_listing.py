"""The solutions themselves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from . import _native
from ._boards import Board, Placement, from_native, to_native
from ._keywords import Listing, OnSquare, Rules, Size
from ._options import known, size
from ._progress import Progress, callback

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@overload
def solutions(n: SupportsIndex, **options: Unpack[OnSquare]) -> Iterator[Board]: ...
@overload
def solutions(n: Size, **options: Unpack[Listing]) -> Iterator[Board | Placement]: ...
def solutions(n: Size, **options: Any) -> Iterator[Board | Placement]:
    """The solutions in lexicographic order, found as they are asked for.

    >>> list(solutions(4))
    [Board([1, 3, 0, 2]), Board([2, 0, 3, 1])]

    Each is a `Board`, or a `Placement` on a rectangle, in a cube, or with a number of `queens`.

    Args:
        limit: Stop after this many.
        fundamental: Give only the least of each class under rotation and reflection.
        toroidal, piece, queens, symmetry, cube, queen, board, kernel, threads: As for `count`.
    """
    return map(from_native, _native.Listing(size(n) | known("solutions", Listing, options)))


def solutions_array(
    n: SupportsIndex, *, progress: Progress = None, **options: Unpack[OnSquare]
) -> NDArray[numpy.int8]:
    """The boards of `solutions` as a NumPy array of int8, with a row of columns for each.

    >>> solutions_array(8).shape
    (92, 8)
    """
    try:
        import numpy
    except ImportError as error:
        raise ImportError("solutions_array needs NumPy: pip install numpy") from error
    request = size(n) | known("solutions_array", Listing, options)
    return numpy.asarray(_native.array(request, callback(progress)))


def is_solution(board: Iterable[Any] | Placement, **rules: Unpack[Rules]) -> bool:
    """Whether no queen attacks another, and the board keeps to the rules of a variant.

    >>> is_solution([1, 3, 0, 2]), is_solution([1, 3, 0, 2], toroidal=True)
    (True, False)
    >>> is_solution([".Q..", "...Q", "Q...", "..Q."]), is_solution("2 4 1 3")
    (True, True)

    Args:
        board: Each row's column from 0, a `Placement`, a text that `queens check` reads, or a
            grid: nested lists, an array, a DataFrame or a list of strings.
        toroidal, piece, queens, symmetry, cube: As for `count`.

    Raises:
        ValueError: It is not one board, or it is not known whether more queens fit its cube.
    """
    return _native.is_solution(to_native(board), known("is_solution", Rules, rules))
