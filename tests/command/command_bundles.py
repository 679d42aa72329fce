"""The command on .npz files and folders, and on parts of arrays."""

import subprocess
import unittest

import numpy as np
from command_products import PROGRAM, CommandTest


def reads_npz() -> bool:
    answer = subprocess.run([PROGRAM, "show", "none.npz"], capture_output=True, text=True)
    return "without libzip" not in answer.stderr


class Parts(CommandTest):
    def test_slices_are_numpys(self) -> None:
        a = self.random("float32", 4, 5, 6)
        self.save(a=np.asfortranarray(a))
        for text in ["2", "-1,:,1:-1", "...,0", "[1,...,::-2]", "::3,4:1:-1,", "9:,-99:99",
                     "1,2,3", "3:1", ":,:-9:-1"]:
            self.output(f"convert a.npy out.npy --slice={text}")
            np.testing.assert_array_equal(self.load("out"), eval(f"a[{text.strip('[]')}]"),
                                          text, strict=True)
        self.assertIn("4 x 6", self.output("show a.npy --slice :,2 --image a.png"))
        self.assertEqual((self.folder / "a.png").read_bytes()[1:4], b"PNG")
        self.assert_refused("show a.npy --image b.png", "--slice")
        for text, cause in [("4", "out of range for axis 0"), ("0,0,0,0", "has 4 indices"),
                            ("::0", "step"), ("x", "whole number"), ("1,,2", "neither"),
                            ("...,...", "whole number")]:
            self.assert_refused(f"show a.npy --slice {text}", cause)

    def test_columns(self) -> None:
        (self.folder / "a.csv").write_text(",x,y,note\n0,1.5,2,a\n1,3,4,b\n")
        for columns in ["y,x", "2,1"]:
            self.output(f"convert a.csv out.npy --columns {columns}")
            np.testing.assert_array_equal(self.load("out"), [[2, 1.5], [4, 3]])
        self.assert_refused("show a.csv", "columns")
        self.assert_refused("show out.npy --columns 1", "--slice")

    def test_rounding(self) -> None:
        a = np.array([0.5, 1.5, -2.6, 0.1, 1000.3])
        self.save(a=a, far=np.array([1, 1e300, np.nan]))
        np.savetxt(self.folder / "a.csv", a)
        for source in ["a.npy", "a.csv"]:
            for dtype in ["int16", "float16", "float32", "complex64"]:
                self.output(f"convert {source} out.npy --type {dtype} --round")
                expected = (np.rint(a) if dtype == "int16" else a).astype(dtype)
                np.testing.assert_array_equal(self.load("out"), expected, strict=True)
        self.assert_refused("convert a.npy out.npy --type float32", "exactly", "--round")
        self.assert_refused("convert a.npy out.npy --type int8 --round", "element (4)")
        self.assert_refused("convert far.npy out.npy --type float32 --round", "element (1)")
        self.assert_refused("convert a.npy out.npy --round", "--type")

    def test_gemm_takes_vectors_and_transposes(self) -> None:
        a, x, y = (self.random("complex128", *shape) for shape in [(3, 4), (4,), (3,)])
        self.save(a=a, x=x, y=y, cube=np.zeros((2, 2, 2)))
        for line, expected in [("a.npy x.npy", a @ x), ("y.npy a.npy", y @ a),
                               ("x.npy x.npy --adjoint-a", np.vdot(x, x)),
                               ("a.npy y.npy --transpose-a --c x.npy", a.T @ y + x),
                               ("a.npy a.npy --adjoint-b", a @ a.conj().T)]:
            self.output(f"gemm {line} -o out.npy")
            self.assertEqual(self.load("out").shape, np.shape(expected))
            np.testing.assert_allclose(self.load("out"), expected, atol=1e-14)
        (self.folder / "row.csv").write_text("1,2,3,4\n")
        self.output("gemm a.npy row.csv -o out.npy")
        np.testing.assert_allclose(self.load("out")[:, 0], a @ [1, 2, 3, 4], atol=1e-14)
        self.assert_refused("gemm a.npy a.npy --transpose-a --transpose-b -o out.npy",
                            "the transpose of 'a.npy' (3 x 4)")
        self.assert_refused("gemm cube.npy a.npy -o out.npy", "a matrix or a vector")


