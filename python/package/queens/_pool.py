"""A count on the workers of a `concurrent.futures.Executor`.

The executor does the scheduling. The caller keeps a few requests for ranges of units in its queue,
and saves the records that come back. Requests and answers are plain text, so that any executor can
carry them and the workers need not have the caller's release.
"""

import contextlib
import json
import os
import queue
import socket
import tempfile
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future
from pathlib import Path
from typing import Any

from . import _native

RANGE_SECONDS = 180.0
# What each worker applies to its own machine.
_RESOURCES = ("device", "kernel", "threads", "memory")
_TICK_SECONDS = 0.025
# The count gives up when all the requests in the queue have failed this many times in a row.
_MOST_FAILED_ROUNDS = 4

#: The worker's name and thread, and either `records` or an `error`.
Answer = dict[str, str]


def count(
    options: Mapping[str, Any], progress: Callable[[float], object] | None
) -> tuple[int, list[int]]:
    """As `_native.count`, on the options' executor."""
    resources = {name: options[name] for name in _RESOURCES if name in options}
    checked = dict(options)
    if resources.get("device", "").strip().lower() == "auto":
        resources["device"] = "auto"
        del checked["device"]
    # A pool that forks does so at its first task. Its processes must not inherit the checkpoint's
    # lock, or they would hold it after the caller was killed.
    options["executor"].submit(int)
    with tempfile.TemporaryDirectory(prefix="queens-") as folder:
        path = options.get("checkpoint", Path(folder, "count.ckpt"))
        pool = _native.Pool(checked, path)
        request = {"header": pool.header(), "resources": resources, "caller": folder}
        _Caller(pool, request, options).run(progress or (lambda _: None))
        # The total comes from the file, with all the checks of any other count.
        problem = {name: value for name, value in options.items() if name not in _RESOURCES}
        result = _native.count(problem | {"checkpoint": path}, None)
    if progress:
        progress(1.0)
    return result


class _Caller:
    """Keeps the executor's queue filled until the pool has every unit."""

    def __init__(
        self, pool: _native.Pool, request: dict[str, Any], options: Mapping[str, Any]
    ) -> None:
        self.pool, self.request = pool, request
        self.executor: Executor = options["executor"]
        self.range_seconds: float = options.get("range_seconds", RANGE_SECONDS)
        self.may_advise = "checkpoint" not in options
        self.started = self.last_news = time.monotonic()
        self.patience = 2 * self.range_seconds
        self.finished: queue.SimpleQueue[Future[Answer]] = queue.SimpleQueue()
        # Each request that has not ended, with its ranges and the time at which it was sent.
        self.sent: dict[Future[Answer], tuple[str, float]] = {}
        # Those of them that are overdue, and whether they have been sent again.
        self.overdue: dict[Future[Answer], bool] = {}
        # The threads behind the latest answers, which tell how large the pool now is.
        self.recent: deque[str] = deque()
        self.queue_length = 4
        # After a failure nothing is sent until there is a success, or until the queue is empty. A
        # worker that fails at once would otherwise keep the caller spinning.
        self.last_failure: str | None = None
        self.failed_rounds = 0
        self.refused: dict[str, str] = {}
        self.told: set[str] = set()

    def run(self, progress: Callable[[float], object]) -> None:
        try:
            progress(0.0)
            while not self.pool.is_done():
                self.fill_queue()
                try:
                    future = self.finished.get(timeout=_TICK_SECONDS)
                except queue.Empty:
                    self.note_silence()
                else:
                    self.receive(future)
                self.warn_of_the_file()
                progress(self.pool.fraction())
        finally:
            self.pool.close()
            for future in self.sent:
                future.cancel()
        self.warn_of_the_file()

    def fill_queue(self) -> None:
        if self.last_failure is not None:
            if len(self.sent) > len(self.overdue):
                return
            self.failed_rounds += 1
            if self.failed_rounds == _MOST_FAILED_ROUNDS:
                raise RuntimeError(f"no worker of the pool can count: {self.last_failure}")
            self.last_failure = None
        shortest = min(self.range_seconds, RANGE_SECONDS) / 32
        while len(self.sent) - len(self.overdue) < self.queue_length and (
            ranges := self.pool.take(self.queue_length, shortest) or self.ranges_to_repeat()
        ):
            now = time.monotonic()
            request = self.request | {
                "ranges": ranges,
                # Short at first, so that progress shows soon and the pool's size is soon known.
                "seconds": min(self.range_seconds, 2 + 2 * (now - self.started)),
                "refused": self.refused,
                # Dask takes two calls with equal arguments for one.
                "ticket": uuid.uuid4().hex,
            }
            future = self.executor.submit(count_ranges, json.dumps(request))
            self.sent[future] = ranges, now
            future.add_done_callback(self.finished.put)

    def ranges_to_repeat(self) -> str | None:
        """What is worth sending again when no unit is left to send for the first time."""
        for future, was_repeated in self.overdue.items():
            if not was_repeated:
                self.overdue[future] = True
                return self.sent[future][0]
        # A lone request could go to the same failing worker every time.
        return next(reversed(self.sent.values()))[0] if self.failed_rounds else None

    def note_silence(self) -> None:
        now = time.monotonic()
        if not self.recent and not self.told:
            # An executor does not say how many workers it has, and the first units may be long.
            self.queue_length = min(4 + int(now - self.started), 256)
        if now - self.last_news > self.patience:
            # Their workers may hang. They are not cancelled, since they may also just be slow.
            self.overdue = dict.fromkeys(self.sent, False) | self.overdue
            self.last_news, self.patience = now, 2 * self.patience

    def receive(self, future: Future[Answer]) -> None:
        ranges, sent_at = self.sent.pop(future)
        self.overdue.pop(future, None)
        self.last_failure = self.save(future, ranges)
        self.pool.put_back(ranges)
        if self.last_failure is not None:
            self.warn_once(f"{self.last_failure}. Its units are sent again")
            return
        self.failed_rounds, self.last_news = 0, time.monotonic()
        self.patience = 2 * max(self.range_seconds, self.last_news - sent_at)
        while len(self.recent) > 4 * self.queue_length:
            self.recent.popleft()
        # One request for each worker to count and one for it to take next. While answers come from
        # new workers, this doubles the queue with each round.
        self.queue_length = max(4, 2 * len(set(self.recent)))

    def save(self, future: Future[Answer], ranges: str) -> str | None:
        """Saves the records of an answer, or says why there are none."""
        if future.cancelled():
            return "the executor cancelled a request"
        if isinstance(error := future.exception(), BrokenExecutor):
            raise error
        if error is not None:
            return f"a request was lost: {error!r}"
        match future.result():
            case {"worker": str(name)} if name in self.refused:
                reason = self.refused[name]
            case {"worker": str(name), "error": str(reason)}:
                pass
            case {"worker": str(name), "thread": str(thread), "records": str(records)}:
                damage = self.pool.accept(ascii(name), ranges, records.encode(errors="replace"))
                if damage is None:
                    self.recent.append(name + thread)
                    return None
                reason = self.refused[name] = damage
            case _:
                return "a worker returned something that is no answer"
        text = f"the worker {name} is refused: {reason}"
        return "".join(sign if sign.isprintable() else " " for sign in text)

    def warn_of_the_file(self) -> None:
        for text in self.pool.warnings():
            self.warn_once(text)
        if self.may_advise and self.pool.calls_for_a_checkpoint():
            self.warn_once(_native.CHECKPOINT_ADVICE)

    def warn_once(self, text: str) -> None:
        if text not in self.told:
            self.told.add(text)
            # The level of the call of `queens.count`.
            warnings.warn(text, stacklevel=6)


