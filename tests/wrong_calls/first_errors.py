"""Compiles each `call => message` of calls.txt, and expects that message as the first error.

After `=>>` it must also be the only error.
"""
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

HERE = Path(__file__).resolve().parent
entries = json.loads(Path(sys.argv[1]).read_text())
entry, = [entry for entry in entries if Path(entry["file"]).resolve() == HERE / "call.cpp"]


def fault(line):
    call, alone, message = re.split(" =>(>?) ", line)
    flags = ["-fsyntax-only", f"-DVIEWKIT_CALL={call}"] + ([] if alone else ["-Wfatal-errors"])
    command = shlex.split(entry["command"]) + flags
    output = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True).stderr
    first = next((line for line in output.splitlines() if "error: " in line), "it compiles")
    if "static assert" not in first or not re.search(f"viewkit:[: ]{re.escape(message)}", first):
        return f"{call}\n  expected: viewkit::{message}\n  got: {first}\n"
    if alone and output.count("error: ") > 1:
        return f"{call}\n  has more than one error:\n{output}"
    return ""


with ThreadPoolExecutor(cpu_count()) as pool:
    sys.exit("".join(pool.map(fault, (HERE / "calls.txt").read_text().splitlines())) or None)
