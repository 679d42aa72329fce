"""Writes the tables of docs/performance.md from the JSON of viewkit-bench that lies beside it.

Each table stands between a line "<!-- NAME -->" and a line "<!-- end -->". A row whose cases the
run lacks is left out, with a message.
"""

import argparse
import json
import math
import re
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from report_rows import TABLES, Row, Table

DOCS = Path(__file__).resolve().parent.parent / "docs"
WEAK = 0.7  # A ratio below this is set in bold.


def ratios(results: list[dict[str, Any]], heading: str, contender: str) -> list[float]:
    pattern = re.compile(heading)
    return [one["ratio"] for one in results if pattern.search(f"{one['group']} {one['case']}")
            and one["contender"] == contender]


def text_of(ratio: float) -> str:
    digits = 0 if ratio >= 10 else max(2, -math.floor(math.log10(ratio)))
    text = f"{ratio:.{digits}f}"
    return f"**{text}**" if float(text) < WEAK else text


def cells_of(results: list[dict[str, Any]], table: Table, row: Row) -> list[str]:
    cells: list[str] = []
    for element in row.elements:
        found = ratios(results, row.pattern(table.device, element), row.contender)
        cells.append(text_of(geometric_mean(found)) if found else "")
        if table.shows_lowest:
            cells.append(text_of(min(found)) if found else "")
    return cells + [""] * (len(table.columns) - len(cells))


def markdown_of(table: Table) -> str:
    results = json.loads((DOCS / f"performance-{table.run()}.json").read_text())["rows"]
    lines = [["Case", "Peer", *table.columns], ["---"] * (2 + len(table.columns))]
    for row in table.rows:
        cells = cells_of(results, table, row)
        if any(cells):
            lines.append([row.label, row.peer, *cells])
        else:
            print(f"The {table.run()} run lacks {row.label} against {row.peer}", file=sys.stderr)
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def filter_for(run: str) -> str:
    patterns = [row.pattern(table.device, "(" + "|".join(row.elements) + ")")
                for table in TABLES.values() if table.run() == run for row in table.rows]
    return "|".join(dict.fromkeys(patterns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", choices=["gpu", "cpu"],
                        help="only print the --filter for the cases that the tables need")
    parser.add_argument("--check", action="store_true", help="fail if the page would change")
    arguments = parser.parse_args()
    if arguments.filter:
        print(filter_for(arguments.filter))
        return

    page = DOCS / "performance.md"
    old = page.read_text()
    new = re.sub(r"(<!-- (?!end)(.+) -->\n)(?s:.*?)(?=<!-- end -->)",
                 lambda match: match[1] + markdown_of(TABLES[match[2]]), old)
    if not arguments.check:
        page.write_text(new)
    elif new != old:
        sys.exit(f"{page} is not what {Path(__file__).name} writes")


if __name__ == "__main__":
    main()
