"""NumPy's side of test_npy.cpp: `write FOLDER` makes files, `check FOLDER` judges viewkit's."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

CODES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 g c8 c16".split()


def extremes(code: str) -> Any:
    """A 2 x 3 array of the values that a reader of this type is most likely to get wrong."""
    dtype = np.dtype(code)
    values: list[Any]
    if dtype.kind == "b":
        values = [1, 0, 0, 1, 1, 0]
    elif dtype.kind in "iu":
        values = [np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1, 2, 100]
    else:
        limits = np.finfo(dtype)
        values = [limits.max, limits.smallest_subnormal, -0.0, -np.inf, np.nan, 0.1]
    array = np.array(values, dtype=dtype)
    if dtype.kind == "c":
        array.imag = array.real[::-1]
    return array.reshape(2, 3)


def write(folder: Path) -> None:
    for code in CODES:
        np.save(folder / f"extremes_{np.dtype(code).name}.npy", extremes(code))
        for order in ("C", "F"):
            for byte_order, word in (("<", "little"), (">", "big")):
                array = np.array([[1, 2, 3], [4, 5, 6]], byte_order + code, order=order)
                np.save(folder / f"matrix_{code}_{order}_{word}.npy", array)
    for major in (1, 2, 3):
        with open(folder / f"version_{major}.npy", "wb") as file:
            np.lib.format.write_array(file, np.arange(3.0), version=(major, 0))
    np.save(folder / "rank_0.npy", np.float64(2.5))
    np.save(folder / "rank_8.npy", np.asfortranarray(np.arange(256.0).reshape((2,) * 8)))
    np.save(folder / "rank_9.npy", np.zeros((1,) * 9))
    np.save(folder / "empty.npy", np.zeros((0, 3)))
    halves = np.arange(1 << 16, dtype="u2").view("f2")
    np.save(folder / "halves.npy", halves)
    np.save(folder / "halves_as_floats.npy", halves.astype("f4"))
    np.save(folder / "objects.npy", np.array([None, 1], dtype=object))
    np.save(folder / "records.npy", np.zeros(2, dtype=[("x", "f4"), ("y", "i2")]))
    np.save(folder / "strings.npy", np.array(["a"]))
    np.save(folder / "dates.npy", np.array(["2000-01-01"], dtype="datetime64[D]"))
    np.savez(folder / "archive.npz", a=np.zeros(2))


def check(folder: Path) -> None:
    expected = {
        "slice": np.fromfunction(lambda i, k: 100 * i + 30 + k, (8, 8)),
        "padded": np.fromfunction(lambda i, j: 10 * i + j, (11, 7)),
    }
    for name in ("rank_0", "rank_8", "empty", "version_1"):
        expected[name] = np.load(folder / f"{name}.npy")
    for code in CODES:
        name = f"extremes_{np.dtype(code).name}"
        # Host builds have no half-precision Views, and CUDA builds none of long double.
        if code not in ("f2", "g") or (folder / f"saved_{name}.npy").exists():
            expected[name] = extremes(code)
    for name, array in expected.items():
        actual = np.load(folder / f"saved_{name}.npy")
        assert (actual.dtype, actual.shape) == (array.dtype, array.shape), name
        np.testing.assert_array_equal(actual.real, array.real, name)
        np.testing.assert_array_equal(actual.imag, array.imag, name)
        np.testing.assert_array_equal(np.signbit(actual.real), np.signbit(array.real), name)


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
