"""Which cases of viewkit-bench make each row of docs/performance.md."""

from dataclasses import dataclass

REAL = ("float", "double")
COMPLEX = ("complex-float", "complex-double")
HALF = ("half-half-float",)


@dataclass
class Row:
    label: str
    peer: str
    topic: str  # A regular expression for the group, as `case` is for the case.
    contender: str
    case: str = ""
    elements: tuple[str, ...] = REAL

    def pattern(self, device: str, element: str) -> str:
        """Matches the headings of its cases."""
        return f"^{device}/{self.topic}/{element} {self.case}"


@dataclass
class Table:
    device: str
    rows: list[Row]
    columns: tuple[str, ...] = ("Float, mean", "Float, lowest", "Double, mean", "Double, lowest")
    shows_lowest: bool = True
    on_gpu_machine: bool = False

    def run(self) -> str:
        """Names the JSON file that has its cases."""
        return "gpu" if self.on_gpu_machine else self.device


def emulated(label: str, peer: str, topic: str, contender: str, case: str) -> Row:
    return Row(label, peer, "emulated " + topic, contender, case, REAL + COMPLEX)


GPU = [
    Row("`gemm`, drawn sides up to 12,000", "cuBLAS", "drawn gemm", "cuBLAS"),
    Row("`gemm`, one side up to 4,000,000", "cuBLAS", "drawn long gemm", "cuBLAS"),
    Row("`gemm`, cubes from 1024 to 8192", "cuBLAS", "gemm", "cuBLAS", r"\d{4}x\S+ NN"),
    Row("`gemm`, complex, 2048³", "cuBLAS", "gemm", "cuBLAS", "", COMPLEX),
    Row("`gemm`, half into float, drawn aligned sides", "cuBLAS", "mixed drawn aligned", "cuBLAS",
        "", HALF),
    Row("`gemm`, reproducible, drawn sides", "`native`", "reproducible drawn gemm", "native"),
    Row("`batched_gemm`, drawn sides up to 256", "cuBLAS", "drawn batch right", "cuBLAS"),
    Row("`batched_gemm` in `LayoutLeft`", "cuBLAS", "drawn batch left", "cuBLAS"),
    Row("`batched_gemm`, half into float", "cuBLAS", "mixed drawn batch", "cuBLAS", "", HALF),
    Row("`gemv`, drawn sides", "cuBLAS", "drawn gemv", "cuBLAS"),
    Row("`batched_solve`, drawn sides from 3 to 128", "cuBLAS", "solve drawn right", "cuBLAS"),
    Row("`batched_solve` in `LayoutLeft`", "cuBLAS", "solve drawn left", "cuBLAS"),
    Row("`batched_cholesky`", "cuSOLVER", "cholesky drawn right", "cuSOLVER"),
    Row("`batched_least_squares`", "cuBLAS", "least squares drawn right", "cuBLAS"),
    Row("`batched_qr`, sides from 3 to 64", "cuBLAS", "qr square right", "cuBLAS"),
    Row("`batched_eigh`, with vectors", "cuSOLVER", "eigh right", "cuSOLVER"),
    Row("`batched_svd`, with vectors, up to 32", "cuSOLVER", "svd right", "cuSOLVER"),
    Row("`tridiagonal_solve`, first or last axis", "cuSPARSE", "tridiagonal axis [02]", "cuSPARSE"),
    Row("`tridiagonal_solve`, long lines that pivot", "Dominant lines", "tridiagonal pivoted",
        "dominant"),
    Row("`band_solve`, any axis", "A copy", r"bands axis \d", "copy"),
    Row("`dot`, 2^12 to 2^28 elements", "cuBLAS", "dot", "cuBLAS"),
    Row("`segmented_dot`", "CUB", "segmented_dot", "CUB"),
    Row("`sum` along axes", "A flat `sum`", "along", "flat sum"),
    Row("`axpby`, `scale` and `norm`", "cuBLAS", "(axpby|scale|norm)", "cuBLAS"),
    Row("`inner_products` of two blocks", "`gemm`", "inner_products of blocks", "gemm"),
    Row("`fill` with `uniform`", "cuRAND's Philox", "fill", "cuRAND Philox", "uniform"),
    Row("`fill` with `normal`", "cuRAND's Philox", "fill", "cuRAND Philox", "normal"),
    Row("`compare`, any layouts", "A copy", "compare", "copy"),
    Row("`serial::` calls on static sides of 3", "Plain loops", "static [^/]+", "plain loops"),
    Row("`team::` products, drawn sides", "Plain loops",
        "every team drawn (gemm|gemv|apply_matrix)", "plain loops"),
]

