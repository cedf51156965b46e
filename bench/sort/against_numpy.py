#!/usr/bin/env python3
"""Times peal_sort and NumPy's sort of the same keys on one core, in turn.

It prints the median times in milliseconds, and the median of the pairs' speed-ups. "First" is a
job's first sort, which takes fresh memory as NumPy does, and "again" is its second.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]


def uniform(random: Any, count: int) -> Any:
    return random.integers(0, 2**64, count, dtype=np.uint64)


CASES: dict[str, Callable[[Any, int], Any]] = {
    "uniform": uniform,
    "below-1000": lambda random, count: uniform(random, count) % 1000,
    "below-1000000": lambda random, count: uniform(random, count) % 1_000_000,
    "sorted": lambda random, count: np.sort(uniform(random, count)),
    "reversed": lambda random, count: np.sort(uniform(random, count))[::-1].copy(),
    "100-values": lambda random, count: random.choice(uniform(random, 100), count),
    "10000-values": lambda random, count: random.choice(uniform(random, 10_000), count),
    "all-equal": lambda random, count: random.choice(uniform(random, 1), count),
    "zipf": lambda random, count: random.zipf(1.2, count).astype(np.uint64),
    "clusters": lambda random, count: uniform(random, count) & 0xF000_0000_FFFF_FFFF,
    "cauchy": lambda random, count: (random.standard_cauchy(count) * 1e3 + 2**52).astype(np.uint64),
    "normal": lambda random, count: random.standard_normal(count),
}


def time_numpy(keys: Any) -> tuple[float, int]:
    """The seconds, and the checksum that sort.c describes."""
    start = time.perf_counter()
    ordered = np.sort(keys)
    seconds = time.perf_counter() - start
    return seconds, int(ordered.view(np.uint64) @ np.arange(1, len(keys) + 1, dtype=np.uint64))


def time_peal(command: list[str], checksum: int) -> list[float]:
    words = subprocess.check_output(command, text=True, timeout=600).split()
    if words[1::2] != [str(checksum)] * 2:
        sys.exit("against_numpy.py: Peal's result differs from NumPy's")
    return [float(word) for word in words[::2]]


def compare(case: str, options: argparse.Namespace) -> None:
    keys = CASES[case](np.random.default_rng(1), options.keys)
    with tempfile.NamedTemporaryFile() as file:
        keys.tofile(file.name)
        command = [f"{options.build}/bin/pealrun", "-n", options.n, "--nodes", options.nodes]
        command += [f"{options.build}/bench/sort/bench-sort", file.name, keys.dtype.name]
        pairs = []
        for _ in range(options.pairs):
            seconds, checksum = time_numpy(keys)
            pairs.append([seconds, *time_peal(command, checksum)])
    times = "".join(f"{1000 * median(column):9.1f}" for column in zip(*pairs))
    ratios = "".join(f"{median(pair[0] / pair[i] for pair in pairs):9.2f}" for i in (1, 2))
    print(f"{case:14}{times}{ratios}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=" ".join(CASES))
    parser.add_argument("-n", default="2", help="PEs (2)")
    parser.add_argument("--nodes", default="1", help="as for pealrun (1)")
    parser.add_argument("--keys", type=int, default=20_000_000, help="in all (20000000)")
    parser.add_argument("--pairs", type=int, default=7, help="of runs (7)")
    parser.add_argument("--build", default=Path(__file__).resolve().parents[2] / "build")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {' '.join(sorted(unknown))}")
    print(f"{options.keys} keys, {options.n} PEs, NumPy {np.__version__}")
    print(f"{'':14}{'milliseconds':>27}{'speed-up':>18}")
    print(f"{'case':14}{'numpy':>9}" + f"{'first':>9}{'again':>9}" * 2)
    for case in options.cases:
        compare(case, options)


if __name__ == "__main__":
    main()
