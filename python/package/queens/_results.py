"""Results with several fields. A list of any of them goes straight into `pandas.DataFrame`."""

from dataclasses import dataclass
from decimal import Decimal

from ._boards import Board, Placement


@dataclass(frozen=True)
class Plan:
    """What a count would take on this machine. The error is one standard error."""

    n: int
    engine: str
    device: str
    kernel: str
    threads: int
    units: int
    memory_bytes: int
    projected_seconds: float
    projected_error_seconds: float
    samples: int
    longest_unit_seconds: float


@dataclass(frozen=True)
class Estimate:
    """A Monte Carlo estimate of a count."""

    n: int
    #: To four digits. It can be far too large for a float.
    count: Decimal
    #: Its natural logarithm: -inf if there is no solution.
    ln_count: float
    #: One standard error. While it is small, this is also the count's relative error.
    ln_count_error: float
    seed: int
    chains: int
    sweeps: int
    #: If not, the estimate may be low by more than its error says.
    enough_sweeps: bool
    seconds: float


@dataclass(frozen=True)
class Standing:
    """How one method did on one size. A quartile that depends on a run that gave up is None."""

    method: str
    n: int
    #: 0 if the board is too large for the method.
    runs: int
    solved: int
    gave_up: int
    median_seconds: float | None
    q1_seconds: float | None
    q3_seconds: float | None
    median_steps: float | None
    q1_steps: float | None
    q3_steps: float | None


class GaveUp(TimeoutError):
    """A search reached its limit. A solution may well exist."""

    #: The best board that it had, if any.
    board: Board | Placement | None = None
