// Gives each test that cannot run here one line that begins with SKIP, which .ci/run collects.
#include <cstdlib>
#include <iostream>
#include <string>

#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include <viewkit/device.hpp>

namespace {

struct Skips : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;

  /// The library takes a lower instruction set than the one asked for if the CPU lacks that.
  void testRunStarting(const Catch::TestRunInfo&) override {
    const char* const variable = std::getenv("VIEWKIT_INSTRUCTION_SET");
    const std::string wanted = variable ? variable : "";
    if (wanted.rfind("avx", 0) != 0 || wanted == viewkit::detail::host_info().instruction_set)
      return;
    std::cout << "SKIP: the kernels for " << wanted << ", which this CPU lacks\n" << std::flush;
    std::_Exit(4);  // As Catch2 does when it skips every test.
  }

  void assertionEnded(const Catch::AssertionStats& stats) override {
    if (stats.assertionResult.getResultType() == Catch::ResultWas::ExplicitSkip)
      std::cout << "SKIP: " << stats.assertionResult.getMessage() << '\n';
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(Skips)