class Bundles(CommandTest):
    @classmethod
    def setUpClass(cls) -> None:
        if not reads_npz():
            print("SKIP: .npz files, in a build without libzip")
            raise unittest.SkipTest
        super().setUpClass()

    def test_show_lists_and_a_name_chooses(self) -> None:
        np.savez_compressed(self.folder / "a.npz", u=np.eye(3), step=np.int32(7))
        self.assertEqual(self.output("show a.npz"), '"u": float64, 3 x 3\n"step": int32, scalar\n')
        self.assertIn("max: 7", self.output("show a.npz:step"))
        self.output("gemm a.npz:u a.npz:u -o out.npy")
        np.testing.assert_array_equal(self.load("out"), np.eye(3))
        self.assert_refused("show a.npz:v", 'it has "u" "step"')
        self.assert_refused("convert a.npz out.npy", "a.npz:NAME")

    def test_compare_gives_a_line_for_each_array(self) -> None:
        for name, p, extra in [("a", [1.0, 2.0], "x"), ("b", [1.0, 2.5], "y")]:
            (self.folder / name / "late").mkdir(parents=True)
            np.savez(self.folder / name / "f.npz", u=np.eye(2), p=p, **{extra: 0})
            np.savetxt(self.folder / name / "late/t.csv", [1, 2])
            (self.folder / name / "log.txt").write_text(name)
        self.assertEqual(self.output("compare a/f.npz b/f.npz", 1).splitlines(), [
            "FAILED p: 1 of 2 elements (50%) differ (exact); largest absolute error 0.5 at (1)",
            "PASSED u: 4 of 4 elements match (exact)",
            "FAILED x: missing from 'b/f.npz'",
            "FAILED y: missing from 'a/f.npz'",
            "1 of 4 arrays match"])
        self.assertRegex(self.output("compare a b --atol 0.5", 1),
                         r"(?s)PASSED f.npz:p.*PASSED late/t.csv.*FAILED log.txt.*3 of 5 arrays")
        self.assertIn("4 of 4 arrays", self.output("compare a a/"))
        (self.folder / "none").mkdir()
        self.assert_refused("compare none none", "holds an array")
        self.assert_refused("compare a a/late/t.csv", "is a directory")

    def test_members_without_numbers_are_named(self) -> None:
        for name, title in [("a", "one"), ("b", "one"), ("c", "two")]:
            np.savez(self.folder / f"{name}.npz", title=title, u=np.eye(2))
        self.assertEqual(self.output("show a.npz"),
                         '"title": strings, which cannot be loaded\n"u": float64, 2 x 2\n')
        self.assertIn("1 of 1 arrays match, and 1 of 1 others", self.output("compare a.npz b.npz"))
        self.assertIn("FAILED title: no array", self.output("compare a.npz c.npz", 1))
        self.output("compare a.npz c.npz --ignore tit*")


class Comparisons(CommandTest):
    def test_no_file_of_a_folder_is_passed_over(self) -> None:
        for name, value in [("a", 1.0), ("b", 1.25)]:
            (self.folder / name).mkdir()
            np.save(self.folder / name / "u.npy", np.eye(2))
            np.savetxt(self.folder / name / "r.txt", [value])
            (self.folder / name / "image.png").write_bytes(b"\0PNG")
        self.assertIn("FAILED r.txt: 1 of 1 elements", self.output("compare a b", 1))
        self.output("compare a b --atol 0.5")
        (self.folder / "a/image.png").write_bytes(b"\0GIF")
        self.assertIn("FAILED image.png", self.output("compare a b --atol 0.5", 1))
        self.output("compare --ignore *.png a b --ignore r.txt")

    def test_compare_has_the_options_of_show(self) -> None:
        (self.folder / "a.csv").write_text("n,x,y\na,1,2\nb,3,\nTotal,4,2\n")
        self.save(a=np.array([[1, 2], [3, -1.0]]), b=np.array([[1, 2], [3, 9.0]]))
        options = "--columns x,y --missing=-1 --skip-footer 1"
        self.output(f"compare a.csv a.npy {options}")
        self.output(f"compare a.csv a.csv {options}")
        self.output(f"compare a.csv b.npy {options}", 1)
        self.output(f"compare a.csv b.npy {options} --slice 0")

    def test_text_keeps_its_integers_or_is_refused(self) -> None:
        big = 2**53 + 1
        for name, text in [("a", f"{big},1"), ("b", f"{big},0.5"), ("c", f"{big - 1},0.5"),
                           ("d", f"{2**64 - 1},1")]:
            (self.folder / f"{name}.csv").write_text(text)
        for name, expected in [("a", [big, 1]), ("c", [big - 1, 0.5]), ("d", [2**64 - 1, 1])]:
            self.output(f"convert {name}.csv out.npy")
            self.assertEqual(self.load("out").tolist(), [expected])
        self.assert_refused("convert b.csv out.npy", f"cannot hold {big}", "--type float64")
        self.assert_refused("compare b.csv c.csv", f"cannot hold {big}")
        self.output("compare b.csv c.csv --type longdouble", 1)
        self.output("convert b.csv out.npy --type float64")


if __name__ == "__main__":
    unittest.main()
