"""Holds every source to the table of layers in docs/architecture.md."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = ROOT / "include/viewkit"
DETAIL = PUBLIC / "detail"
LAYERS = ["core", "kokkos", "backend",
          "copy", "random", "reduce", "vector", "gemm", "solve", "lines", "compare", "io", "mpi",
          "timer"]
# Public headers that only declare the types of arguments and results. Any layer may use them.
VOCABULARY = {"along.hpp", "arithmetic.hpp", "comparison.hpp", "config.hpp", "device.hpp",
              "element.hpp", "error.hpp", "gemm_path.hpp", "io_types.hpp", "minmax_types.hpp",
              "norm_kind.hpp", "solve_options.hpp", "summation.hpp"}
WITHOUT_KOKKOS = [DETAIL / "core"] + [ROOT / "src" / name for name in ("core", "cpu", "cuda", "io")]


def sources(*folders):
    found = [path for folder in folders for path in sorted(folder.rglob("*"))
             if path.suffix in (".hpp", ".cpp", ".cu", ".cuh")]
    assert found, folders
    return found


def names_in(source):
    return re.findall(r'^#\s*include\s*[<"](.+?)[>"]', source.read_text(), re.M)


def includes(source):
    """The files of this project that a source includes."""
    for name in names_in(source):
        paths = [folder / name for folder in (source.parent, ROOT / "include", ROOT / "src")]
        yield from [path.resolve() for path in paths if path.is_file()][:1]


def chains(source):
    """Each file that a source reaches, once, as the chain of includes that leads there."""
    seen, waiting = {source}, [(source,)]
    while waiting:
        chain = waiting.pop()
        yield chain
        for header in includes(chain[-1]):
            if header not in seen:
                seen.add(header)
                waiting.append((*chain, header))


def layer(header):
    return LAYERS.index(header.relative_to(DETAIL).parts[0])


def text(*chain):
    return " -> ".join(str(path.relative_to(ROOT)) for path in chain)


def matching(pattern, files):
    return [text(path) for path in files if re.search(pattern, path.read_text(), re.M)]


class IncludeRules(unittest.TestCase):
    maxDiff = None

    def test_a_layer_includes_no_later_one(self):
        self.assertEqual([], [
            text(source, header) for source in sources(DETAIL) for header in includes(source)
            if (layer(header) > layer(source) if header.is_relative_to(DETAIL)
                else header.name not in VOCABULARY)])

    def test_no_header_reaches_itself(self):
        self.assertEqual([], [
            text(*chain, source) for source in sources(PUBLIC, ROOT / "src")
            for chain in chains(source) if source in includes(chain[-1])])

    def test_kernels_and_readers_need_no_kokkos(self):
        self.assertEqual([], [
            text(*chain) for source in sources(*WITHOUT_KOKKOS) for chain in chains(source)
            if any(name.startswith("Kokkos") for name in names_in(chain[-1]))])

    def test_cpu_and_cuda_kernels_keep_to_their_folders(self):
        self.assertEqual([], [
            text(source, header) for folder in (ROOT / "src/cpu", ROOT / "src/cuda")
            for source in sources(folder) for header in includes(source)
            if not header.is_relative_to(folder) and not header.is_relative_to(PUBLIC)])

    def test_only_the_backend_asks_for_the_vendor(self):
        others = [path for path in sources(PUBLIC) if not path.is_relative_to(DETAIL / "backend")
                  and path != DETAIL / "core/macros.hpp"]
        self.assertEqual([], matching(r"^#\s*(if|elif).*(CUDA|HIP|SYCL|KOKKOS_ENABLE)", others))

    def test_only_compat_asks_for_the_version(self):
        self.assertEqual([text(DETAIL / "kokkos/compat.hpp")],
                         matching(r"\bKOKKOS_VERSION\b", sources(PUBLIC)))

    def test_a_public_header_encloses_the_details(self):
        self.assertEqual([], [
            path.name for path in PUBLIC.glob("*.hpp") for names in [names_in(path)]
            if any("/detail/" in name for name in names)
            and not (names[0].endswith("/prologue.hpp") and names[-1].endswith("/epilogue.hpp"))])

    def test_examples_use_the_public_interface(self):
        self.assertEqual([], matching(r"\bdetail(::|/)", sources(ROOT / "examples")))

    def test_the_index_names_every_public_header(self):
        index = (ROOT / "docs/index.md").read_text()
        self.assertEqual([], [path.name for path in PUBLIC.glob("*.hpp")
                              if f"<viewkit/{path.name}>" not in index])


if __name__ == "__main__":
    unittest.main()
