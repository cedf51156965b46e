"""peal-bench's results, and the statistic that every comparison uses."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple


class Pair(NamedTuple):
    """Peal's figure and its peer's, from runs made one after the other."""

    name: str
    unit: str
    peal: float
    peer: float

    def speedup(self) -> float:
        """Of anything but a rate, less is better."""
        better, worse = (
            (self.peal, self.peer) if self.unit.endswith("/s") else (self.peer, self.peal)
        )
        return better / worse if worse else 0.0


def read_rows(output: str) -> dict[str, dict[str, Any]]:
    """The rows of peal-bench's JSON Lines by name. Launchers' own lines are passed over."""
    rows = (json.loads(line) for line in output.splitlines() if line.startswith('{"name"'))
    return {row["name"]: row for row in rows}


def median_pair(pairs: Iterable[Pair]) -> Pair:
    """The pair with the median speed-up. Unlike separate medians, its figures agree with that."""
    ordered = sorted(pairs, key=Pair.speedup)
    return ordered[(len(ordered) - 1) // 2]
