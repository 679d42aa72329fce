"""NumPy's side of test_npz.cpp: ACTION FOLDER."""

import io
import struct
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np

SAVERS = {"stored.npz": np.savez, "deflated.npz": np.savez_compressed}


def bytes_of(saver, *args, **arrays):
    file = io.BytesIO()
    saver(file, *args, **arrays)
    return bytearray(file.getvalue())


def zipped(members, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(file, "w", method) as archive:
        warnings.simplefilter("ignore")  # About a name that is there twice.
        for data in members:
            archive.writestr("a.npy", bytes(data))
    return bytearray(file.getvalue())


def spoilt(data):
    data[len(data) // 2] ^= 0x55
    return data


def write(folder):
    small = np.asfortranarray(np.arange(6, dtype=">i2").reshape(2, 3))
    for name, saver in SAVERS.items():
        saver(folder / name, u=np.arange(1.2e6).reshape(1200, 1000), é=small)

    np.savez(folder / "mixed.npz", title="Run 3", u=np.ones(2))
    with zipfile.ZipFile(folder / "mixed.npz", "a") as archive:
        archive.writestr("bare", bytes(bytes_of(np.save, np.arange(3.0))))
        archive.writestr("notes/", "")
        archive.writestr("notes/meta.json", "{}")

    a = np.arange(1e5)
    plain = bytes_of(np.save, a)
    claiming = zipped([plain], zipfile.ZIP_DEFLATED)
    struct.pack_into("<I", claiming, claiming.rfind(b"PK\1\2") + 24, 4000000000)
    files = {
        "empty.npz": b"",
        "plain.npy": plain,
        "text.npz": b"1,2\n",
        "cut.npz": bytes_of(np.savez, a=a)[:-100],
        "flipped.npz": spoilt(bytes_of(np.savez, a=a)),
        "garbled.npz": spoilt(bytes_of(np.savez_compressed, a=a)),
        "bomb.npz": spoilt(bytes_of(np.savez_compressed, a=np.zeros(9000000))),
        "long_shape.npz": zipped([plain.replace(b"(100000,), }     ", b"(10000000000,), }")]),
        "long_claim.npz": claiming,
        "objects.npz": bytes_of(np.savez, a=np.array([None])),
        "bzip2.npz": zipped([plain], zipfile.ZIP_BZIP2),
        "twice.npz": zipped([plain, plain]),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)


def check(folder):
    u = np.arange(2.4e6, dtype="f4").reshape(200, 300, 40)
    expected = {"u": u, "plane": u[1], "step": np.int32(0), "none": np.zeros(0),
                "p/é": np.arange(3.0)}
    for name in SAVERS:
        with zipfile.ZipFile(folder / name) as archive:
            assert archive.testzip() is None
            member = archive.getinfo("u.npy")
            assert (member.compress_size < member.file_size) == (name == "deflated.npz")
        with np.load(folder / name) as arrays:
            assert arrays.files == list(expected)
            for key, array in expected.items():
                assert (arrays[key].dtype, arrays[key].shape) == (array.dtype, array.shape), key
                np.testing.assert_array_equal(arrays[key], array)


def huge(folder):
    """Writes each file again, with 1 added to its large array."""
    for name, saver in SAVERS.items():
        arrays = dict(np.load(folder / name))
        large = arrays["large"]
        assert large.size == 2**30 + 7
        assert large[-1] == (large.size - 1 if name == "stored.npz" else 7)
        large += 1
        saver(folder / name, **arrays)
        del arrays, large


if __name__ == "__main__":
    {"write": write, "check": check, "huge": huge}[sys.argv[1]](Path(sys.argv[2]))
