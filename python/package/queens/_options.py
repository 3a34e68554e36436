"""The checks that turn each argument into what the native module takes."""

import itertools
import numbers
import operator
import os
import re
from collections.abc import Callable, Mapping, Set
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any

# That module uses this one too, so neither takes names from the other while it loads.
from . import _boards


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def whole(name: str, value: Any, bits: int = 32) -> int:
    """An integer that fits the native type. The library knows the limits that are lower."""
    if isinstance(value, bool):
        raise wrong_type(name, "an integer", value)
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(name, "an integer", value) from None
    if number < 0:
        raise ValueError(f"{name} must not be negative")
    if number >> bits:
        raise ValueError(f"{name} is too large: it has more than {bits} bits")
    return number


def flag(name: str, value: Any) -> bool:
    # NumPy's is no subclass of bool.
    if type(value).__name__ not in ("bool", "bool_"):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def file(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    return Path(value)


def real(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large") from None


def seconds(name: str, value: Any) -> float:
    if not real(name, value) > 0:
        raise ValueError(f"{name} must be a number of seconds above 0, or math.inf for none")
    return float(value)


def items(name: str, value: Any, wanted: str, most: int) -> list[Any]:
    """The items of something that has an order. It reads no further than it must to refuse."""
    if isinstance(value, str | bytes | Set | Mapping):
        raise wrong_type(name, wanted, value)
    try:
        iterator = iter(value)
    except TypeError:
        raise wrong_type(name, wanted, value) from None
    found = list(itertools.islice(iterator, most + 1))
    if len(found) > most:
        raise ValueError(f"{name} has more than {most} items")
    return found


def pair(name: str, value: Any, wanted: str) -> tuple[int, int]:
    both = items(name, value, wanted, 2)
    if len(both) < 2:
        raise ValueError(f"{name} must be {wanted}")
    return whole(name, both[0]), whole(name, both[1])


def size(n: Any) -> dict[str, int]:
    if isinstance(n, str) and (sides := re.fullmatch(r"\s*(\d{1,20})\s*[xX×]\s*(\d{1,20})\s*", n)):
        n = tuple(map(int, sides.groups()))
    if isinstance(n, tuple):
        return dict(zip(("n", "columns"), pair("n", n, "(rows, columns)"), strict=True))
    return {"n": whole("n", n)}


def squares(name: str, value: Any) -> list[str | tuple[int, int]]:
    wanted = "a name such as 'b4', a tuple (row, column), or a list of those"
    is_pair = isinstance(value, tuple) and all(isinstance(x, numbers.Number) for x in value)
    if isinstance(value, str) or (is_pair and value):
        value = [value]
    given = items(name, list(value) if isinstance(value, Set) else value, wanted, 10**6)
    return [one if isinstance(one, str) else pair(name, one, wanted) for one in given]


def position(name: str, value: Any) -> object:
    return _boards.position_argument(name, value)


def executor(name: str, value: Any) -> Executor:
    if not isinstance(value, Executor):
        raise wrong_type(
            name, "a concurrent.futures.Executor, as from client.get_executor()", value
        )
    return value


def memory(name: str, value: Any) -> str:
    return value if isinstance(value, str) else str(whole(name, value, 64))


def names(name: str, value: Any) -> list[str]:
    given = (
        value.split(",") if isinstance(value, str) else items(name, value, "a list of names", 999)
    )
    return [text(name, one).strip() for one in given]


def grid(name: str, value: Any) -> list[float]:
    """The cells, row by row."""
    wanted = "a list of rows of numbers"
    # Iterating over a DataFrame gives its labels.
    rows = items(name, value.to_numpy() if hasattr(value, "to_numpy") else value, wanted, 1000)
    cells = []
    for index, row in enumerate(rows):
        cells += [real(f"{name}[{index}]", cell) for cell in items(name, row, wanted, 1000)]
        if len(cells) != (index + 1) * len(rows):
            raise ValueError(f"{name} has {len(rows)} rows, but row {index} has another length")
    return cells


CHECKS: dict[str, Callable[[str, Any], object]] = {
    **dict.fromkeys(("black_rows", "queens", "runs", "threads"), whole),
    **dict.fromkeys(("limit", "seed", "step_limit", "sweeps"), partial(whole, bits=64)),
    **dict.fromkeys(("cube", "fundamental", "maximize", "toroidal"), flag),
    **dict.fromkeys(
        ("device", "engine", "kernel", "label", "method", "partials", "piece", "symmetry"), text
    ),
    "board": position,
    "checkpoint": file,
    "executor": executor,
    "memory": memory,
    "methods": names,
    "queen": squares,
    "range_seconds": seconds,
    "time_limit": seconds,
    "weights": grid,
}


def checked(**options: object) -> dict[str, object]:
    """The options that are set. None asks for the default."""
    return {name: CHECKS[name](name, value) for name, value in options.items() if value is not None}


def known(function: str, keywords: type, options: Mapping[str, object]) -> dict[str, object]:
    """As `checked`, for a function that takes these keywords."""
    for name in options.keys() - keywords.__annotations__.keys():
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    return checked(**options)
