"""Runs gmres, and puts its solution into the equation: POISSON_CG GMRES [LAUNCHER...]"""
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

N = 14


def solution(*command):
    """With a border of zeros."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "solution.npy"
        subprocess.run([*command, str(N), path], check=True, stdout=subprocess.DEVNULL)
        return np.pad(np.load(path), 1)


def operator(u, wind_x, wind_y):
    left, right, above, below = u[1:-1, :-2], u[1:-1, 2:], u[:-2, 1:-1], u[2:, 1:-1]
    convection = (wind_x * (right - left) + wind_y * (below - above)) / (2 * (N + 1))
    return 4 * u[1:-1, 1:-1] - left - right - above - below + convection


# Both programs have the same right-hand side.
poisson, gmres, *launcher = sys.argv[1:]
b = operator(solution(*launcher, poisson), 0, 0)
assert 0.5 < np.abs(b).max() < 1.01
residual = np.linalg.norm(b - operator(solution(*launcher, gmres), 40, 20)) / np.linalg.norm(b)
assert residual < 3e-10, residual