# What a worker process keeps from one request to the next.
_set_up: dict[str, list[_native.PoolWorker]] = {}
_local_callers: set[str] = set()
_all_cores = threading.Lock()


def count_ranges(request: str) -> Answer:
    """Runs on a worker."""
    name = f"{socket.gethostname()} (process {os.getpid()})"
    answer = {"worker": name, "thread": str(threading.get_ident())}
    try:
        fields = json.loads(request)
        if name in fields["refused"]:
            raise RuntimeError(fields["refused"][name])
        # Without `threads` a request takes the whole machine, so this process counts one at a time.
        with contextlib.nullcontext() if "threads" in fields["resources"] else _all_cores:
            return answer | {"records": _count_ranges(fields)}
    except _CallerLeft:
        return answer | {"error": "the caller has left"}
    except Exception as error:
        # A worker that failed at once would take every request from those that can count.
        time.sleep(0.2)
        return answer | {"error": str(error)}


class _CallerLeft(Exception):
    pass


def _count_ranges(request: Mapping[str, Any]) -> str:
    # An executor cannot stop a task that has begun, and waits for it when it shuts down. So a
    # worker on the caller's machine watches the caller's temporary folder, and stops when it goes.
    def check_caller(_: float) -> None:
        if os.path.exists(request["caller"]):
            _local_callers.add(request["caller"])
        elif request["caller"] in _local_callers:
            raise _CallerLeft

    check_caller(0)
    key = json.dumps([request["header"], request["resources"]])
    if key not in _set_up:
        _set_up.clear()
    idle = _set_up.setdefault(key, [])
    try:
        worker = idle.pop()
    except IndexError:
        worker = _new_worker(request["header"], request["resources"] | {"n": 0})
    records = worker.count(request["ranges"], request["seconds"], check_caller)
    idle.append(worker)
    return records


def _new_worker(header: str, resources: dict[str, object]) -> _native.PoolWorker:
    if resources.get("device") != "auto":
        return _native.PoolWorker(header, resources)
    try:
        return _native.PoolWorker(header, resources | {"device": "cuda"})
    except ValueError:
        # It has no GPU, or none that can count this. A GPU that fails its test is another error.
        return _native.PoolWorker(header, resources | {"device": "cpu"})
