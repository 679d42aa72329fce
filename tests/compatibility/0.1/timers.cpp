#include <chrono>
#include <thread>

#include <viewkit/viewkit.hpp>

#include "support.hpp"

namespace release_0_1 {

void pause_briefly() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

template <class Timer>
void check_timer(Timer timer) {
  CHECK_THROWS_AS(timer.stop(), viewkit::Error);
  timer.start();
  pause_briefly();
  timer.stop();
  const double seconds = static_cast<const Timer&>(timer).seconds();
  CHECK((seconds >= 0 && seconds < 600));
}

TEST_CASE("Timer and CpuTimer") {
  check_timer(viewkit::Timer());
  check_timer(viewkit::Timer(HostExec()));
  check_timer(viewkit::CpuTimer());
}

TEST_CASE("measure") {
  const viewkit::MeasureOptions defaults;
  CHECK(Indices{defaults.warmup_runs, defaults.min_runs, defaults.max_runs, defaults.flush_cache} ==
        Indices{1, 3, 10000, 0});
  CHECK(Doubles{defaults.time_limit, defaults.precision, defaults.bytes, defaults.flops} ==
        Doubles{1, 0.002, 0, 0});

  int calls = 0;
  const auto work = [&] {
    ++calls;
    pause_briefly();
  };
  const viewkit::MeasureOptions options{2, 4, 4, 600, 0, false, 8, 16};
  const viewkit::Measurement time = viewkit::measure(HostExec(), work, options);
  CHECK(Indices{calls, time.runs, time.settled} == Indices{6, 4, 0});
  CHECK((time.minimum >= 0.001 && time.median >= time.minimum && time.spread >= 0));
  CHECK((time.bytes_per_second > 0 && time.bytes_per_second <= 8000));
  CHECK(time.flops_per_second == 2 * time.bytes_per_second);
  CHECK_FALSE(time.bandwidth_share.has_value());
  CHECK(has(streamed(time), "4 runs"));

  CHECK(viewkit::measure(work, options).runs == 4);
  CHECK(viewkit::measure(work).runs >= 3);
  CHECK(viewkit::measure(Exec(), work).runs >= 3);
}

}  // namespace release_0_1
