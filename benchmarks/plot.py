"""Draws GEMM rate against size, viewkit beside its peers, from viewkit-bench's JSON."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Row = dict[str, Any]

COLOURS = {"viewkit": "#0072b2", "viewkit split": "#009e73", "Kokkos Kernels": "#999999"}
VENDOR_COLOUR = "#d55e00"


def curves(rows: list[Row], device: str, element: str) -> dict[str, list[tuple[int, float]]]:
    """Each contender's (side, TFLOP/s) on square, row-major products of uniform data."""
    found: dict[str, list[tuple[int, float]]] = {}
    for row in rows:
        square = re.fullmatch(r"(\d+)x\1x\1 NN", row["case"])
        name = row["contender"]
        if row["group"] == f"{device}/split/{element}" and name == "viewkit":
            name = "viewkit split"
        elif row["group"] != f"{device}/gemm/{element}":
            continue
        if square:
            found.setdefault(name, []).append((int(square[1]), row["rate"] / 1000))
    return found


def draw(axes: Axes, rows: list[Row], device: str, element: str) -> None:
    lines = curves(rows, device, element)
    for name, points in lines.items():
        axes.plot(*zip(*sorted(points)), "o-", label=name, color=COLOURS.get(name, VENDOR_COLOUR))
    sides = [side for side, _ in lines["viewkit"] if side.bit_count() == 1]
    axes.set_xscale("log", base=2)
    axes.set_xticks(sides, [str(side) for side in sides])
    axes.set(title=element, xlabel="m = n = k", ylabel="TFLOP/s", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["gpu", "cpu"])
    parser.add_argument("results", type=Path, help="written by viewkit-bench --json")
    parser.add_argument("image", type=Path, help="an .svg or .png file to write")
    arguments = parser.parse_args()

    results = json.loads(arguments.results.read_text())
    if not curves(results["rows"], arguments.device, "float"):
        parser.error(f"{arguments.results} has no {arguments.device}/gemm/float results")

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "viewkit"})
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(f"GEMM on {results['context'][arguments.device]}")
    for axes, element in zip(figure.subplots(1, 2), ["float", "double"]):
        draw(axes, results["rows"], arguments.device, element)
    figure.savefig(arguments.image)


if __name__ == "__main__":
    main()
