"""Counts on executors. Run as a script, this is a caller that a test can kill."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pytest
from distributed import Client, LocalCluster

import queens

# Hundreds of units, which take a few seconds in all without optimisation.
SLOW: dict[str, Any] = {"n": 15, "engine": "dfs", "threads": 1, "range_seconds": 0.05}
SLOW_COUNT = 2279184
QUICK: dict[str, Any] = {"n": 11, "range_seconds": 0.001}
QUICK_COUNT = 2680


def records(path: Path) -> list[str]:
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [line for line in lines if line[0].isdigit()]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_processes_count_and_the_checkpoint_is_an_ordinary_one(start: str, tmp_path: Path) -> None:
    path, shares = tmp_path / "q12.ckpt", list[float]()
    with ProcessPoolExecutor(2, multiprocessing.get_context(start)) as pool:
        count = queens.count(
            12, executor=pool, checkpoint=path, label="Lab", progress=shares.append
        )
        assert count == queens.count(12, executor=pool, checkpoint=path) == 14200
    assert queens.count(12, checkpoint=path) == 14200
    assert (shares[0], shares[-1], sorted(shares)) == (0, 1, shares)
    assert " label=Lab " in path.read_text()


@pytest.mark.parametrize(
    ("n", "options", "expected"),
    [
        (0, {}, 1),
        (6, {"toroidal": True}, 0),
        (9, {"engine": "split", "device": "auto"}, 352),
        (8, {"fundamental": True, "kernel": "portable", "memory": "1GB"}, 12),
        (8, {"queen": "b4"}, 8),
        ((8, 10), {}, 7828),
        (6, {"partials": "first-row"}, [0, 1, 1, 1, 1, 0]),
    ],
)
def test_every_kind_of_count_runs_on_a_pool(n: Any, options: Any, expected: object) -> None:
    with ThreadPoolExecutor(2) as pool:
        assert queens.count(n, executor=pool, **options) == expected


Fault = Callable[[Callable[[str], dict[str, str]], str], object]


class Faulty(ThreadPoolExecutor):
    """Every third request, or every one, goes through a fault."""

    def __init__(self, fault: Fault, every: int = 3) -> None:
        super().__init__(3)
        self.fault, self.every, self.requests = fault, every, 0

    def submit(self, function: Any, /, *arguments: Any, **_: Any) -> Future[Any]:
        self.requests += len(arguments)
        if arguments and self.requests % self.every == 0:
            return super().submit(self.fault, function, *arguments)
        return super().submit(function, *arguments)


def die(*_: object) -> None:
    raise ConnectionError("the machine is gone")


def flip_a_digit(function: Any, request: str) -> object:
    answer = function(request)
    text, last = answer["records"][:-2], answer["records"][-2]
    return answer | {"worker": "flaky", "records": text + "01"[last == "0"] + "\n"}


def have_other_units(function: Any, request: str) -> object:
    """To a worker, a caller with other units is the same as having other units itself."""
    fields = json.loads(request)
    lines = fields["header"].split("checksum")[0].replace("units ", "units 1")
    header = f"{lines}checksum {zlib.crc32(lines.encode()):08x}\n"
    return function(json.dumps(fields | {"header": header}))


FAULTS: list[tuple[Fault, str]] = [
    (die, "lost: .*the machine is gone"),
    (flip_a_digit, "the worker flaky is refused: .* damaged"),
    (have_other_units, rf"\(process {os.getpid()}\) is refused: its queens .* has other units"),
    (lambda *_: None, "no answer"),
]


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_faulty_worker_is_named_and_the_others_count(fault: Fault, cause: str) -> None:
    with Faulty(fault) as pool, pytest.warns(UserWarning, match=cause):
        assert queens.count(executor=pool, **QUICK) == QUICK_COUNT


@pytest.mark.filterwarnings("ignore:.*sent again")
@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_pool_of_faulty_workers_fails(fault: Fault, cause: str, tmp_path: Path) -> None:
    with Faulty(fault, every=1) as pool, pytest.raises(RuntimeError, match=cause):
        queens.count(8, executor=pool, checkpoint=tmp_path / "a")
    assert records(tmp_path / "a") == []


def test_the_units_of_a_worker_that_hangs_are_sent_again() -> None:
    never, hung = threading.Event(), threading.Lock()

    def hang_once(function: Any, request: str) -> object:
        return never.wait() if hung.acquire(blocking=False) else function(request)

    with Faulty(hang_once) as pool:
        try:
            assert queens.count(executor=pool, **QUICK) == QUICK_COUNT
        finally:
            never.set()
    assert hung.locked()


def test_a_broken_pool_is_an_error_and_the_checkpoint_resumes(tmp_path: Path) -> None:
    def kill_the_workers(share: float) -> None:
        for child in multiprocessing.active_children() if share > 0 else []:
            child.kill()

    with ProcessPoolExecutor(1) as pool, pytest.raises(BrokenExecutor):
        queens.count(executor=pool, checkpoint=tmp_path / "a", progress=kill_the_workers, **SLOW)
    assert records(tmp_path / "a")
    assert "state=ended" in (tmp_path / "a").read_text()


@pytest.fixture
def spawn() -> Iterator[Callable[..., "subprocess.Popen[bytes]"]]:
    """Starts Python processes, which end with the test, and so do their children."""
    with ExitStack() as stack:

        def kill_group(leader: int) -> None:
            with suppress(ProcessLookupError):
                os.killpg(leader, signal.SIGKILL)

        def start(*arguments: object) -> "subprocess.Popen[bytes]":
            command = [sys.executable, *map(str, arguments)]
            process = stack.enter_context(subprocess.Popen(command, start_new_session=True))
            stack.callback(kill_group, process.pid)
            return process

        yield start


def test_ctrl_c_stops_the_caller_and_the_workers_on_its_machine(spawn: Any, tmp_path: Path) -> None:
    path = tmp_path / "a"
    # One unit of this would take days, and the caller waits for its processes before it ends.
    caller = spawn(__file__, path, "processes", json.dumps({"n": 27, "engine": "dfs"}))
    wait_until(path.exists)
    time.sleep(1)
    caller.send_signal(signal.SIGINT)
    assert caller.wait(60) == -signal.SIGINT


def test_the_workers_of_a_killed_caller_do_not_hold_its_lock(spawn: Any, tmp_path: Path) -> None:
    path = tmp_path / "a"
    caller = spawn(__file__, path, "processes", json.dumps(SLOW))
    wait_until(lambda: records(path))
    caller.kill()
    caller.wait()
    # The file is opened and locked before it is compared.
    with pytest.raises(ValueError, match="it is for n = 15"):
        queens.count(8, checkpoint=path)


def test_dask_counts_although_workers_and_the_caller_come_and_go(
    spawn: Any, tmp_path: Path
) -> None:
    path = tmp_path / "q15.ckpt"
    # Without a dashboard, the scheduler still has an HTTP port, which must be on loopback too.
    private = {"host": "127.0.0.1", "dashboard_address": None}
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=0, protocol="tcp://", scheduler_kwargs=no_dashboard, **private
        ) as cluster,
        Client(cluster) as client,
    ):

        def start_worker(name: str) -> Any:
            options = (
                f"--name {name} --nthreads 1 --no-nanny --no-dashboard --host 127.0.0.1 "
                "--dashboard-address 127.0.0.1:0"
            )
            return spawn(
                "-m", "distributed.cli.dask_worker", cluster.scheduler_address, *options.split()
            )

        def wait_for_records() -> None:
            before = len(records(path))
            wait_until(lambda: len(records(path)) > before)

        first, second = start_worker("first"), start_worker("second")
        client.wait_for_workers(2, timeout=120)
        caller = spawn(__file__, path, cluster.scheduler_address, json.dumps(SLOW))
        wait_for_records()
        first.kill()
        wait_for_records()
        caller.kill()
        assert caller.wait() == -signal.SIGKILL
        saved = records(path)

        def replace_the_last_worker(_: float) -> None:
            if second.poll() is None and len(records(path)) > len(saved):
                second.kill()
                second.wait()
                start_worker("late")

        executor = client.get_executor()
        count = queens.count(
            executor=executor, checkpoint=path, progress=replace_the_last_worker, **SLOW
        )
        assert count == SLOW_COUNT
        assert [worker.name for worker in cluster.scheduler.workers.values()] == ["late"]

    assert records(path)[: len(saved)] == saved
    units_before = {line.split()[0] for line in saved}
    assert not units_before & {line.split()[0] for line in records(path)[len(saved) :]}


if __name__ == "__main__":
    # A shell starts a job in the background with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _, checkpoint, address, keywords = sys.argv
    pool: Executor
    if address == "processes":
        pool = ProcessPoolExecutor(2, multiprocessing.get_context("fork"))
    else:
        pool = Client(address).get_executor()
    with pool:
        queens.count(executor=pool, checkpoint=checkpoint, **json.loads(keywords))
