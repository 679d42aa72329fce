"""Joins the opening examples of the manual's pages into one program.

usage: manual.py PROGRAM.cpp PAGE.md...

A page's first block of C++ becomes the body of a function. A compiler's message names the page.
"""
import re
import sys
from pathlib import Path

PREAMBLE = """#include <cstdio>
#include <iostream>
#include <vector>

#include <viewkit/viewkit.hpp>
#ifdef VIEWKIT_MANUAL_USES_MPI
#include <viewkit/mpi.hpp>
#endif
"""
MAIN = """
int main(int argc, char** argv) {{
#ifdef VIEWKIT_MANUAL_USES_MPI
  MPI_Init(&argc, &argv);
#endif
  {{
    const Kokkos::ScopeGuard kokkos(argc, argv);
    {calls}
  }}
#ifdef VIEWKIT_MANUAL_USES_MPI
  MPI_Finalize();
#endif
}}
"""

program, *pages = map(Path, sys.argv[1:])
functions = []
for number, page in enumerate(pages):
    text = page.read_text()
    block = re.search(r"^```cpp\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    if not block:
        sys.exit(f"{page} has no example")
    line = text.count("\n", 0, block.start(1)) + 1
    functions.append(f'void page_{number}() {{\n#line {line} "{page}"\n{block[1]}}}\n')
calls = " ".join(f"page_{number}();" for number in range(len(pages)))
program.write_text(PREAMBLE + "".join(functions) + MAIN.format(calls=calls))
