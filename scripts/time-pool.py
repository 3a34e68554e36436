#!/usr/bin/env python3
"""Compares the CPU time of a count on a pool of processes with that of one count.

It needs the Python package, built with optimisation. The pool's time is that of the caller and of
all its workers, with their start-up.
"""

import argparse
import importlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("n", nargs="?", type=int, default=22)
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="of one thread each")
    parser.add_argument("--engine", default="auto")
    args = parser.parse_args()
    # By name, so that this script can be type-checked before the package is built.
    count = importlib.import_module("queens").count

    start = cpu_seconds()
    expected = count(args.n, engine=args.engine, threads=args.workers)
    middle = cpu_seconds()
    with ProcessPoolExecutor(args.workers, multiprocessing.get_context("spawn")) as pool:
        found = count(args.n, engine=args.engine, threads=1, executor=pool)
    alone, on_pool = middle - start, cpu_seconds() - middle
    if found != expected:
        raise SystemExit(f"the pool counted {found}, and one count {expected}")
    print(
        f"n = {args.n}: one count {alone:.2f} s, {args.workers} workers {on_pool:.2f} s of CPU "
        f"time, {on_pool / alone:.3f} times"
    )


if __name__ == "__main__":
    main()
