"""Runs the tests of a preset that a change touches: those whose inputs differ from their last pass.

usage: retest.py PRESET

A test's inputs are its command, the programs that it names, and the scripts and data in each folder
of tests/ that either of these mentions. The linker leaves out what a program does not call, so a
change to one subject leaves the others' programs as they were. A test that runs no program of ours
reads the sources, and so has those as its inputs. The consumer projects are left to ./dev test.
"""
import hashlib
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
PRESET = sys.argv[1]
BUILD = ROOT / "build" / PRESET
CTEST = ["ctest", "--preset", PRESET, "--label-exclude", "packaging|slow"]
SOURCES = {".cpp", ".hpp", ".cu", ".cuh"}


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def paths_in(text: bytes, folder: Path, rest: bytes) -> set[Path]:
    return {Path(name.decode()) for name in re.findall(re.escape(bytes(folder)) + rest, text)}


def files_in(*folders: Path) -> set[Path]:
    return {path for folder in folders for path in folder.rglob("*") if path.is_file()}


def fingerprint(test: dict[str, Any]) -> str:
    command = json.dumps([test.get("command"), test.get("properties")]).encode()
    programs = {path for path in paths_in(command, BUILD, rb"/[\w./-]+")
                if path.is_file() and path.suffix != ".json"}
    mentions = command + b"".join(path.read_bytes() for path in programs)
    files = files_in(*paths_in(mentions, ROOT / "tests", rb"/\w+"))
    if programs:
        inputs = programs | {path for path in files if path.suffix not in SOURCES}
    else:
        inputs = files | files_in(*(ROOT / name for name in ["include", "src", "examples", "docs"]))
    return hashlib.sha256(command + "".join(map(digest, sorted(inputs))).encode()).hexdigest()


def main() -> int:
    record, results = BUILD / "passed.json", BUILD / "results.xml"
    passed: dict[str, str] = json.loads(record.read_text()) if record.exists() else {}
    tests = json.loads(subprocess.check_output([*CTEST, "--show-only=json-v1"], cwd=ROOT))["tests"]
    now = {test["name"]: fingerprint(test) for test in tests}
    touched = [name for name in now if now[name] != passed.get(name)]
    print(f"==> The change touches {len(touched)} of {len(now)} tests", flush=True)
    if not touched:
        return 0

    results.unlink(missing_ok=True)
    status = subprocess.call([*CTEST, "--tests-regex", f"^({'|'.join(touched)})$",
                              "--output-junit", str(results)], cwd=ROOT)
    for case in ElementTree.parse(results).iter("testcase"):
        if case.get("status") == "run" or "SKIP: " in case.findtext("system-out", ""):
            if case.find("failure") is None:
                passed[case.attrib["name"]] = now[case.attrib["name"]]
    record.write_text(json.dumps(passed))
    return status


sys.exit(main())
