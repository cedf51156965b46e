#!/usr/bin/env python3
"""Compares examples/kmers with KMC (Debian's kmc), on simulated reads and the same cores.

The two run alternately, and must find the same numbers of distinct and of all 31-mers. By default
they give only those, for which Peal keeps a set. With --dump, both also write every k-mer's count as
text, to /dev/null; KMC does that with kmc_dump, from its database.

Times are for whole commands. Peal's memory is the largest resident set of any PE, times the PEs.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

READ_LENGTH = 150
COVERAGE = 20
ERROR_RATE = 0.01
INPUTS = {
    "coverage": f"a random genome read {COVERAGE} times, with {ERROR_RATE:.0%} wrong bases",
    "distinct": "random reads, so that every k-mer is new",
}
BASES = b"ACGT" * 64
COMPLEMENTS = bytes.maketrans(b"ACGT", b"TGCA")


@dataclass
class Run:
    seconds: float
    mebibytes: float
    counts: tuple[int, ...]


def sample_read(genome: bytes, draw: random.Random) -> bytes:
    start = draw.randrange(len(genome) - READ_LENGTH + 1)
    read = bytearray(genome[start : start + READ_LENGTH])
    place = int(draw.expovariate(ERROR_RATE))
    while place < READ_LENGTH:
        read[place] = draw.choice([base for base in b"ACGT" if base != read[place]])
        place += 1 + int(draw.expovariate(ERROR_RATE))
    return bytes(read.translate(COMPLEMENTS)[::-1] if draw.getrandbits(1) else read)


def write_reads(path: Path, kind: str, bases: int) -> None:
    draw = random.Random(1)
    genome = draw.randbytes(max(bases // COVERAGE, READ_LENGTH)).translate(BASES)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        for number in range(bases // READ_LENGTH):
            if kind == "coverage":
                read = sample_read(genome, draw)
            else:
                read = draw.randbytes(READ_LENGTH).translate(BASES)
            file.write(b"@read.%d\n%s\n+\n%s\n" % (number, read, b"F" * READ_LENGTH))
    partial.rename(path)


def measure(command: list[str], pattern: str, processes: int) -> Run:
    """`pattern` finds the two counts in the output."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    found = re.search(pattern, output, re.DOTALL)
    if status or not found:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    return Run(seconds, processes * usage.ru_maxrss / 1024, tuple(map(int, found.groups())))


def compare(options: argparse.Namespace, reads: Path, scratch: str) -> None:
    ours = [f"{options.build}/bin/pealrun", "-n", str(options.pes)]
    ours += [f"{options.build}/examples/kmers", "-k", "31", str(reads)]
    theirs = ["kmc", "-k31", "-ci1", "-hp", f"-t{options.pes}", *options.kmc_option]
    if options.dump:
        ours += ["--dump", os.devnull]
    theirs += [f"-cs{2**32 - 1}"] if options.dump else ["-w"]
    theirs += [str(reads), f"{scratch}/counts", scratch]
    speeds, memories = [], []
    for _ in range(options.pairs):
        peal = measure(ours, r"distinct (\d+) total (\d+)", options.pes)
        kmc = measure(theirs, r"No. of unique k-mers *: *(\d+).*Total no. of k-mers *: *(\d+)", 1)
        if options.dump:
            kmc.seconds += measure(["kmc_dump", f"{scratch}/counts", os.devnull], "", 1).seconds
        if peal.counts != kmc.counts:
            sys.exit(f"WRONG: Peal counts {peal.counts}, and KMC {kmc.counts}")
        speeds.append(kmc.seconds / peal.seconds)
        memories.append(peal.mebibytes / kmc.mebibytes)
        print(
            f"  Peal {peal.seconds:.2f} s, {peal.mebibytes:.0f} MiB;"
            f" KMC {kmc.seconds:.2f} s, {kmc.mebibytes:.0f} MiB;"
            f" {peal.counts[0]} distinct of {peal.counts[1]}",
            flush=True,
        )
    print(
        f"  median: {statistics.median(speeds):.2f} times KMC's speed,"
        f" in {statistics.median(memories):.2f} times its memory"
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--input", choices=INPUTS, action="append", help="by default, both")
    parser.add_argument("--dump", action="store_true")
    parser.add_argument("--bases", type=positive, default=100_000_000)
    parser.add_argument("--pes", type=positive, default=2, help="also the number of cores")
    parser.add_argument("--pairs", type=positive, default=7)
    parser.add_argument("--build", default=Path(__file__).resolve().parent.parent / "build")
    parser.add_argument("--keep", metavar="FOLDER", help="keep the reads there, for the next run")
    parser.add_argument("--kmc-option", action="append", default=[], help="as in --kmc-option=-m2")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if not shutil.which("kmc"):
        parser.error("kmc is not installed")
    if not os.path.exists(f"{options.build}/examples/kmers"):
        parser.error(f"{options.build}/examples/kmers is not built")
    if options.pes > len(cores):
        parser.error(f"there are only {len(cores)} cores")
    os.sched_setaffinity(0, cores[: options.pes])

    with tempfile.TemporaryDirectory() as scratch:
        for kind in options.input or INPUTS:
            print(f"{kind}: {options.bases} bases of {INPUTS[kind]}", flush=True)
            reads = Path(options.keep or scratch) / f"{kind}-{options.bases}.fastq"
            if not reads.exists():
                reads.parent.mkdir(parents=True, exist_ok=True)
                write_reads(reads, kind, options.bases)
            compare(options, reads, scratch)


if __name__ == "__main__":
    main()
