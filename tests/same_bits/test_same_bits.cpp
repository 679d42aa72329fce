// Arithmetic::reproducible for batched solves and lines. This program is compiled and linked with
// fast-math. The pinned hashes never change; written_order.cpp has some of them as plain loops.
#include <cfenv>

#include "problems.hpp"

namespace viewkit::test {

using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

template <class T>
constexpr int type_number = (sizeof(detail::RealOf<T>) == 8) + 2 * detail::is_complex<T>;

// For float, double and complex of each, in the order of Operation.
constexpr Hash pinned[][4] = {
    {0xac8a66bd1c161754, 0xce45fd3b391eb473, 0x45e3e03d7010d5ae, 0x258022a554e831e5},
    {0xd8ee9f67b4700b7f, 0x6114545b55a110cf, 0xb975e9d3999f6c6a, 0x9e5966d8b1b48292},
    {0x36d3c588aa5918ff, 0xa8bd79ee74612284, 0xda517df0ecb7a136, 0x0f0b6e0c98a1f940},
    {0x77c767179c5dc11e, 0x9b6dfc6ed747da54, 0xc50073abc86eeb27, 0x757bb86944fc3c98},
    {0x6f56c03c2d8995ee, 0x063fd3cf445e1759, 0xc500823069841788, 0xc1fc6ee8a354c5eb},
    {0x3cdfe3987107d4ea, 0x9aa8751ac6d6fd39, 0xb28d6ecf621db680, 0xee6aa6c290b217ce},
    {0x47e0805fe76cad65, 0xd51df4048c96332b, 0x32edd577d9098cbb, 0xdfe076b8bdd4112a},
    {0x987d8d3aaa6c304c, 0xf36cad2b0b0a34af, 0x99330908c3a13857, 0x87ae1f3baf4bed5d},
    {0x1a36fcbec2ff7da5, 0xa259ab34d9e93377, 0x7b19f39b9ad21579, 0x0191964325af6441},
    {0x2465255bd44ecbd5, 0xddd964c0eb86082d, 0xca030f8f5bb7bfd3, 0xac66ceabf3a0ec2d},
    {0xb11b0cab059701c7, 0x899d585ccd33eef8, 0xe7943637cd972b08, 0x08fb5e5523c543dc},
    {0x083783b274b1bfb3, 0x65c51739d2d7af8f, 0x36bacbd65271fbc4, 0xdfe16ce98c866343},
    {0xfb1a38228e20b6e4, 0x1d99f8e4a16511cd, 0xd73a3ae07fc42b63, 0x574cc67a233fb38f},
    {0x6e51df98840e3ef0, 0xad67df5014dde5bb, 0xb450ea82336893e1, 0x1c6785ab24a9582c},
    {0xbcf73f651ce24079, 0x0a5f95397eca0e23, 0xeca675098904aa20, 0xe6b7eacafe3bf288}};
constexpr Hash pinned_lines[] = {0x0e4ff04f268df1d9, 0x90fcfaeecadb8bb7, 0x46d35dcc2d606162,
                                 0x59d25c75661b6d19};

TEMPLATE_TEST_CASE("a solve has its pinned bits alone, in a batch and in any layout", "", float,
                   double, ComplexFloat, ComplexDouble) {
  for (const Operation operation : all_operations()) {
    Hash all = 0;
    for (const Sides sides : sides_for(operation)) {
      CAPTURE(operation, sides.m, sides.n);
      // Too few for the lanes of a CPU's vectors, and enough.
      const Batch<TestType> apart(operation, sides, kinds, false);
      const Batch<TestType> right(operation, sides, sides.n < 30 ? 11 * kinds : 3 * kinds, false);
      const Batch<TestType> left(operation, sides, right.status.extent_int(0), true);
      run_batched(operation, right, right.status);
      std::fesetround(FE_UPWARD);
      run_batched(operation, left, left.status);
      std::fesetround(FE_TONEAREST);
      for (int kind = 0; kind < kinds; ++kind) {
        CAPTURE(kind);
        run_batched(operation, apart.only(kind),
                    Kokkos::subview(apart.status, std::pair(kind, kind + 1)));
        const Hash hash = apart.hash(kind);
        CHECK(right.hash(kinds + kind) == hash);
        CHECK(left.hash(2 * kinds + kind) == hash);
        all = all * 31 + hash;
      }
    }
    CAPTURE(operation);
    CHECK(all == pinned[static_cast<int>(operation)][type_number<TestType>]);
  }
}

TEMPLATE_TEST_CASE("reproducible results are those of native arithmetic, but for rounding", "",
                   double, ComplexDouble) {
  for (const Operation operation : all_operations()) {
    for (const Sides sides : {sides_for(operation)[2], sides_for(operation).back()}) {
      CAPTURE(operation, sides.m, sides.n);
      const Batch<TestType> ordered(operation, sides, 1, false), native(operation, sides, 1, false);
      run_batched(operation, ordered, ordered.status);
      run_batched(operation, native, native.status, Arithmetic::native);
      const auto are_near = [](const auto& x, const auto& y) {
        return compare(x, y, Tolerance::relative(1e-9, 1e-9 * norm(y, Norm::max))).ok();
      };
      CHECK((are_near(ordered.a, native.a) && are_near(ordered.b, native.b)));
      CHECK((are_near(ordered.x, native.x) && are_near(ordered.y, native.y)));
      CHECK((are_near(ordered.taus, native.taus) && are_near(ordered.values, native.values)));
      // An eigenvector has no fixed phase.
      if (operation == Operation::polar) CHECK(are_near(ordered.u, native.u));
    }
  }
}

TEMPLATE_TEST_CASE("batched_solve has the bits of batched_lu and its solve", "", float,
                   ComplexDouble) {
  for (const Sides sides : sides_for(Operation::lu)) {
    CAPTURE(sides.n);
    const Batch<TestType> steps(Operation::lu, sides, 3 * kinds, false);
    const Batch<TestType> at_once(Operation::lu, sides, 3 * kinds, false);
    run_batched(Operation::lu, steps, steps.status);
    batched_solve(at_once.a, at_once.b, at_once.status, reproducible);
    Hash expected = 0, found = 0;
    add_to(expected, steps.b);
    add_to(found, at_once.b);
    CHECK(found == expected);
  }
}

TEMPLATE_TEST_CASE("band solves and periodic lines have their pinned bits in any layout", "", float,
                   double, ComplexFloat, ComplexDouble) {
  using Kokkos::ALL, Kokkos::subview;
  Hash all = 0;
  for (const Sides sides : {Sides{2, 3, 1}, {9, 4, 1}, {150, 11, 1}, {40, 25, 1}, {3001, 5, 1}}) {
    for (const Ends ends : {Ends::open, Ends::periodic}) {
      CAPTURE(sides.m, sides.n, ends);
      std::vector<Hash> hashes;
      for (const auto& [count, is_left] : {std::pair(1, false), {40, false}, {40, true}}) {
        const Batch<TestType> p(Operation::tridiagonal, sides, count, is_left);
        const auto b = subview(p.b, ALL, ALL, 0);
        band_solve(band_lu(subview(p.a, 0, ALL, ALL), sides.n / 2, ends), b, along(1),
                   reproducible);
        tridiagonal_solve(subview(p.a, ALL, ALL, 0), subview(p.a, ALL, ALL, 1),
                          subview(p.a, ALL, ALL, 2), b, along(1), p.status, ends, reproducible);
        hashes.push_back(p.hash(count > 1 ? 5 * kinds : 0));
        for (int kind = 1; kind < kinds && count > 1; ++kind) all = all * 31 + p.hash(kind);
      }
      CHECK((hashes[1] == hashes[0] && hashes[2] == hashes[0]));
      all = all * 31 + hashes[0];
    }
  }
  CHECK(all == pinned_lines[type_number<TestType>]);
}

}  // namespace viewkit::test
