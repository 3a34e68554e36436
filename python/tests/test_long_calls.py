"""Progress, Ctrl-C, threads and forks. A call that did not stop would run for days."""

import io
import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from tqdm import tqdm

import queens

ENDLESS: dict[str, Callable[..., object]] = {
    "count": partial(queens.count, 27),
    "count by rows": partial(queens.count, 27, engine="dfs"),
    "variant": partial(queens.count, 31, toroidal=True),
    "plan": partial(queens.plan, 30),
    "estimate": partial(queens.estimate, 1000, sweeps=10**11),
    "array": partial(queens.solutions_array, 30, queen="1:1"),
    "solve": partial(queens.solve, 200, method="genetic", time_limit=math.inf),
    "compare": partial(queens.compare, 32, methods="wirth", runs=100_000),
}


def interrupt(call: Callable[[], object]) -> None:
    """The signal comes from a Python thread, which can run only if the call releases the GIL."""
    timer = threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT])
    # A shell starts a job in the background with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            timer.start()
            call()
    finally:
        # If the call has ended by itself, a late signal would end pytest and hide the failure.
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_the_call(name: str) -> None:
    interrupt(ENDLESS[name])


@pytest.mark.parametrize("name", ENDLESS)
def test_an_exception_in_the_callback_stops_the_call_and_is_raised(name: str) -> None:
    shares = [0.0, 0.0]

    def fail_when_under_way(_: float) -> None:
        shares.pop()

    with pytest.raises(IndexError, match="pop from empty list"):
        ENDLESS[name](progress=fail_when_under_way)


def test_ctrl_c_stops_a_wait_for_a_solution_and_the_list_goes_on() -> None:
    # One colour has too few diagonals for all the queens, which no search sees before its end.
    hopeless = [".x" * 15, "x." * 15] * 15
    boards = queens.solutions(30, board="\n".join(hopeless), threads=1)
    interrupt(partial(next, boards))
    interrupt(partial(next, boards))


def test_a_stopped_count_has_let_go_of_its_checkpoint(tmp_path: Path) -> None:
    for _ in range(2):
        interrupt(partial(queens.count, 22, engine="dfs", checkpoint=tmp_path / "q22.ckpt"))


@pytest.mark.filterwarnings("error")
def test_a_long_count_without_a_checkpoint_says_how_to_keep_its_work() -> None:
    with pytest.raises(UserWarning, match="checkpoint=FILE"):
        queens.count(22, engine="dfs", threads=1)


def test_progress_rises_from_0_to_1_on_the_calling_thread() -> None:
    seen: list[tuple[float, int]] = []
    queens.count(10, progress=lambda at: seen.append((at, threading.get_ident())))
    shares, threads = zip(*seen, strict=True)
    assert (shares[0], shares[-1], set(threads)) == (0, 1, {threading.get_ident()})


@pytest.mark.filterwarnings("ignore:.*ten minutes")
def test_progress_is_told_on_the_way_and_never_falls() -> None:
    shares: list[float] = []

    def note_four_values(share: float) -> None:
        shares.append(share)
        if len(set(shares)) == 4:
            raise EOFError

    with pytest.raises(EOFError):
        queens.count(20, engine="dfs", progress=note_four_values)
    assert shares == sorted(shares)
    assert shares[-1] < 1


@pytest.mark.parametrize(("total", "end"), [(None, 100), (1, 1), (5000, 5000)])
@pytest.mark.parametrize("part", [lambda bar: bar, lambda bar: bar.update])
def test_a_tqdm_bar_is_filled(total: int | None, end: int, part: Any) -> None:
    with tqdm(total=total, file=io.StringIO()) as bar:
        assert queens.count(12, progress=part(bar)) == 14200
        assert bar.n == pytest.approx(end)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_children_count_after_their_parent_has(start: str) -> None:
    assert (queens.count(10), queens.count(14)) == (724, 365596)
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map_async(queens.count, [10, 14]).get(120) == [724, 365596]
        assert pool.apply_async(queens.solve, [4]).get(120) == queens.Board([1, 3, 0, 2])


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_child_goes_on_with_its_parent_s_list() -> None:
    boards, context = queens.solutions(12), multiprocessing.get_context("fork")
    first = next(boards)
    answer = context.Queue()
    child = context.Process(target=lambda: answer.put(list(boards)), daemon=True)
    child.start()
    assert [first, *answer.get(timeout=120)] == list(queens.solutions(12))
    assert len(list(boards)) == 14199
