"""A program that calls gemm and dot on doubles holds little else.

usage: check.py PROGRAM NM STRIP
"""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, NM, STRIP = sys.argv[1:]


class Size(unittest.TestCase):
    def test_other_subjects_and_types_are_left_out(self):
        symbols = subprocess.check_output([NM, "--demangle", "--defined-only", PROGRAM], text=True)
        for name in ["run_gemm", "dot_total"]:
            self.assertRegex(symbols, name + r"<Kokkos::\w+, double", name)
            self.assertNotRegex(symbols, name + r"<Kokkos::\w+, (float|viewkit)", name)
        others = ["Widen", "run_batch", "write_values", "launch_compare", "norm_total",
                  "number_extremes", "planner<float", "launch_halves", "solve_table", "LaneSolver"]
        self.assertEqual([], [name for name in others if any(
            f"::{name}{end}" in symbols for end in "<(,")])

    def test_it_is_under_10_mb(self):
        with tempfile.TemporaryDirectory() as folder:
            stripped = Path(folder, "program")
            subprocess.check_call([STRIP, "-o", stripped, PROGRAM])
            self.assertLess(stripped.stat().st_size, 10e6)


unittest.main(argv=sys.argv[:1])
