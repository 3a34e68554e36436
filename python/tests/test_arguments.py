"""A wrong argument is a TypeError or a ValueError that names its cause."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy
import pytest

import queens

SIZED: list[Callable[[Any], object]] = [
    queens.count,
    queens.plan,
    queens.estimate,
    queens.solutions,
    queens.solutions_array,
    queens.solve,
    lambda n: queens.compare([n]),
]


@pytest.mark.parametrize("function", SIZED)
def test_every_function_refuses_a_bad_size(function: Callable[[Any], object]) -> None:
    for n in [True, numpy.True_, 8.0, "8", None, [8]]:
        with pytest.raises(TypeError, match="n must be an integer"):
            function(n)
    for n, cause in [(-1, "negative"), (2**32, "too large"), (10**5000, "too large")]:
        with pytest.raises(ValueError, match=cause):
            function(n)


@pytest.mark.parametrize("function", SIZED[:-1])
def test_a_size_past_the_limit_is_refused_at_once(function: Callable[[Any], object]) -> None:
    with pytest.raises(ValueError, match="4294967295"):
        function(2**32 - 1)


def test_the_integers_and_flags_of_numpy_are_taken() -> None:
    options: Any = {"threads": numpy.uint8(1), "fundamental": numpy.True_}
    assert queens.count(numpy.int64(8), **options) == 12


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("count(8, thread=2)", TypeError, r"count\(\) got an unexpected keyword argument 'thread'"),
        ("count(8, limit=2)", TypeError, "unexpected keyword"),
        ("count(8, toroidal='no')", TypeError, "toroidal must be True or False"),
        ("count(8, threads=True)", TypeError, "threads must be an integer"),
        ("count(8, threads=0)", ValueError, "0 threads"),
        ("count(8, engine='fast')", ValueError, "choose from dfs, .*or auto"),
        ("count(8, piece=3)", TypeError, "piece must be a string"),
        ("count(8, piece='\\ud800')", ValueError, "surrogates"),
        ("count(8, device='gpu')", ValueError, "a device is cpu"),
        ("count(8, memory='much')", ValueError, "500MB"),
        ("count(8, black_rows=256)", ValueError, "bit 8"),
        ("count(8, queen='z9')", ValueError, "off the"),
        ("count(8, queen=(8, 0))", ValueError, "off the"),
        ("count(8, queen=[1, 2])", TypeError, "a tuple"),
        ("count(8, board=3)", TypeError, "a path"),
        ("count(8, board='..\\n..')", ValueError, "2 rows"),
        ("count(8, queen='a1', fundamental=True)", ValueError, "whole board"),
        ("count(8, progress=3)", TypeError, "progress must be"),
        ("count(8, executor=4)", TypeError, "get_executor"),
        ("count(8, range_seconds=1)", ValueError, "needs the keyword executor"),
        ("count(8, label='me')", ValueError, "needs the keyword checkpoint"),
        ("count((8, 9), cube=True)", ValueError, "cube"),
        ("count((8,))", ValueError, "rows, columns"),
        ("solutions(8, threads=0)", ValueError, "0 threads"),
        ("solutions(8, limit=-1)", ValueError, "limit must not be negative"),
        ("solutions_array(8, queens=3)", ValueError, "each row"),
        ("solutions_array(1, cube=True, queens=1)", ValueError, "of a square"),
        ("is_solution([2, 4, 1, 3])", ValueError, "count from 0"),
        ("is_solution([0, -1])", ValueError, "negative"),
        ("is_solution({1, 3, 0, 2})", TypeError, "sequence of integers"),
        ("is_solution([0.0])", TypeError, "integer"),
        ("is_solution(Placement((2, 2), ((0, 2),)))", ValueError, "off the"),
        ("is_solution(Placement((2, 2), ((0,),)))", ValueError, "each side"),
        ("Board([0]).format('png')", ValueError, "choose from"),
        ("Board.parse('no board')", ValueError, "board"),
        ("solve(8, method='magic')", ValueError, "choose from formula"),
        ("solve(8, seed=1)", ValueError, "min-conflicts"),
        ("solve(8, seed=2**64)", ValueError, "seed is too large"),
        ("solve(8, time_limit=math.nan)", ValueError, "above 0"),
        ("solve(8, time_limit='1')", TypeError, "a number"),
        ("solve(8, maximize=True)", ValueError, "needs weights"),
        ("solve(8, method='genetic', toroidal=True)", ValueError, "not a variant"),
        ("solve(2, weights=[[1, 2], [3]])", ValueError, "row 1"),
        ("solve(1, weights=[[math.inf]])", ValueError, "weight"),
        ("solve(4, weights=[[1]])", ValueError, "weight"),
        ("estimate(8, sweeps=1)", ValueError, "sweeps"),
        ("compare([])", ValueError, "from 1"),
        ("compare(itertools.count())", ValueError, "more than"),
        ("compare(8, methods=['magic'])", ValueError, "no method"),
    ],
)
def test_the_cause_is_named(call: str, error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        eval(call, {**vars(queens), "itertools": itertools, "math": math})
