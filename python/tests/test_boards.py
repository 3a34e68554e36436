"""Listing, checking and solving."""

import itertools
import math
import pickle
import subprocess
import sys
from typing import Any
from xml.etree import ElementTree

import numpy
import pandas
import pytest

import queens
from queens import Board, Placement


def by_brute_force(n: int) -> list[tuple[int, ...]]:
    def is_safe(columns: tuple[int, ...]) -> bool:
        return all(len({c + sign * r for r, c in enumerate(columns)}) == n for sign in (1, -1))

    return list(filter(is_safe, itertools.permutations(range(n))))


@pytest.mark.parametrize("n", range(8))
def test_the_list_the_array_and_the_check_agree_with_brute_force(n: int) -> None:
    expected = by_brute_force(n)
    assert [board.columns for board in queens.solutions(n)] == expected
    assert list(filter(queens.is_solution, itertools.permutations(range(n)))) == expected
    array = queens.solutions_array(n)
    assert array.shape == (len(expected), n)
    assert list(map(tuple, array.tolist())) == expected


def test_a_long_list_is_whole_and_then_stays_empty() -> None:
    boards = queens.solutions(12)
    array = queens.solutions_array(12)
    assert array.shape == (14200, 12)
    assert numpy.array_equal(array, list(boards))
    assert next(boards, None) is next(boards, None) is None


def test_a_large_board_gives_its_first_solution_without_the_rest() -> None:
    assert next(queens.solutions(20)).columns[:8] == (0, 2, 4, 1, 3, 12, 14, 11)
    assert queens.solutions_array(20, limit=3).shape == (3, 20)
    with pytest.raises(MemoryError, match="set a limit"):
        queens.solutions_array(30)


@pytest.mark.parametrize(
    ("n", "rules", "kind"),
    [
        (7, {"toroidal": True}, Board),
        (10, {"piece": "superqueen"}, Board),
        (8, {"symmetry": "half-turn"}, Board),
        (4, {"queens": 2}, Placement),
        ((3, 5), {}, Placement),
        (3, {"cube": True}, Placement),
    ],
)
def test_variants_are_listed_checked_and_solved(n: Any, rules: Any, kind: type) -> None:
    found: list[Any] = list(queens.solutions(n, **rules))
    assert len(set(found)) == len(found) == queens.count(n, **rules) > 0
    assert all(queens.is_solution(one, **rules) and type(one) is kind for one in found)
    assert queens.solve(n, **rules) in found
    assert list(queens.solutions(n, limit=1, **rules)) == found[:1]


def test_a_check_knows_the_variant() -> None:
    assert not queens.is_solution([1, 3, 0, 2], piece="superqueen")
    assert not queens.is_solution(Placement((3, 5), ((0, 0), (1, 2), (2, 2))))


def grids(rows: list[str]) -> list[Any]:
    """The rows, which are drawn with Q and dots, in the forms that Python programs keep them in."""
    ones = [[int(mark == "Q") for mark in row] for row in rows]
    blanks = [["Q" if one else None for one in row] for row in ones]
    return [
        rows,
        "\n".join(rows),
        [row.replace(".", " ") for row in rows],
        [list(row) for row in rows],
        [list(row.replace(".", " ")) for row in rows],
        ones,
        blanks,
        tuple(map(tuple, ones)),
        list(numpy.array(ones)),
        numpy.array(rows),
        numpy.array([list(row) for row in rows]),
        *(numpy.array(ones, dtype=kind) for kind in (numpy.int8, float, bool)),
        pandas.DataFrame(ones, columns=list("abcd")),
        pandas.DataFrame(blanks),
    ]


def test_a_check_takes_grids_arrays_and_text() -> None:
    for grid in grids([".Q..", "...Q", "Q...", "..Q."]):
        assert queens.is_solution(grid), grid
    for rows in (["Q...", "...Q", ".Q..", "..Q."], [".Q..", "....", "Q...", "..Q."]):
        for grid in grids(rows):
            assert not queens.is_solution(grid), grid
    for board in ("2 4 1 3", ["a2", "b4", "c1", "d3"], Board([1, 3, 0, 2]).queens):
        assert queens.is_solution(board)
    assert queens.is_solution([[0, 1, 0], [0, 0, 0], [1, 0, 0]], queens=2)
    for wrong, cause in [([[0, 1, 0, 0]] * 3, "3 high"), ([[1, 3, 0, 2]] * 2, "a second board")]:
        with pytest.raises(ValueError, match=cause):
            queens.is_solution(wrong)


