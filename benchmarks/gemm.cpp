// gemm against cuBLAS or the loaded BLAS, and against Kokkos Kernels.
#include <viewkit/fill.hpp>
#include <viewkit/gemm.hpp>

#include "gemm.hpp"

namespace viewkit::bench {
namespace {

enum class Data { uniform, positive, normal, badly_scaled };

struct GemmCase {
  Index m, n, k;
  /// Whether A and B are transposed, as in BLAS, over row-major storage; "col" is NN over
  /// column-major storage.
  std::string form = "NN";
  GemmPath path = GemmPath::automatic;
  bool with_kokkos_kernels = false;
  Data data = Data::uniform;

  std::string name() const {
    constexpr const char* data_names[] = {"", " positive", " normal", " badly-scaled"};
    return std::to_string(m) + 'x' + std::to_string(n) + 'x' + std::to_string(k) + ' ' + form +
           data_names[static_cast<int>(data)];
  }
};

template <class Exec, class T>
Kokkos::View<T*, Exec> random_values(Index size, Data data, std::uint64_t seed) {
  const Kokkos::View<T*, Exec> values("values", size);
  if (data == Data::uniform || data == Data::positive) {
    fill(values, uniform(data == Data::uniform ? -1.0 : 0.0, 1.0, seed));
  } else {
    fill(values, normal(0.0, 1.0, seed));
  }
  if (data == Data::badly_scaled) {
    // Each value gets its own power of two, from 2^-20 to 2^20.
    const Kokkos::View<float*, Exec> exponents("exponents", size);
    fill(exponents, uniform(-20.0, 20.0, seed + 100));
    Kokkos::parallel_for(
        "bench::scale", detail::Range<Exec>(0, size),
        KOKKOS_LAMBDA(Index i) { values(i) *= exp2f(exponents(i)); });
  }
  return values;
}

/// The vendor's C = A B for a row-major C, or nothing if there is no vendor library.
template <class Exec, class T>
Contender vendor_gemm(Bench& bench, const detail::GemmProblem<T>& p) {
  const bool a_transposed = p.a.column_stride != 1;
  const bool b_transposed = p.b.column_stride != 1;
  const auto lda = static_cast<int>(a_transposed ? p.a.column_stride : p.a.row_stride);
  const auto ldb = static_cast<int>(b_transposed ? p.b.column_stride : p.b.row_stride);
  const auto m = static_cast<int>(p.m()), n = static_cast<int>(p.n()), k = static_cast<int>(p.k());
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (detail::is_cuda<Exec>) {
    return {"cuBLAS", [=, &bench] {
              check_cublas(cublasGemmEx(bench.cublas(), b_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                                        a_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, n, m, k, &p.alpha,
                                        p.b.data, cuda_type<T>, ldb, p.a.data, cuda_type<T>, lda,
                                        &p.beta, p.c.data, cuda_type<T>, n, cuda_precision<T>,
                                        CUBLAS_GEMM_DEFAULT));
            }};
  }
#endif
  using Scalar = std::conditional_t<detail::is_complex<T>, const T*, T>;
  using Gemm =
      void(int, int, int, int, int, int, Scalar, const T*, int, const T*, int, Scalar, T*, int);
  constexpr const char* symbols[2][2] = {{"cblas_sgemm", "cblas_dgemm"},
                                         {"cblas_cgemm", "cblas_zgemm"}};
  Gemm* const function =
      bench.blas<Gemm>(symbols[detail::is_complex<T>][sizeof(detail::RealOf<T>) == 8]);
  if (!function || !detail::runs_on_host<Exec>) return {};
  return {"BLAS", [=] {
            constexpr int row_major = 101, plain = 111, transpose = 112;
            const auto scalar = [](const T& x) {
              if constexpr (detail::is_complex<T>)
                return &x;
              else
                return x;
            };
            function(row_major, a_transposed ? transpose : plain, b_transposed ? transpose : plain,
                     m, n, k, scalar(p.alpha), p.a.data, lda, p.b.data, ldb, scalar(p.beta),
                     p.c.data, n);
          }};
}

template <class Exec, class T>
void run_case(Bench& bench, const std::string& topic, const GemmCase& given) {
  const Index m = given.m, n = given.n, k = given.k;
  const double flops = (detail::is_complex<T> ? 8.0 : 2.0) * m * n * k;
  const Case subject{(detail::runs_on_host<Exec> ? "cpu/" : "gpu/") + topic + '/' + type_name<T>(),
                     given.name(), Unit::flops, flops};
  if (!bench.wants(subject) || !has_gemm_path<T, Exec>(given.path)) return;

  const auto a_values = random_values<Exec, T>(m * k, given.data, 1);
  const auto b_values = random_values<Exec, T>(k * n, given.data, 2);
  const Kokkos::View<T*, Exec> c_values("C", m * n);
  const auto matrix = [](T* values, Index rows, Index columns, bool column_major) {
    return as_matrix<typename Exec::memory_space>(values, rows, columns, column_major ? 1 : columns,
                                                  column_major ? rows : 1);
  };
  const bool column_major = given.form == "col";
  const auto a = matrix(a_values.data(), m, k, column_major || given.form[0] == 'T');
  const auto b = matrix(b_values.data(), k, n, column_major || given.form[1] == 'T');
  const auto c = matrix(c_values.data(), m, n, column_major);
  const auto problem =
      detail::gemm_problem(1, detail::gemm_operand(a), detail::gemm_operand(b), 0, c)
          .template as<T>();

  std::vector<Contender> contenders;
  const auto enter = [&](Contender contender) {
    // The result is spoiled once checked, so that no contender can pass on another's.
    contender.error = [=] {
      const double error = GemmError<Exec, T>{problem}();
      fill(c_values, constant(T(NAN)));
      return error;
    };
    if (contender.run) contenders.push_back(contender);
  };
  const auto on_path = [=](GemmPath path) { return [=] { gemm(Exec(), 1, a, b, 0, c, path); }; };
  enter({"viewkit", on_path(given.path)});
  enter(vendor_gemm<Exec>(bench, problem.with_row_major_c()));
  if (given.with_kokkos_kernels && has_gemm_path<T, Exec>(GemmPath::kokkos_kernels)) {
    enter({"Kokkos Kernels", on_path(GemmPath::kokkos_kernels)});
  }

  // The memory bound: a copy that moves as many bytes as the three matrices hold.
  Kokkos::View<T*, Exec> from, to;
  if (std::min({m, n, k}) <= 16) {
    from = random_values<Exec, T>((m * k + k * n + m * n) / 2, Data::uniform, 3);
    to = Kokkos::View<T*, Exec>("to", from.size());
    contenders.push_back({"copy", [=] { Kokkos::deep_copy(Exec(), to, from); }});
  }
  bench.race(Exec(), subject, contenders);
}

template <class Exec, class T>
void run_real(Bench& bench) {
  const auto run = [&](const char* topic, const GemmCase& given) {
    run_case<Exec, T>(bench, topic, given);
  };
  if constexpr (detail::runs_on_host<Exec>) {
    for (Index n = 64; n <= 4096; n *= 2)
      run("gemm", {n, n, n, "NN", GemmPath::automatic, n <= 1024});
  } else {
    for (const Index n : {128, 256, 384, 512, 768})
      run("gemm", {n, n, n, "NN", GemmPath::automatic, true});
    const GemmCase large[] = {{1024, 1024, 1024}, {1023, 1025, 1021}, {2048, 2048, 2048},
                              {3000, 3000, 3000}, {4096, 4096, 4096}, {4095, 4097, 4093},
                              {8192, 8192, 8192}};
    for (const GemmCase& size : large) {
      for (const std::string form : {"NN", "NT", "TN", "TT", "col"}) {
        run("gemm",
            {size.m, size.n, size.k, form, GemmPath::automatic, form == "NN" && size.m <= 4096});
      }
    }
    for (const GemmPath path : {GemmPath::reduce, GemmPath::tiled}) {
      for (const char* form : {"NN", "col"}) run(name(path), {2048, 2048, 2048, form, path, true});
    }
  }
  for (const char* form : {"NN", "col"}) {
    run("thin", {16, 16, 4000000, form});
    run("thin", {1000000, 16, 16, form});
    run("reduce", {16, 16, 4000000, form, GemmPath::reduce});
  }
}

template <class Exec>
void run_space(Bench& bench) {
  run_real<Exec, float>(bench);
  run_real<Exec, double>(bench);
  const Index n = detail::runs_on_host<Exec> ? 1024 : 2048;
  run_case<Exec, Kokkos::complex<float>>(bench, "gemm", {n, n, n});
  run_case<Exec, Kokkos::complex<double>>(bench, "gemm", {n, n, n});

  for (const Index side : {1024, 2048, 4096, 8192})
    run_case<Exec, float>(bench, "split", {side, side, side, "NN", GemmPath::split});
  for (const Data data : {Data::positive, Data::normal, Data::badly_scaled}) {
    run_case<Exec, float>(bench, "split", {4096, 4096, 4096, "NN", GemmPath::split, false, data});
  }
}

const Suite suite("gemm", [](Bench& bench) {
  run_space<Kokkos::DefaultHostExecutionSpace>(bench);
  if constexpr (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>)
    run_space<Kokkos::DefaultExecutionSpace>(bench);
});

}  // namespace
}  // namespace viewkit::bench
