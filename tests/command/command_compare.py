"""viewkit compare, end to end. VIEWKIT names the program."""

import unittest

import numpy as np

from command_products import CommandTest


class Compare(CommandTest):
    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def test_report_gives_indices_whatever_the_order_in_the_file(self) -> None:
        a = np.arange(24.0).reshape(2, 3, 4)
        b = np.asfortranarray(a)
        b[1, 0, 2] = 16
        self.save(a=a, b=b)
        self.assertEqual(self.output("compare a.npy a.npy"),
                         "PASSED: 24 of 24 elements match (exact)\n")
        self.assertIn("at (1, 0, 2): actual 14, expected 16", self.output("compare a.npy b.npy", 1))
        self.output("compare a.npy b.npy --rtol 0.125")
        self.output("compare b.npy a.npy --rtol 0.125", 1)
        self.output("compare a.npy b.npy --atol 2")

    def test_types_mix_without_loss(self) -> None:
        self.save(single=np.array([0.1], "float32"), double=np.array([0.1]),
                  complex=np.array([0.1], "complex128"), odd=np.array([2**63 + 1], "uint64"),
                  even=np.array([2.0**63]), nan=np.array([np.nan]))
        self.output("compare single.npy double.npy", 1)
        self.output("compare double.npy single.npy --ulps 0")
        self.output("compare double.npy complex.npy")
        self.assertIn("absolute error 1 ", self.output("compare odd.npy even.npy", 1))
        self.output("compare nan.npy nan.npy", 1)
        self.output("compare nan.npy nan.npy --equal-nan")

    def test_text_takes_the_precision_and_rank_of_the_other_file(self) -> None:
        self.save(a=np.array([0.1, 2], "float32"), matrix=np.array([[0.1], [2]]))
        self.write("row.csv", "0.1,2\n")
        self.write("column.csv", "x\r\n0.1\r\n2")
        for line in ["a.npy row.csv", "column.csv a.npy", "matrix.npy column.csv"]:
            self.output(f"compare {line}")
        self.assertIn("differ in shape", self.output("compare matrix.npy row.csv", 1))

    def test_each_floating_type_matches_its_text_and_has_its_own_steps(self) -> None:
        for dtype in ["float16", "float32", "float64", "longdouble"]:
            limits = np.finfo(dtype)
            a = np.array([1, limits.smallest_subnormal * 3, limits.max], dtype) / np.array(3, dtype)
            self.save(a=a, next=np.nextafter(a, limits.max))
            self.output("compare a.npy a.npy")
            self.output("convert a.npy a.csv")
            self.output("compare a.npy a.csv")
            self.assertEqual(self.output("compare a.csv next.npy", 1).count(" 1 ULP"), 3, dtype)
            self.output("compare a.npy next.npy --ulps 1")
            self.output("compare a.npy next.npy --ulps 0", 1)

    def test_every_pair_of_types(self) -> None:
        dtypes = ["bool", "int64", "float16", "float32", "float64", "longdouble", "complex64",
                  "complex128"]
        self.save(**{dtype: np.array([1, 0], dtype) for dtype in dtypes})
        self.save(**{f"{dtype}_": np.array([1, 1], dtype) for dtype in dtypes})
        for left in dtypes:
            for right in dtypes:
                self.assertIn("1 of 2", self.output(f"compare {left}.npy {right}_.npy", 1))

    def test_whole_numbers_in_text_keep_every_digit(self) -> None:
        self.write("a.csv", "9007199254740993\n1\n")
        self.write("b.csv", "9007199254740992\n2\n")
        self.assertIn("2 of 2", self.output("compare a.csv b.csv", 1))
        self.output("compare a.csv b.csv --ulps 4", 1)

    def test_bad_input(self) -> None:
        self.save(a=np.zeros(2))
        self.write("bad.csv", "1,\n3,4\n")
        self.write("empty.csv", "")
        self.assert_refused("compare a.npy missing.npy", "missing.npy")
        self.assert_refused("compare a.npy bad.csv", "bad.csv", "line 1")
        self.assert_refused("compare empty.csv empty.csv", "empty.csv")
        self.assert_refused("compare a.npy a.npy --rtol -1", "rtol")
        self.assert_refused("compare a.npy a.npy --atol nan", "atol")
        self.assert_refused("compare a.npy a.npy --ulps 1 --rtol 1", "--ulps")


if __name__ == "__main__":
    unittest.main()
