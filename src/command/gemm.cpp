// viewkit gemm: C = alpha A B + beta C0, from files to a file.
#include <cmath>
#include <complex>
#include <limits>
#include <memory>

#include <viewkit/gemm.hpp>
#include <viewkit/timer.hpp>

#include "command.hpp"
#include "element_types.hpp"
#include "integer_range.hpp"
#include "path_option.hpp"

namespace viewkit::driver {
namespace {

constexpr const char* command = "viewkit gemm";

struct GemmOptions {
  std::string a;
  std::string b;
  std::string c;
  std::string output;
  std::complex<double> alpha = 1;
  std::complex<double> beta = 1;
  GemmPath path = GemmPath::automatic;
  bool is_reproducible = false;
};

template <class T>
const char* element_name() {
  return detail::io::name_of(detail::number_type_of<T>());
}

template <class T>
T factor(const char* option, std::complex<double> value) {
  using Real = detail::RealOf<T>;
  const auto fits = [](double part) {
    // Past 2^53, the double that was parsed may not be the integer that was typed.
    if (std::is_integral_v<T> && (part != std::trunc(part) || std::abs(part) >= 0x1p53))
      return false;
    using Limits = std::numeric_limits<Real>;
    return part >= static_cast<double>(Limits::lowest()) &&
           part <= static_cast<double>(Limits::max());
  };
  if (!fits(value.real()) || !fits(value.imag()) || (!detail::is_complex<T> && value.imag() != 0)) {
    detail::fail(command, option, " must be a finite value of the files' type, ",
                 element_name<T>());
  }
  if constexpr (detail::is_complex<T>) {
    return T(value.real(), value.imag());
  } else {
    return static_cast<T>(value.real());
  }
}

template <class T>
void multiply(const GemmOptions& options, Inputs& inputs) {
  const T alpha = factor<T>("--alpha", options.alpha);
  const T beta = options.c.empty() ? T(0) : factor<T>("--beta", options.beta);
  const auto a = inputs.open(options.a).load<Matrix<T>>();
  const auto b = inputs.open(options.b).load<Matrix<T>>();
  const std::size_t m = a.extent(0);
  const std::size_t n = b.extent(1);
  const std::size_t k = a.extent(1);
  if (b.extent(0) != k) {
    detail::fail(command, "'", options.a, "' (", m, " x ", k, ") must have as many columns as '",
                 options.b, "' (", b.extent(0), " x ", n, ") has rows");
  }
  require_memory(static_cast<double>(m) * n * sizeof(T), "the product");
  const auto c =
      options.c.empty() ? Matrix<T>("C", m, n) : inputs.open(options.c).load<Matrix<T>>();
  if (c.extent(0) != m || c.extent(1) != n) {
    detail::fail(command, "'", options.c, "' (", c.extent(0), " x ", c.extent(1), ") must be ", m,
                 " x ", n, ", like the product");
  }
  if constexpr (std::is_integral_v<T>) require_no_overflow(alpha, a, b, beta, c);

  Timer timer;
  timer.start();
  options.is_reproducible ? gemm(alpha, a, b, beta, c, Arithmetic::reproducible)
                          : gemm(alpha, a, b, beta, c, options.path);
  timer.stop();
  notes() << options.output << ": " << m << " x " << n << ' ' << element_name<T>()
          << ", multiplied in " << 1e3 * timer.seconds() << " ms\n";
  save(options.output, c);
}

bool run(const GemmOptions& options) {
  check_output_name(options.output);  // A wrong name should be refused before the work, not after.
  Inputs inputs;
  std::vector<const ArrayFile*> files{&inputs.open(options.a), &inputs.open(options.b)};
  if (!options.c.empty()) files.push_back(&inputs.open(options.c));
  with_element_type(common_element_type(files),
                    [&](auto zero) { multiply<decltype(zero)>(options, inputs); });
  return true;
}

Action define_gemm(CLI::App& app) {
  const auto options = std::make_shared<GemmOptions>();
  const CLI::Validator not_empty(
      [](const std::string& text) { return text.empty() ? "must not be empty" : ""; }, "");
  const auto add_factor = [&](const char* option, std::complex<double>& value, const char* help) {
    return app.add_option(option, value, help)->type_size(1)->type_name("X")->check(not_empty);
  };
  app.add_option("A", options->a, "A .npy or text file, m x k")->required();
  app.add_option("B", options->b, "k x n")->required();
  app.add_option("-o,--output", options->output, "The .npy or .csv file to write")->required();
  const auto* const c = app.add_option("--c", options->c, "C0, m x n")->check(not_empty);
  add_factor("--alpha", options->alpha, "Such as 2, -0.5 or 1+2j; by default 1");
  const auto* const beta = add_factor("--beta", options->beta, "By default 1 with --c, else 0");
  add_path_option(app, options->path);
  app.add_flag("--reproducible", options->is_reproducible, "The same bits on every machine")
      ->excludes("--path");
  return [options, c, beta] {
    if (*beta && !*c && options->beta != 0.0) detail::fail(command, "--beta needs a file --c");
    return run(*options);
  };
}

const Subcommand gemm_subcommand("gemm", "Write alpha A B + beta C0, from matrices in files",
                                 define_gemm);

}  // namespace
}  // namespace viewkit::driver
