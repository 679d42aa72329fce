#include "search.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>

#include "call.hpp"

namespace viewkit::bench::cliffs {
namespace {

template <class T>
using Flat = Kokkos::View<T*, Exec, Kokkos::MemoryUnmanaged>;

template <class T>
void set_values(const Operand& x, char* memory, Values values) {
  const double far = sizeof(T) == 2 ? 1e3 : sizeof(detail::RealOf<T>) == 4 ? 1e25 : 1e200;
  const double sizes[] = {1, 0, far, 1 / far}, size = sizes[static_cast<int>(values)];
  const Flat<T> all(reinterpret_cast<T*>(memory), x.span);
  const detail::Shape& shape = x.shape;
  const bool is_square = x.marks.find("nn") != std::string::npos;
  if (size == 0 || (x.is('^') && !is_square)) return fill(all, constant(4 * size));

  // Operands of the same extents are equal, as those of `compare` usually are.
  const Arguments one{{{memory + x.first * sizeof(T), shape}}, {}, {}};
  shape.rank == 4 ? fill(one.view<T, 4>(0), uniform(-size, size, 1))
                  : fill(all, uniform(-size, size, x.span));
  if (!x.is('^')) return;
  const detail::Shape diagonals{2,
                                {shape.extents[0], shape.extents[1]},
                                {shape.strides[0], shape.strides[1] + shape.strides[2]}};
  fill(Arguments{{{one.operands[0].data, diagonals}}, {}, {}}.view<T, 2>(0),
       constant(2 * size * static_cast<double>(shape.extents[1])));
}

/// The least time of a few samples. Unless `prepare` must come first, a short run is repeated.
double least_seconds(const std::function<void()>& run, const std::function<void()>& prepare = {}) {
  double least = INFINITY;
  for (int sample = 0; sample < 4 && (sample < 2 || least < 0.02); ++sample) {
    const int repeats = prepare ? 1 : static_cast<int>(std::clamp(1e-4 / least, 1.0, 200.0));
    if (prepare) prepare();
    const auto all = [&] {
      for (int repeat = 0; repeat < repeats; ++repeat) run();
    };
    least = std::min(least, measure(Exec(), all, {0, 1, 1}).median / repeats);
  }
  return least;
}

class Timing {
 public:
  Timing() {
    for (Index bytes = 64; bytes <= memory_.extent_int(0); bytes *= 2) {
      const Flat<char> from(memory_.data(), bytes / 2), to(memory_.data() + bytes / 2, bytes / 2);
      copy_seconds_.push_back(least_seconds([&] { Kokkos::deep_copy(Exec(), to, from); }));
    }
    for (const Type type : {Type::float16, Type::float32, Type::float64}) {
      const Index side = detail::runs_on_host<Exec> ? 600 : 3072;
      const Function& product = *std::find_if(functions(type).begin(), functions(type).end(),
                                              [](const Function& f) { return f.name == "gemm"; });
      const Call cube{&product, type, {{'m', side}, {'n', side}, {'k', side}}};
      term_seconds_[type] = seconds(cube) / cube.terms();
    }
    term_seconds_[Type::complex64] = term_seconds_[Type::float32];
    term_seconds_[Type::complex128] = term_seconds_[Type::float64];
  }

  double seconds(const Call& call) const {
    const std::vector<Operand> operands = call.operands();
    Arguments arguments{{},
                        call.is_reproducible ? Arithmetic::reproducible : Arithmetic::native,
                        call.is_reproducible ? Summation::reproducible : Summation::fast};
    const auto set = [&](std::size_t number) {
      const Operand& x = operands[number];
      with_type(x.type, [&](auto element) {
        set_values<decltype(element)>(
            x, arguments.operands[number].data - x.first * x.element_bytes, call.values);
      });
    };
    std::function<void()> restore;
    char* next = memory_.data();
    for (std::size_t number = 0; number < operands.size(); ++number) {
      const Operand& x = operands[number];
      arguments.operands.push_back({next + x.first * x.element_bytes, x.shape});
      next += detail::round_up(x.span * x.element_bytes, 256);
      if (x.is('!')) restore = [&, number] { set(number); };
      if (!x.is('!') && !x.is('=')) set(number);
    }
    return least_seconds([&] { call.function->call(arguments); }, restore);
  }

