#!/usr/bin/env python3
"""Times counting in a map and in a peer, in turn, on the same cores.

Integer keys are compared with a table by hand on MPI that is told its size, and strings with
Polars' group-by, in the faster of its two engines. "tenfold" compares Peal with itself on a tenth
of the keys. Rates are in millions of keys a second, and a ratio is the median of the pairs'.
Memory is the peak, as a multiple of the keys' and values' bytes.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

# The number of keys, the number that they are drawn from, and further options of count.c.
CASES = {
    "uniform": (2**26, 2**24, ""),
    "uniform-hint": (2**26, 2**24, "-h"),
    "uniform-singly": (2**26, 2**24, "-1"),
    "zipf": (2**26, 2**24, "-z"),
    "zipf-hint": (2**26, 2**24, "-z -h"),
    "tenfold": (200_000_000, 50_000_000, ""),
    "strings-few": (10_000_000, 1000, "-s 3 -S 12"),
    "strings-some": (10_000_000, 20_000, "-s 6 -S 20"),
    "strings-many": (10_000_000, 2_500_000, "-s 6 -S 20"),
    "strings-zipf": (10_000_000, 2_500_000, "-s 6 -S 20 -z"),
    "strings-long-few": (5_000_000, 1000, "-s 30 -S 100"),
    "strings-long": (5_000_000, 1_000_000, "-s 30 -S 100"),
}


def run(command: list[str], keys: int, universe: int, options: str) -> Any:
    arguments = ["-n", str(keys), "-u", str(universe), *options.split()]
    return json.loads(subprocess.check_output(command + arguments, timeout=600))


def polars_timer(path: str, squares: int) -> Callable[[], float]:
    import polars  # type: ignore[import-not-found, unused-ignore]

    keys = polars.read_csv(path, has_header=False, schema={"key": polars.String}).rechunk()

    def time_engine(engine: Any) -> float:
        start = time.perf_counter()
        counts = keys.lazy().group_by("key").len().collect(engine=engine)
        seconds = time.perf_counter() - start
        if (counts["len"].cast(polars.UInt64) ** 2).sum() != squares:
            sys.exit("count.py: Peal's counts differ from Polars'")
        return seconds

    engine = min(("streaming", "in-memory") * 2, key=time_engine)
    return lambda: time_engine(engine)


def peer_timer(case: str, peal: list[str], options: argparse.Namespace) -> Callable[[], float]:
    keys, universe, more = CASES[case]
    if case == "tenfold":
        return lambda: 10 * run(peal, keys // 10, universe // 10, more)["count"]
    if case.startswith("strings"):
        with tempfile.NamedTemporaryFile() as file:
            squares = run([*peal, "-d", file.name], *CASES[case])["squares"]
            return polars_timer(file.name, squares)
    mpi = ["mpiexec", "-n", str(options.pes), str(options.build / "bench/count/bench-count-mpi")]
    return lambda: run(mpi, *CASES[case])["count"]


def compare(case: str, options: argparse.Namespace) -> None:
    programs = options.build / "bin"
    peal = [
        str(programs / "pealrun"),
        "-n",
        str(options.pes),
        str(options.build / "bench/count/bench-count"),
    ]
    time_peer = peer_timer(case, peal, options)
    pairs = [run(peal, *CASES[case]) | {"peer": time_peer()} for _ in range(options.pairs)]
    rates = [CASES[case][0] / median(pair[name] for pair in pairs) for name in ("count", "peer")]
    print(
        f"{case:16} {rates[0] / 1e6:7.1f} {rates[1] / 1e6:7.1f}",
        f"{median(pair['peer'] / pair['count'] for pair in pairs):9.2f}",
        f"{median(pair['count'] / pair['look-up'] for pair in pairs):15.2f}",
        f"{max(pair['memory'] for pair in pairs):7.2f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"some of: {', '.join(CASES)}")
    parser.add_argument("-n", "--pes", type=int, default=2, help="and threads of Polars")
    parser.add_argument("-p", "--pairs", type=int, default=7)
    parser.add_argument("-b", "--build", type=Path, default=Path(__file__).parents[1] / "build")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    os.environ["POLARS_MAX_THREADS"] = str(options.pes)
    # Keeps MPI on this machine.
    os.environ.setdefault("UCX_NET_DEVICES", "lo")
    for layer in ("btl", "oob"):
        os.environ.setdefault(f"OMPI_MCA_{layer}_tcp_if_include", "lo")
    print("case                peal    peer  speed-up   look-up/count  memory")
    for case in options.cases or CASES:
        compare(case, options)


if __name__ == "__main__":
    main()
