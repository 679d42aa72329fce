"""Random tables, which viewkit must read as numpy.loadtxt does. VIEWKIT names the program."""

import random
import unittest
from typing import Optional

import numpy as np

from command_products import CommandTest

COMMENTS = ["# restart", "#note", "#5 7", "#5,7", "# x,y", "#", "## 3; 4", "# N/A"]


def random_number(dice: random.Random) -> str:
    if dice.random() < 0.1:
        return dice.choice(["nan", "NaN", "-inf", "+Infinity", "-0", ".5", "5.", "007", "1e-400"])
    value = dice.uniform(-1, 1) * 10.0 ** dice.choice([0, 0, 3, dice.randint(-323, 308)])
    return format(value, dice.choice(["", ".0f", "+.2f", ".18e", "G"]))


def random_table(dice: random.Random, delimiter: Optional[str]) -> list[str]:
    columns = dice.randint(1, 4)
    indent = dice.choice(["", "", "  ", "\t"])
    lines = []
    for _ in range(dice.randint(1, 5)):
        if dice.random() < 0.3:
            lines.append(dice.choice(["", *COMMENTS]))
        gap = delimiter + dice.choice(["", " "]) if delimiter else dice.choice([" ", "   ", "\t"])
        remark = dice.choice(["", " "]) + dice.choice(COMMENTS) if dice.random() < 0.2 else ""
        lines.append(indent + gap.join(random_number(dice) for _ in range(columns)) + remark)
    return lines


class Tables(CommandTest):
    def test_what_numpy_reads_has_the_same_values(self) -> None:
        dice = random.Random(1)
        for _ in range(200):
            delimiter = dice.choice([None, None, ",", ";", "|"])
            text = dice.choice(["\n", "\r\n"]).join(random_table(dice, delimiter))
            (self.folder / "a.txt").write_bytes(text.encode())
            expected = np.loadtxt(self.folder / "a.txt", delimiter=delimiter, ndmin=2)
            with self.subTest(text=text):
                self.output("convert a.txt a.npy --rank 2")
                self.assertEqual(repr(self.load("a").tolist()), repr(expected.tolist()))

    def test_a_row_with_a_placeholder_is_refused(self) -> None:
        dice = random.Random(2)
        for _ in range(100):
            columns, gap = dice.randint(1, 3), dice.choice([",", ";", "\t", " "])
            rows = [[random_number(dice) for _ in range(columns)] for _ in range(3)]
            row = dice.randrange(3)
            word = dice.choice(["#N/B", "#WERT!", "<NA>", "none", "NULL", "*****", "1.#INF"])
            for column in dice.sample(range(columns), dice.randint(1, columns)):
                rows[row][column] = word
            text = "\n".join(gap.join(cells) for cells in [list("xyz"[:columns]), *rows])
            (self.folder / "a.txt").write_text(text)
            with self.subTest(text=text):
                self.assert_refused("show a.txt", f"line {row + 2},")


if __name__ == "__main__":
    unittest.main()