CPU = [
    Row("`gemm`, drawn sides up to 4000", "OpenBLAS", "drawn gemm", "BLAS"),
    Row("`gemm`, reproducible, drawn sides", "`native`", "reproducible drawn gemm", "native"),
    Row("`batched_gemm`, drawn sides up to 256", "OpenBLAS", "drawn batch right", "BLAS"),
    Row("`batched_gemm` in `LayoutLeft`", "OpenBLAS", "drawn batch left", "BLAS"),
    Row("`batched_gemm`, half into float", "The same in float", "mixed drawn batch", "float",
        "", HALF),
    Row("`batched_solve`, drawn sides from 3 to 128", "OpenBLAS", "solve drawn right", "LAPACK"),
    Row("`batched_least_squares`", "OpenBLAS", "least squares drawn right", "LAPACK"),
    Row("`batched_qr`, sides from 3 to 64", "OpenBLAS", "qr square right", "LAPACK"),
    Row("`batched_eigh` and `batched_svd`", "OpenBLAS", "(eigh|svd) right", "LAPACK"),
    Row("`tridiagonal_solve`, any axis", "A copy", r"tridiagonal axis \d", "copy"),
    Row("`sum` along axes", "A flat `sum`", "along", "flat sum"),
    Row("`inner_products` of two blocks", "`gemm`", "inner_products of blocks", "gemm"),
    Row("`fill` with `uniform`", "Kokkos's XorShift64", "fill", "Kokkos::fill_random", "uniform"),
    Row("`fill` with `normal`", "Kokkos's XorShift64", "fill", "Kokkos normal", "normal"),
    Row("`serial::` calls on static sides of 3", "Plain loops", "static [^/]+", "plain loops"),
    Row("`serial::` and `team::` products, drawn sides", "Kokkos Kernels",
        "(serial|team)::gem[mv]", "Kokkos Kernels"),
]

EMULATED = [
    *(emulated(f"{side}³", "cuBLAS", "cube", "cuBLAS", f"{side}x")
      for side in (1024, 2048, 4096, 8192, 16384)),
    emulated("8192³", "cuBLAS, allowed to emulate", "cube", "cuBLAS emulated", "8192x"),
    emulated("8192³", "cuBLAS, told to emulate", "cube", "cuBLAS eager", "8192x"),
    emulated("8192³", "cuBLAS's 3M product", "cube", "cuBLAS 3M", "8192x"),
    emulated("A batch of three of 4096³", "cuBLAS", "batch", "cuBLAS", "4096x"),
    emulated("Drawn sides up to 12,000", "`native`", "drawn", "native", ""),
    emulated("4096³, with terms scaled by up to 2^40", "cuBLAS", "data", "cuBLAS", ".* scaled"),
    emulated("4096³, with elements scaled by up to 2^20", "cuBLAS", "data", "cuBLAS", ".* scatt"),
    emulated("4096³, failing the check everywhere", "`native`", "data", "native", ".* checker"),
]

TABLES = {
    "gpu": Table("gpu", GPU),
    "emulated": Table("gpu", EMULATED, ("Float", "Double", "Complex float", "Complex double"),
                      shows_lowest=False),
    "cpu": Table("cpu", CPU),
    "mkl": Table("cpu", [Row("`gemm`, drawn sides up to 4000", "MKL", "drawn gemm", "BLAS")],
                 on_gpu_machine=True),
}