  /// As long as a copy that moves as many bytes, or as a large gemm with as many terms.
  double bound(const Call& call) const {
    const double place = std::max(std::log2(static_cast<double>(call.moved_bytes()) / 64), 0.0);
    const auto below = std::min(static_cast<std::size_t>(place), copy_seconds_.size() - 2);
    const double copying =
        copy_seconds_[below] * std::pow(copy_seconds_[below + 1] / copy_seconds_[below],
                                        place - static_cast<double>(below));
    return std::max(copying, call.terms() * term_seconds_.at(call.type));
  }

  bool fits(const Call& call) const { return call.bytes() + 4096 <= memory_.extent_int(0); }

 private:
  Kokkos::View<char*, Exec> memory_{"operands", 2 * most_bytes};
  std::vector<double> copy_seconds_;  // For 64 bytes, and each power of two after that.
  std::map<Type, double> term_seconds_;
};

/// A neighbour's time counts as if it had the same bound.
Result examine(const Timing& timing, const Call& call, Case subject) {
  const auto scaled = [&](const Call& other) {
    return timing.seconds(other) * timing.bound(call) / timing.bound(other);
  };
  double own = timing.seconds(call), best = INFINITY;
  const auto neighbours = call.neighbours();
  std::string nearest;
  for (const auto& [change, other] : neighbours) {
    if (const double time = timing.fits(other) ? scaled(other) : INFINITY; time < best) {
      best = time;
      nearest = change;
    }
  }
  if (own > 2 * best) {  // Once more, in case something disturbed the first timing.
    own = std::min(own, timing.seconds(call));
    best = scaled(neighbours.at(nearest));
  }
  subject.name += "; neighbour: " + nearest;
  return {subject,
          {{"viewkit", own, subject.work},
           {"bound", timing.bound(call), subject.work},
           {"neighbour", best, subject.work}}};
}

void print_worst(std::vector<Result> results, std::size_t peer) {
  const auto slowness = [&](const Result& x) {
    return x.entries[0].seconds / x.entries[peer].seconds;
  };
  std::sort(results.begin(), results.end(),
            [&](const Result& x, const Result& y) { return slowness(x) > slowness(y); });
  const auto count = std::count_if(results.begin(), results.end(),
                                   [&](const Result& x) { return slowness(x) > 3; });
  std::cout << '\n'
            << count << " of " << results.size() << " calls take over 3 times as long as their "
            << results[0].entries[peer].contender << ". The worst:\n";
  results.resize(std::min<std::size_t>(results.size(), 30));
  for (const Result& x : results) {
    std::cout << std::fixed << std::setprecision(1) << std::setw(7) << slowness(x) << ' '
              << x.subject.group << ' ' << x.subject.name << '\n';
  }
}

}  // namespace

void search(Bench& bench, int calls_of_each) {
  const Timing timing;
  Draw draw(bench);
  for (int turn = 0; turn < calls_of_each; ++turn) {
    for (const Type type : all_types) {
      for (const Function& function : functions(type)) {
        const Call call = Call::drawn(draw, function, type);
        const Case subject{(detail::runs_on_host<Exec> ? "cpu/" : "gpu/") + function.name,
                           call.name(), Unit::bytes, static_cast<double>(call.moved_bytes())};
        if (bench.wants(subject)) bench.record(examine(timing, call, subject));
      }
    }
  }
}

void print_worst(const std::vector<Result>& results) {
  print_worst(results, 1);
  print_worst(results, 2);
}

}  // namespace viewkit::bench::cliffs
