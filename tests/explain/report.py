"""Usage: report.py CHECK FILE [ARGUMENT]...  Checks a report, in either form; run by report.sh."""

import collections
import html.parser
import json
import os
import sys


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.data, self.in_data = [], "", False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.in_data = dict(attributes).get("id") == "data"

    def handle_data(self, data):
        self.data += data if self.in_data else ""


def load(path):
    with open(path, encoding="utf-8") as file:
        text = file.read()
    if path.lower().endswith(".json"):
        return json.loads(text)
    page = Page(text)
    assert [tag for tag, _ in page.tags].count("script") == 2, "an argument became markup"
    assert not any({"src", "href"} & attributes.keys() for _, attributes in page.tags)
    return json.loads(page.data)


def same(got, expected):
    assert got == expected, f"got {got}, expected {expected}"


def total(items, field):
    return sum(item[field] for item in items)


def consistent(report):
    same(len(report["pes"]), report["n_pes"])
    for field in "count", "bytes":
        same(sum(map(sum, report["traffic"][field])), total(report["operations"], field))


def known(report, n_pes, n_hosts):
    """What traffic.c does. The transfers of collectives come on top."""
    n, hosts = int(n_pes), [pe * int(n_hosts) // int(n_pes) for pe in range(int(n_pes))]
    same(report["finished"], True)
    same([pe["host"] for pe in report["pes"]], hosts)
    consistent(report)
    cells, matrix = collections.Counter(), collections.Counter()
    for pe in range(n):
        to = (pe + 1) % n
        issued = [
            ("put", to, 8, pe + 1),
            ("put", to, 100000, 1),
            ("blocking get", to, 8, 20),
            ("non-blocking get", to, 24, 1),
            ("blocking fetching atomic", to, 8, 1),
            ("posted atomic", 0, 8, 1000),
            ("aggregated fetch", to, 8, 30),
            ("aggregated update", to, 8, 6003),
            ("aggregated fetch", to, 8, 1604),
            ("aggregated handler call", to, 24, 7),
            ("stream or map item", to, 12, 100),
            ("stream or map item", to, 3, 5),
            ("stream or map item", to, 500, 5),
        ]
        issued += [("aggregated update", target, 8, 10000) for target in range(n)]
        for kind, target, size, count in issued:
            place = (
                "self"
                if target == pe
                else "same host"
                if hosts[target] == hosts[pe]
                else "other host"
            )
            cells[kind, place, 1 << (size - 1).bit_length(), "count"] += count
            cells[kind, place, 1 << (size - 1).bit_length(), "bytes"] += count * size
            matrix[pe, target] += count
    same(
        {
            (cell["kind"], cell["target"], cell["size_up_to"], field): cell[field]
            for cell in report["operations"]
            for field in ("count", "bytes")
            if cell["kind"] != "collective transfer"
        },
        dict(cells),
    )
    for pe, row in enumerate(report["traffic"]["count"]):
        same(sum(row), report["pes"][pe]["count"])
        assert all(count >= matrix[pe, target] for target, count in enumerate(row)), (pe, row)

    batches = {each["kind"]: each for each in report["batches"]}
    same(batches["one-sided"]["count"] > 0, int(n_hosts) > 1)
    assert batches["aggregated"]["count_by_tenths_full"][9] >= n * n, batches
    for each in batches.values():
        same(sum(each["count_by_tenths_full"]), each["count"])
    for pe in report["pes"]:
        assert (
            total(pe["waits"], "ns") <= pe["waited_ns"] <= pe["run_ns"] * pe["waiting_threads"]
        ), pe
    if n > 1:  # the last PE sleeps before the barrier
        assert "shmem_barrier_all" in [wait["in"] for pe in report["pes"] for wait in pe["waits"]]


def early(report, *gets):
    """Each PE's gets from the next, in a job that did not finish."""
    consistent(report)
    same(report["finished"], False)
    assert "ended early" in report["hints"][0]["finding"], report["hints"]
    same(
        total([cell for cell in report["operations"] if cell["kind"] == "blocking get"], "count"),
        sum(map(int, gets)),
    )
    for pe, row in enumerate(report["traffic"]["count"]):
        assert row[(pe + 1) % len(gets)] >= int(gets[pe]), (pe, row)


def hints(report, *findings):
    for finding in findings:
        assert any(finding in hint["finding"] for hint in report["hints"]), report["hints"]


def arguments(report, *words):
    expected = [os.fsencode(word).decode("utf-8", "replace") for word in words]
    same(report["command"][-len(words) :], expected)


def side(report, cells, pes_per_cell):
    consistent(report)
    same(report["traffic"]["pes_per_cell"], int(pes_per_cell))
    same(
        {len(row) for row in report["traffic"]["count"]} | {len(report["traffic"]["bytes"])},
        {int(cells)},
    )


{check.__name__: check for check in (known, early, hints, arguments, side)}[sys.argv[1]](
    load(sys.argv[2]), *sys.argv[3:]
)
