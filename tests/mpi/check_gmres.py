"""Runs gmres, puts its solution into the equation, and holds its bits against pinned ones.

Arguments: POISSON_CG GMRES [LAUNCHER...]
"""
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

N = 14


def solution(*command):
    """With a border of zeros, and the lines that tell a residual."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "solution.npy"
        output = subprocess.check_output([*command, str(N), path], text=True)
        return np.pad(np.load(path), 1), [x for x in output.splitlines() if "residual" in x]


def operator(u, wind_x, wind_y):
    left, right, above, below = u[1:-1, :-2], u[1:-1, 2:], u[:-2, 1:-1], u[2:, 1:-1]
    convection = (wind_x * (right - left) + wind_y * (below - above)) / (2 * (N + 1))
    return 4 * u[1:-1, 1:-1] - left - right - above - below + convection


# Both programs have the same right-hand side.
poisson, gmres, *launcher = sys.argv[1:]
b = operator(solution(*launcher, poisson)[0], 0, 0)
assert 0.5 < np.abs(b).max() < 1.01
u, history = solution(*launcher, gmres)
residual = np.linalg.norm(b - operator(u, 40, 20)) / np.linalg.norm(b)
assert residual < 3e-10, residual

assert history == Path(__file__).with_name("gmres_history.txt").read_text().splitlines(), history
digest = hashlib.sha256(u.tobytes()).hexdigest()
assert digest == "a0cff4f1dda092f4df784b4a7180878ea884b088556650612720f2ac07a4a6c8", digest
