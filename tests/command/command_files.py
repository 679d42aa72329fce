"""The viewkit command's info, show and convert. VIEWKIT names the program."""

import struct
import unittest
import zlib

import numpy as np

from command_products import Array, CommandTest


def paeth(left: int, above: int, corner: int) -> int:
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


def decode_png(data: bytes) -> Array:
    """Rows, columns and RGB of an 8-bit picture that is not interlaced."""
    width, height = struct.unpack(">II", data[16:24])
    stream, at = b"", 8
    while at < len(data):
        length, chunk = struct.unpack(">I4s", data[at:at + 8])
        if chunk == b"IDAT":
            stream += data[at + 8:at + 8 + length]
        at += length + 12
    filtered = zlib.decompress(stream)
    rows = [[0] * (3 * width + 3)]
    for start in range(0, len(filtered), 3 * width + 1):
        kind, above, row = filtered[start], rows[-1], [0, 0, 0]
        for i, byte in enumerate(filtered[start + 1:start + 1 + 3 * width]):
            guess = (paeth(row[i], above[i + 3], above[i]) if kind == 4
                     else (0, row[i], above[i + 3], (row[i] + above[i + 3]) // 2)[kind])
            row.append((byte + guess) % 256)
        rows.append(row)
    return np.array(rows)[1:, 3:].reshape(height, width, 3)


class Files(CommandTest):
    def test_info(self) -> None:
        self.assertRegex(self.output("info"), r"(?s)Kokkos \d.*instruction set: \w.*GiB total")

    def test_show(self) -> None:
        self.save(a=np.asfortranarray([[1.5, np.nan, -3], [7, 7, 0]], ">f4"),
                  wide=np.array([2**63 - 2, 2**63 - 1]), z=np.array([3 + 4j, -1]),
                  long=np.arange(2000).reshape(2, 1, 1000), none=np.zeros((0, 2)))
        self.assertEqual(self.output("show a.npy"),
                         '"a.npy": float32, 2 x 3\n[[1.5 nan -3]\n [  7   7  0]]\n'
                         "min: -3 at (0, 2)\nmax: 7 at (1, 0)\nnan: 1 of 6 elements\n")
        self.assertIn("max: 9223372036854775807 at (1)", self.output("show wide.npy"))
        self.assertIn("max by magnitude: 3+4j", self.output("show z.npy"))
        self.assertIn("...", self.output("show long.npy"))
        self.assertNotIn("...", self.output("show long.npy --all"))
        self.assertEqual(self.output("show none.npy"), '"none.npy": float64, 0 x 2\n[]\n')

    def test_any_other_name_is_text(self) -> None:
        for name in ["table.dat", "run.out", "fort.10", "results"]:
            (self.folder / name).write_text("1 2\n3 4\n")
            self.assertIn("max: 4 at (1, 1)", self.output(f"show {name}"))
        np.savez(self.folder / "a.npz", a=np.zeros(2))
        (self.folder / "a.npz").rename(self.folder / "a.zip")
        self.assert_refused("show a.zip", "a.zip", "binary")

    def test_image(self) -> None:
        self.save(a=np.array([[0, 1, 2, 3], [4, np.nan, 6, 7]]), cube=np.zeros((1, 1, 1)),
                  long=np.where(np.arange(5000) == 1, np.inf, 1.0).reshape(1, -1))
        self.output("show a.npy --image a.png")
        picture = decode_png((self.folder / "a.png").read_bytes())
        self.assertEqual(picture.shape, (256, 512, 3))
        colours = picture[64::128, 64::128].reshape(8, 3)
        self.assertEqual(list(colours[5]), [230, 30, 30])
        self.assertTrue((np.diff(np.delete(colours, 5, axis=0).sum(axis=1)) > 0).all())

        self.output("show long.npy --image long.png")
        picture = decode_png((self.folder / "long.png").read_bytes())
        self.assertEqual(picture.shape, (1, 2048, 3))
        self.assertEqual(list(picture[0, 0]), [230, 30, 30])
        self.assert_refused("show cube.npy --image a.png", "rank 3")
        self.assert_refused("show a.npy --image a.npy", ".png")
        self.assert_refused("show a.npy --image no/a.png", "No such")

    def test_convert_both_ways(self) -> None:
        for dtype in ("bool", "uint64", "float16", "float32", "float64", "complex64"):
            for shape in ((5,), (1, 3), (4, 3)):
                array = self.random(dtype if dtype != "uint64" else "int8", *shape).astype(dtype)
                array.flat[0] = 2**64 - 1 if dtype == "uint64" else 0
                self.save(a=array)
                self.output("convert a.npy a.csv")
                self.output(f"convert a.csv b.npy --type {dtype}")
                self.assertEqual(self.load("b").dtype, array.dtype)
                self.assertEqual(self.load("b").tolist(), array.tolist())

    def test_convert_agrees_with_numpy(self) -> None:
        array = self.random("float64", 4, 3)
        np.savetxt(self.folder / "a.txt", array, header="x y z")
        self.output("convert a.txt b.TSV")
        np.testing.assert_array_equal(np.loadtxt(self.folder / "b.TSV", delimiter="\t"), array)

    def test_text_options(self) -> None:
        (self.folder / "a.csv").write_text("0\n1,5\n2,5\n")
        self.assert_refused("convert a.csv a.npy", "line 2", "decimal")
        self.output("convert a.csv a.npy --decimal-mark , --skip-lines 1 --rank 2")
        self.assertEqual(self.load("a").tolist(), [[1.5], [2.5]])

    def test_refusals(self) -> None:
        self.save(cube=np.full((2, 2, 2), 0.1), out=np.zeros(1))
        (self.folder / "empty.csv").write_text("\n")
        self.assert_refused("convert cube.npy out.csv", "rank 3")
        self.assert_refused("convert cube.npy out.npy --type float32", "0.1", "exactly")
        self.assert_refused("convert cube.npy out.xlsx", "out.xlsx")
        self.assert_refused("convert empty.csv out.npy", "no numbers")
        self.assert_refused("show missing.npy", "missing.npy", "No such")
        self.assert_refused("show empty.csv --separator ab", "one character")


if __name__ == "__main__":
    unittest.main()
