"""Writes systems and NumPy's solutions of them into a folder, for numpy.cpp."""
import sys
from pathlib import Path

import numpy as np

COUNT = 20
random = np.random.default_rng(1)


def draw(kind, *shape):
    values = random.standard_normal(shape)
    return values + 1j * random.standard_normal(shape) if kind == "complex" else values


def systems(kind, n):
    a, b = draw(kind, COUNT, n, n), draw(kind, COUNT, n, 2)
    definite = a @ a.conj().transpose(0, 2, 1) + np.eye(n)
    yield from {"a": a, "b": b, "solution": np.linalg.solve(a, b), "inverse": np.linalg.inv(a),
                "lower": np.tril(definite), "cholesky": np.linalg.cholesky(definite),
                "determinant": np.linalg.det(a), "eigenvalues": np.linalg.eigvalsh(a)}.items()
    u, values, vh = np.linalg.svd(a)
    reflections, taus = zip(*(np.linalg.qr(one, mode="raw") for one in a))
    yield from {"singular_values": values, "unitary": u @ vh, "taus": np.array(taus),
                "qr": np.array(reflections).transpose(0, 2, 1)}.items()

    for shape, rows in ("tall", 2 * n), ("wide", n - 3):
        ranks = [max(min(rows, n) - i % 4, 0) for i in range(COUNT)]
        a = np.array([draw(kind, rows, rank) @ draw(kind, rank, n) for rank in ranks])
        b = draw(kind, COUNT, rows, 2)
        fits = [np.linalg.lstsq(*problem, rcond=None) for problem in zip(a, b)]
        yield from {shape: a, shape + "_b": b, shape + "_x": np.array([fit[0] for fit in fits]),
                    shape + "_inverse": np.linalg.pinv(a, rcond=1e-12),
                    shape + "_ranks": np.array([fit[2] for fit in fits], np.int32)}.items()


for kind in "real", "complex":
    for n in 7, 45:
        for name, array in systems(kind, n):
            np.save(Path(sys.argv[1]) / f"{kind}_{n}_{name}.npy", array)