def test_a_position_may_be_a_grid_or_an_array() -> None:
    for grid in [*grids([".Q..", "....", "....", "...."]), ".Q../..../..../...."]:
        assert list(queens.solutions(4, board=grid)) == [Board([1, 3, 0, 2])], grid
    blocked: Any = [["", "x", "", ""], *[[""] * 4] * 3]
    assert list(queens.solutions(4, board=blocked)) == [Board([2, 0, 3, 1])]
    with pytest.raises(ValueError, match="4 rows, but n = 5"):
        queens.count(5, board=blocked)


def test_a_cube_is_a_solution_only_if_no_more_queens_fit() -> None:
    assert not queens.is_solution(Placement((14, 14, 14), ((0, 0, 0),)), cube=True)
    with pytest.raises(ValueError, match="not known whether more fit"):
        queens.is_solution(Placement((14, 14, 14), ((0, 0, 0),)), cube=True, toroidal=True)


def test_a_list_takes_a_position_or_classes() -> None:
    assert len(list(queens.solutions(8, fundamental=True))) == 12
    assert [board[7] for board in queens.solutions(8, queen="a1")] == [0] * 4


def test_only_the_array_needs_numpy() -> None:
    script = "import sys; sys.modules['numpy'] = None; import queens; print(queens.count(8))"
    call = [sys.executable, "-c", f"{script}; queens.solutions_array(4)"]
    ran = subprocess.run(call, capture_output=True, text=True, check=False)
    assert ran.stdout == "92\n"
    assert "ImportError: solutions_array needs NumPy" in ran.stderr


def test_a_board_is_a_value_and_a_sequence() -> None:
    board = Board(numpy.array([1, 3, 0, 2]))
    assert (board.n, board[1], list(board), board.queens[3]) == (4, 3, [1, 3, 0, 2], (3, 2))
    assert board == Board.parse("2 4 1 3") == eval(repr(board))
    assert board.orbit() == sorted({board, Board([2, 0, 3, 1])})
    assert Board.parse(str(board)) == Board.parse(board.format("algebraic")) == board
    assert pandas.DataFrame(queens.solutions(6)).shape == (4, 6)


def test_a_board_draws_itself_unless_it_is_huge() -> None:
    assert ElementTree.fromstring(Board([1, 3, 0, 2])._repr_svg_() or "").tag.endswith("svg")
    huge = Board(range(5000))
    assert huge._repr_svg_() is None
    assert len(repr(huge)) < 100


@pytest.mark.parametrize("method", queens.methods())
def test_every_method_solves_a_small_board(method: str) -> None:
    board = queens.solve(5, method=method, time_limit=math.inf)
    assert board
    assert board.n == 5
    assert queens.is_solution(board)


def test_a_seed_decides_the_board() -> None:
    one, same, other = (queens.solve(1000, method="min-conflicts", seed=seed) for seed in (1, 1, 2))
    assert one
    assert queens.is_solution(one)
    assert one == same != other


def test_a_position_is_completed_or_proved_impossible() -> None:
    board = queens.solve(60, queen=[(0, 7), "60:1"])
    assert board
    assert (board[0], board[59], queens.is_solution(board)) == (7, 0, True)
    assert queens.solve(4, queen="a1") is queens.solve(3) is None


def test_giving_up_is_not_taken_for_no_solution() -> None:
    with pytest.raises(queens.GaveUp) as caught:
        queens.solve(30, method="genetic", step_limit=10)
    best = pickle.loads(pickle.dumps(caught.value)).board
    assert (best.n, queens.is_solution(best)) == (30, False)


def test_weights_give_the_best_solution() -> None:
    weights = numpy.random.default_rng(1850).integers(-50, 50, (7, 7))
    totals = [weights[range(7), columns].sum() for columns in by_brute_force(7)]
    for maximize, best in [(False, min(totals)), (True, max(totals))]:
        board = queens.solve(7, weights=pandas.DataFrame(weights), maximize=maximize)
        assert board
        assert (board.weight, board.optimal) == (best, True)
        assert weights[range(7), board.columns].sum() == best


def test_a_comparison_is_a_table() -> None:
    table = pandas.DataFrame(queens.compare(range(6, 9, 2), methods=["wirth", "formula"], runs=2))
    rows = table[["method", "n", "runs", "solved"]].to_numpy().tolist()
    assert rows == [[method, n, 2, 2] for n in (6, 8) for method in ("wirth", "formula")]
    assert (table["median_seconds"] > 0).all()


def test_results_are_pickled_under_their_public_names() -> None:
    results = [
        queens.solve(8),
        queens.solve((2, 4)),
        queens.solve(1, weights=[[2.5]]),
        queens.plan(6),
        queens.estimate(1),
        *queens.compare(4, methods="formula"),
    ]
    pickled = pickle.dumps(results)
    assert repr(pickle.loads(pickled)) == repr(results)
    assert b"queens._" not in pickled
