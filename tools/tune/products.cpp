#include "products.hpp"

#include <algorithm>
#include <cmath>

namespace viewkit::tune {
namespace {

using Random = std::mt19937_64;

bool one_in(Random& random, int cases) { return random() % cases == 0; }

enum class Kind { single, large, thin, batch, interleaved_batch, shared_matrix };
constexpr const char* kind_names[] = {"single",       "large", "long", "batch", "interleaved batch",
                                      "shared matrix"};

/// The entries of C, and the terms of each, as gemm_batch takes them.
struct Layout {
  Shape a, b, c;
  Index k, a_stride, b_stride;
};

Layout stacked(Random& random, Index count, Index m, Index n, Index k, bool is_interleaved) {
  const auto strides = [&](Index rows, Index columns) -> std::array<Index, 3> {
    const bool is_dense = !is_interleaved || one_in(random, 12);  // Some batches mix the layouts.
    const Index unit = is_dense ? 1 : count, step = is_dense ? rows * columns : 1;
    if (one_in(random, 2)) return {step, unit, unit * rows};
    return {step, unit * columns, unit};
  };
  const auto a = strides(m, k), b = strides(k, n), c = strides(m, n);
  return {{3, {count, m, n}, {a[0], a[1], 0}},
          {3, {count, m, n}, {b[0], 0, b[2]}},
          {3, {count, m, n}, {c[0], c[1], c[2]}},
          k,
          a[2],
          b[1]};
}

/// One p x p matrix along an axis of elements of p x p x p, as in apply_matrix.
Layout along_an_axis(Random& random, Index elements) {
  const Index p = draw_size(random, 2, 16), count = elements / (2 * p * p * p) + 1;
  Shape c{4, {count, p, p, p}, {p * p * p, p * p, p, 1}};
  if (one_in(random, 2)) c = {4, {count, p, p, p}, {1, count, count * p, count * p * p}};
  const auto axis = 1 + random() % 3;
  Shape a{4, {count, p, p, p}, {}}, b = c;
  a.strides[axis] = p;
  b.strides[axis] = 0;
  return {a, b, c, p, 1, c.strides[axis]};
}

/// A batch has about so many `elements`. Sides are often round numbers, as those of users are.
Layout draw_layout(Random& random, Kind kind, Index elements) {
  if (kind == Kind::shared_matrix) return along_an_axis(random, elements);
  const double least = kind == Kind::large ? 200 : 1;
  const double most = kind == Kind::single || kind == Kind::large ? 12000 : 256;
  Index sides[3];
  for (Index& side : sides) side = draw_size(random, least, most);
  if (kind == Kind::thin) {
    sides[random() % 3] = draw_size(random, 12000, 1.6e7);
  } else if (one_in(random, 4)) {
    sides[1] = sides[2] = sides[0];
  }
  const Index unit = !one_in(random, kind == Kind::large ? 2 : 6) ? 1
                     : kind == Kind::large                        ? 8 << random() % 7
                                                                  : 8;
  for (Index& side : sides) side = round_up(side, unit);
  const auto [m, n, k] = sides;
  const Index count = kind < Kind::batch ? 1 : elements / (m * k + k * n + m * n) + 2;
  return stacked(random, count, m, n, k, kind == Kind::interleaved_batch);
}

/// Whether `choose` hands the request to a CUDA kernel as it is.
bool takes_a_kernel(const GemmRequest& request) {
  Machine machine{false, 0};
  machine.fastest_launch = [](const GemmRequest&, int) {
    return std::make_shared<const KernelLaunch>(KernelLaunch{0, 0, true});
  };
  return choose(request, machine).route == Route::cuda;
}

template <class Operand, class T>
bool fits_workspace(const GemmRequest& request) {
  const auto& kernels = cuda::planner<Operand, T>().kernels();
  return std::all_of(kernels.begin(), kernels.end(), [&](const cuda::Kernel& kernel) {
    return !kernel.copy_bytes || kernel.copy_bytes(request) <= Device::workspace_bytes;
  });
}

/// A and B hold Es, which the kernels know as Operands.
template <class Operand, class T, class E = Operand, class Result = T>
Product draw(Random& random, const Device& device, double scale, const std::string& name,
             Arithmetic arithmetic = Arithmetic::native) {
  // Emulation in double gains only on the largest products.
  const bool is_emulated = arithmetic == Arithmetic::emulated;
  const bool is_large = is_emulated && !one_in(random, 3);
  const double most_terms = scale *
                            (sizeof(E) == 2  ? 8e11
                             : is_complex<T> ? 2e10
                                             : 7e10) *
                            (is_large ? 3 : 1);
  const double least_terms = is_large ? most_terms / 100 : 0;
  // The native kernels would take most of the time there, and other draws cover them.
  const GemmMethod method{"viewkit-tune", arithmetic,
                          is_large ? GemmPath::split : GemmPath::automatic};
  for (;;) {
    auto kind = static_cast<Kind>(random() % 6);
    if (is_emulated) kind = static_cast<Kind>(random() % 2);
    if (kind == Kind::shared_matrix && !one_in(random, 3)) continue;
    const double most_bytes = std::sqrt(scale) * Device::buffer_bytes;
    const double least_bytes = one_in(random, 4) ? 1e5 : most_bytes / 10;
    const Layout x =
        draw_layout(random, kind, draw_size(random, least_bytes, most_bytes / 2) / sizeof(T));

    const auto terms = [](const char* data, const Shape& shape, Index count, Index stride) {
      return Terms<Operand>{{reinterpret_cast<const E*>(data), shape}, count, stride};
    };
    const auto batch = canonical_form(
        gemm_batch(T(1), terms(device.a, x.a, x.k, x.a_stride),
                   terms(device.b, x.b, x.k, x.b_stride), T(one_in(random, 3) ? 1 : 0),
                   Strided<Result>{reinterpret_cast<Result*>(device.c), x.c}),
        arithmetic);
    const GemmRequest r = request_of(batch, method);
    const Index bytes =
        greater(r.a.bytes * greater(r.a_elements(), r.b_elements()), r.c.bytes * r.c_elements());
    const double work = 1.0 * r.c_elements() * r.k;
    if (bytes > most_bytes || work < least_terms || work > most_terms || !takes_a_kernel(r) ||
        (is_emulated && !(cuda::fits_one_emulated_launch(r) && fits_workspace<Operand, T>(r))))
      continue;
    return {name + ' ' + kind_names[static_cast<int>(kind)], r, &cuda::planner<Operand, T>(),
            [=](const cuda::Launch& launch) {
              cuda::launch_gemm(batch, r, launch, device.workspace, device.stream);
            }};
  }
}

template <class T>
Product draw_plain(Random& random, const Device& device, double scale) {
  const std::string name = cuda::gemm_name<T>;
  if (one_in(random, is_complex<T> ? 4 : 12))
    return draw<T, T>(random, device, scale, name + " emulated", Arithmetic::emulated);
  if (one_in(random, 3))
    return draw<T, T>(random, device, scale, name + " reproducible", Arithmetic::reproducible);
  return draw<T, T>(random, device, scale, name);
}

}  // namespace

std::vector<const cuda::Planner*> all_planners() {
  using cuda::planner;
  return {&planner<float, float>(),
          &planner<double, double>(),
          &planner<float, double>(),
          &planner<Complex<float>, Complex<float>>(),
          &planner<Complex<double>, Complex<double>>(),
          &planner<AnyNumber, float>()};
}

Product draw_product(Random& random, const Device& device, double scale) {
  const auto lot = random() % 41;  // Types with more kernels get more.
  if (lot < 11) return draw_plain<float>(random, device, scale);
  if (lot < 22) return draw_plain<double>(random, device, scale);
  if (lot < 26) return draw_plain<Complex<float>>(random, device, scale);
  if (lot < 30) return draw_plain<Complex<double>>(random, device, scale);
  if (lot < 35) return draw<AnyNumber, float, Float16, Float16>(random, device, scale, "hgemm");
  if (lot < 40) return draw<AnyNumber, float, BFloat16>(random, device, scale, "hgemm");
  return draw<float, double>(random, device, scale, "dgemm of floats");
}

}  // namespace viewkit::tune
