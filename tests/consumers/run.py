"""Builds and runs the projects in this folder, outside the checkout, as viewkit's users would.

usage: run.py SETTINGS.json [unittest's arguments]. tests/consumers/tests.cmake writes the settings.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SETTINGS: dict[str, str] = json.loads(Path(sys.argv.pop(1)).read_text())
CMAKE = Path(SETTINGS["cmake"])
EMULATOR = SETTINGS["emulator"].split(";") if SETTINGS["emulator"] else []


class Consumer(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="viewkit-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.build = self.folder / "build"
        shutil.copytree(Path(__file__).parent, self.folder / "consumers")

    def call(self, *command: object, succeeds: bool = True) -> str:
        """Returns the command's output, with each run of white space as one blank."""
        result = subprocess.run([str(word) for word in command], cwd=self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode == 0, succeeds, f"{command}\n{result.stdout}")
        return " ".join(result.stdout.split())

    def configure(self, project: str, *options: str, succeeds: bool = True) -> str:
        # No build type: without optimisation it compiles soonest.
        return self.call(CMAKE, "-S", Path("consumers", project), "-B", self.build,
                         "-G", SETTINGS["generator"], "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                         "-DCMAKE_BUILD_TYPE=", f"-DCMAKE_CXX_COMPILER={SETTINGS['compiler']}",
                         f"-DCMAKE_TOOLCHAIN_FILE={SETTINGS['toolchain']}",
                         f"-DCMAKE_CROSSCOMPILING_EMULATOR={SETTINGS['emulator']}",
                         f"-DCMAKE_CXX_FLAGS={SETTINGS['flags']}", *options, succeeds=succeeds)

    def compile(self, *targets: str) -> None:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
        self.call(CMAKE, "--build", self.build, "--parallel", jobs, "--target", *targets)

    def run_tests(self, count: int) -> None:
        ctest = CMAKE.with_name("ctest")
        output = self.call(ctest, "--test-dir", self.build, "--output-on-failure")
        self.assertRegex(output, f"100% tests passed.* out of {count} ")
        commands = json.loads((self.build / "compile_commands.json").read_text())
        [command] = [each["command"] for each in commands if each["file"].endswith("/product.cpp")]
        leaked = {"-Wall", "-Wextra", "-Wshadow", "-Werror", "-mavx2", "-mavx512f", "-O3"}
        self.assertFalse(leaked.intersection(command.split()).difference(SETTINGS["flags"].split()))
        self.assertNotIn(str(CHECKOUT / "include"), command)
        self.assertNotIn(SETTINGS["build"], command)

    def run_command_in(self, prefix: Path) -> None:
        if SETTINGS["command"]:
            output = self.call(*EMULATOR, prefix / SETTINGS["command"], "sweep", "--mmax", 9)
            self.assertIn("PASSED", output)

    def test_moved_prefix(self) -> None:
        self.call(CMAKE, "--install", SETTINGS["build"], "--prefix", self.folder / "first")
        # Kokkos's nvcc_wrapper takes no path with a blank in it.
        name = "moved" if "CUDA" in SETTINGS["backends"] else "moved here"
        prefix = (self.folder / "first").rename(self.folder / name)
        self.run_command_in(prefix)

        message = self.configure("installed", f"-Dviewkit_ROOT={prefix}", "-DCOMPONENTS=fft",
                                 succeeds=False)
        self.assertIn("no component 'fft'", message)
        self.configure("installed", f"-DCOMPONENTS={SETTINGS['components']}")
        self.compile("all", "headers")
        self.run_tests(2 + len(set(SETTINGS["components"].split(";")) - {"mpi"}))

    def test_archive(self) -> None:
        self.call(CMAKE.with_name("cpack"), "--config", f"{SETTINGS['build']}/CPackConfig.cmake",
                  "-B", self.folder / "package")
        [archive] = self.folder.glob("package/viewkit-*.tar.gz")
        self.call(CMAKE, "-E", "tar", "xf", archive)
        [prefix] = self.folder.glob("viewkit-*")
        self.run_command_in(prefix)

        # Those who use neither a test framework nor MPI need not have them.
        self.configure("installed", f"-DCMAKE_PREFIX_PATH={prefix}",
                       "-DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON",
                       "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON",
                       "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON")
        self.compile("all")
        self.run_tests(2)

    def test_starter(self) -> None:
        self.call(CMAKE, "--install", SETTINGS["build"], "--prefix", self.folder / "prefix")
        starter = shutil.copytree(CHECKOUT / "examples" / "starter", self.folder / "starter")
        self.configure(str(starter), f"-Dviewkit_ROOT={self.folder}/prefix")
        self.compile("all")
        fit = [*EMULATOR, self.build / "fit"]
        output = self.call(*fit, starter / "throws.csv", "fit.npy")
        tutorial = (CHECKOUT / "docs" / "tutorial.md").read_text()
        for shown in re.findall(r"```text\n(.*?)```", tutorial, re.DOTALL):
            self.assertIn(" ".join(shown.split()), output)
        source = "".join((starter / "fit.cpp").read_text().split())
        for shown in re.findall(r"```cpp\n(.*?)```", tutorial, re.DOTALL):
            self.assertIn("".join(shown.split()), source)
        self.assertTrue((self.folder / "fit.npy").exists())

        (self.folder / "short.csv").write_text("0,1\n1,2\n")
        message = self.call(*fit, "short.csv", "x.npy", succeeds=False)
        self.assertIn("three different times", message)

    def test_other_kokkos(self) -> None:
        self.call(CMAKE, "--install", SETTINGS["build"], "--prefix", self.folder / "prefix")
        (self.folder / "KokkosConfig.cmake").write_text(
            "set(Kokkos_VERSION 3.0.0)\nset(Kokkos_DEVICES SERIAL)\n")
        message = self.configure("installed", f"-Dviewkit_ROOT={self.folder}/prefix",
                                 f"-DKokkos_DIR={self.folder}", succeeds=False)
        self.assertIn("the project uses Kokkos 3.0.0 (SERIAL)", message)

    def test_too_old(self) -> None:
        stand_ins = {
            "KokkosConfig.cmake": "set(Kokkos_VERSION 3.3.1)\nset(Kokkos_ENABLE_CUDA ON)",
            "FindCUDAToolkit.cmake": "set(CUDAToolkit_VERSION 11.8.89)",
            "charconv": "namespace std { int from_chars(const char*, const char*, int&); }",
        }
        for name, text in stand_ins.items():
            (self.folder / name).write_text(text + "\n")
        message = self.configure(str(CHECKOUT), f"-DKokkos_DIR={self.folder}",
                                 f"-DCMAKE_MODULE_PATH={self.folder}",
                                 f"-DCMAKE_CXX_FLAGS=-I{self.folder}", succeeds=False)
        self.assertEqual(message.count("CMake Error"), 1)
        self.assertRegex(message, "viewkit needs: Kokkos 3.4 .* 3.3.1 CUDA 12 .* 11.8.89 libstdc")

    def test_without_the_libraries_of_the_programs(self) -> None:
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                  for name in ["CLI11", "PNG", "nlohmann_json"]]
        message = self.configure(str(CHECKOUT), f"-DKokkos_DIR={SETTINGS['kokkos']}",
                                 "-DVIEWKIT_BUILD_TESTS=OFF", "-DVIEWKIT_WITH_MPI=OFF", *hidden)
        self.assertRegex(message, "leaves out the viewkit command, .* and viewkit-bench, ")

    def test_fetch_content(self) -> None:
        # A new repository, so that what is tested is the tree as it stands, committed or not.
        repository = self.folder / "repository"
        for name in ["cmake", "examples", "include", "src", "tests"]:
            shutil.copytree(CHECKOUT / name, repository / name)
        shutil.copy(CHECKOUT / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=viewkit")

        self.configure("fetched", f"-DURL={repository.as_uri()}",
                       f"-DKokkos_DIR={SETTINGS['kokkos']}")
        self.compile("all")
        self.run_tests(2)
        self.call(CMAKE, "--install", self.build, "--prefix", self.folder / "parent")
        self.assertFalse((self.folder / "parent").exists())


if __name__ == "__main__":
    unittest.main()
