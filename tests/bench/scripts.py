"""The arithmetic, wording and refusals of bench/'s scripts. None of it needs a peer."""

import os
import runpy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
sys.dont_write_bytecode = True
sys.path.insert(0, str(BENCH))
from comparison import parse
from results import Pair, median_pair


def script(name, *arguments, given="", **variables):
    environment = os.environ | variables | {"PYTHONDONTWRITEBYTECODE": "1"}
    command = [BENCH / name, *arguments]
    return subprocess.run(
        command, check=False, input=given, capture_output=True, text=True, env=environment
    )


class Statistics(unittest.TestCase):
    def test_both_figures_come_from_the_pair_with_the_median_ratio(self):
        pairs = [Pair("add", "M/s", *figures) for figures in ((100, 10), (9, 5), (20, 1))]
        self.assertEqual(median_pair(pairs), pairs[0])
        self.assertEqual(median_pair(pairs).speedup(), 10)

    def test_less_time_is_better(self):
        self.assertEqual(Pair("startup", "ms", 4, 100).speedup(), 25)

    def test_goals(self):
        judge = runpy.run_path(str(BENCH / "targets"))["judge"]
        goals = {"add": "0.6", "sum": "0.9", "other": ""}
        self.assertEqual(judge(Pair("add", "M/s", 30, 50), goals), ("0.6", "met"))
        self.assertEqual(judge(Pair("sum/8", "ns", 5, 4), goals), ("0.9", "MISSED"))
        self.assertEqual(judge(Pair("other", "ns", 1, 1), goals), ("-", "-"))

    def test_every_part_is_a_valid_comparison(self):
        parts = runpy.run_path(str(BENCH / "targets"))["read_parts"]()
        self.assertGreater(len(parts), 20)
        for goals, arguments in parts.values():
            self.assertIn(parse(arguments).suite[-1], (",".join(goals), "startup"))


class Refusals(unittest.TestCase):
    def test_each_names_its_cause(self):
        for command, cause in {
            "targets x": "'x' is not a part",
            "compare --nodes 3 latency": "--nodes is more than the 2 PEs",
            "compare --peer ucx latency": "--peer ucx needs latency or messages",
            "compare --peer mpi latency": "--peer mpi needs updates",
            "compare --peer fio queue": "--peer fio needs queue, --file",
            "compare --versus --table=9 updates": "need --peer self",
            "compare -p 6 updates": "-p takes 7 or more, not '6'",
            "compare -n 0 updates": "-n takes a positive number",
            "compare -n": "-n requires argument",
            "compare": "name a suite",
        }.items():
            with self.subTest(command):
                result = script(*command.split())
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)


class Chart(unittest.TestCase):
    def test_bars_ticks_and_text(self):
        rows = '{"name":"a","value":50,"unit":"M/s","floor":100}\n'
        rows += '{"name":"b/8","value":2.5e1,"unit":"M/s"}\n'
        picture = script("chart", "x < y & z", given=rows).stdout
        for part in ("x &lt; y &amp; z", 'width="210.0"', 'width="105.0"', 'x="619.0"', ">b/8<"):
            self.assertIn(part, picture)

    def test_real_rows_whose_figures_agree(self):
        options = "--table 10 --updates 10 --rounds 4 --passes 1 --case bulk-add --no-mpi --json"
        rows = subprocess.check_output([sys.argv[1], "updates", *options.split()], text=True)
        self.assertIn(">bulk-add<", script("chart", "Real", given=rows).stdout)
        row = runpy.run_path(str(BENCH / "results.py"))["read_rows"](rows)["bulk-add"]
        self.assertAlmostEqual(row["value"] / row["floor"] / row["ratio"], 1, places=2)

    def test_no_rows(self):
        self.assertEqual(script("chart", "Empty").returncode, 1)


class Demo(unittest.TestCase):
    def says(self, line, pattern, status=0):
        """A script stands in for pealrun."""
        rows = '{"name":"bulk-inc","value":300,"pes":2,"words":1e7,"updates":8388608}\n'
        rows += '{"name":"plain-inc","value":20}\n' + line
        with tempfile.TemporaryDirectory() as build:
            pealrun = Path(build, "bin", "pealrun")
            pealrun.parent.mkdir()
            pealrun.write_text(f'#!/bin/sh\necho "$ROWS"\nexit {status}\n')
            pealrun.chmod(0o755)
            result = script("demo", build, ROWS=rows)
        self.assertEqual(result.returncode, status)
        self.assertEqual(len(result.stdout.splitlines()), 0 if status else 6)
        self.assertRegex(result.stdout + result.stderr, "(?s)" + pattern)

    def test_each_outcome(self):
        self.says(
            '{"name":"bulk-inc/over-mpi","value":300,"floor":200}',
            r"^2 processes shared 20 million .* 17 million times.* 300 million.* 15\.0 times"
            r".* 1\.5 times.*checked",
        )
        self.says('{"name":"bulk-inc/over-mpi","value":300,"floor":400}', "400 million.* at 75% ")
        self.says("peal-bench: no MPI baseline: it is absent", "MPI +not measured: it is absent")
        self.says("peal-bench: wrong results in 1 case", "wrong results", status=1)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
