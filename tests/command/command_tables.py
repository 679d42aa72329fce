"""Random tables, which viewkit must read as NumPy does. VIEWKIT names the program."""

import random
import unittest
from typing import Optional

import numpy as np

from command_products import Array, CommandTest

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
    def check(self, text: str, options: str, expected: Array) -> None:
        with self.subTest(text=text, options=options):
            self.output(f"convert a.txt a.npy --rank 2 {options}")
            self.assertEqual(repr(self.load("a").tolist()), repr(expected.tolist()))

    def test_what_numpy_reads_has_the_same_values(self) -> None:
        dice = random.Random(1)
        for _ in range(120):
            delimiter = dice.choice([None, None, ",", ";", "|"])
            text = dice.choice(["\n", "\r\n"]).join(random_table(dice, delimiter))
            (self.folder / "a.txt").write_bytes(text.encode())
            expected = np.loadtxt(self.folder / "a.txt", delimiter=delimiter, ndmin=2)
            chosen = dice.choices(range(expected.shape[1]), k=dice.randint(1, 2))
            self.check(text, "", expected)
            self.check(text, "--columns " + ",".join(map(str, chosen)), expected[:, chosen])

    def test_labels_missing_values_and_footers_are_as_in_genfromtxt(self) -> None:
        dice = random.Random(3)
        for _ in range(80):
            gap, names = dice.choice(",;|\t"), dice.sample(["t", "x", "y", "z"], dice.randint(2, 4))
            label = [dice.choice(["a", "New York", "2024-01-05"])] * dice.randint(0, 1)
            lines = [gap.join(["name"] * len(label) + names)]
            for _ in range(dice.randint(1, 5)):
                cells = [dice.choice(["", "NA"]) if dice.random() < 0.2 else random_number(dice)
                         for _ in names]
                lines.append(gap.join(label + cells[:-1] + [cells[-1] or "NA"]))
                lines += dice.sample(["", "# restart", "#note"], dice.randint(0, 1))
            footer = [gap.join(["Done"] * (len(label) + len(names)))] * dice.randint(0, 2)
            text = "\n".join(lines + footer)
            (self.folder / "a.txt").write_text(text)
            chosen = dice.sample(names, dice.randint(1, 2))
            options = f"--decimal-mark . --missing=-7 --skip-footer {len(footer)}"
            expected = np.genfromtxt(
                self.folder / "a.txt", delimiter=gap, skip_header=1, skip_footer=len(footer),
                missing_values="NA", filling_values=-7,
                usecols=range(len(label), len(label + names)),
            ).reshape(-1, len(names))
            if not label:
                self.check(text, options, expected)
            self.check(text, f"{options} --columns {','.join(chosen)}",
                       expected[:, [names.index(name) for name in chosen]])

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
