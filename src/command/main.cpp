// The `viewkit` command: parses the arguments, starts Kokkos and runs one subcommand.
#include <algorithm>
#include <iostream>
#include <limits>
#include <map>

#include <CLI/CLI.hpp>
#include <Kokkos_Core.hpp>

#include <viewkit/config.hpp>
#include <viewkit/detail/core/environment.hpp>
#include <viewkit/device.hpp>

#include "command.hpp"

namespace viewkit::driver {
namespace {

enum ExitStatus { passed = 0, check_failed = 1, bad_input = 2 };

bool quiet = false;

int device_count() {
  int count = 1;
#ifdef KOKKOS_ENABLE_CUDA
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw Error(std::string("this build needs a CUDA GPU: ") + cudaGetErrorString(status));
  }
#endif
  return count;
}

/// Given no number, Kokkos aborts or throws an error that names nothing, depending on its version.
void check_kokkos_number(const std::string& argument) {
  const std::string option = argument.substr(0, argument.find('='));
  const std::string value = argument.substr(std::min(option.size() + 1, argument.size()));
  const auto is = [&](auto... names) {
    return ((option == std::string("--kokkos-") + names) || ...);
  };
  const auto check = [&](const std::string& text, int least = 0) {
    whole_number(option, text, least, std::numeric_limits<int>::max());
  };
  if (is("threads", "num-threads")) check(value, 1);
  if (is("numa", "device", "device-id")) check(value);
  if (is("num-devices", "ndevices")) {
    const std::size_t comma = value.find(',');  // A device to skip may follow.
    check(value.substr(0, comma));
    if (comma != std::string::npos) check(value.substr(comma + 1));
  }
}

bool run_under_kokkos(std::vector<std::string> arguments, const Action& action) {
  std::vector<char*> argv(arguments.size() + 1);
  std::transform(arguments.begin(), arguments.end(), argv.begin(),
                 [](std::string& argument) { return argument.data(); });
  int argc = static_cast<int>(arguments.size());
  const Kokkos::ScopeGuard kokkos(argc, argv.data());
  if (argc > 1) throw Error(std::string("Kokkos does not know ") + argv[1] + "; see --kokkos-help");
  return action();
}

ExitStatus run(int argc, char** argv) {
  CLI::App app("Dense kernels and everyday tools for Kokkos Views.", "viewkit");
  app.footer(
      "Options that begin with --kokkos- go to Kokkos; see --kokkos-help.\n"
      "Exit status: 0 passed, 1 a check failed, 2 bad usage or input.");
  app.set_version_flag("--version", VIEWKIT_VERSION);
  app.require_subcommand(0, 1)->fallthrough();
  std::int64_t device = 0;
  const auto* const device_option = add_integer(app, "--device", device, 0, 1023, "The GPU to use");
  app.add_flag("-q,--quiet", quiet, "Print results only");

  std::map<const CLI::App*, Action> actions;
  for (const auto& [name, subcommand] : Subcommand::all()) {
    CLI::App* const parser = app.add_subcommand(name, subcommand->summary);
    actions[parser] = subcommand->define(*parser);
  }

  // Kokkos gets only its own options: older versions would also act on --help and --device.
  std::vector<std::string> for_kokkos{argv[0], "--kokkos-disable-warnings"};
  std::vector<const char*> own{argv[0]};
  for (int i = 1; i < argc; ++i) {
    if (std::string(argv[i]).rfind("--kokkos-", 0) == 0) {
      check_kokkos_number(for_kokkos.emplace_back(argv[i]));
    } else {
      own.push_back(argv[i]);
    }
  }
  try {
    app.parse(static_cast<int>(own.size()), own.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return passed;
  }

  Action action = [] { return true; };
  if (std::count(for_kokkos.begin(), for_kokkos.end(), "--kokkos-help") == 0) {
    if (app.get_subcommands().empty()) throw Error("no subcommand was given; see viewkit --help");
    action = actions.at(app.get_subcommands().front());
  }
  if (const int count = device_count(); device >= count) {
    throw Error("--device " + std::to_string(device) + ": the last device is " +
                std::to_string(count - 1));
  }
  if (*device_option) for_kokkos.push_back("--kokkos-device-id=" + std::to_string(device));
  return run_under_kokkos(for_kokkos, action) ? passed : check_failed;
}

}  // namespace

std::ostream& notes() {
  static std::ostream nowhere(nullptr);
  return quiet ? nowhere : std::cout;
}

void flush_output() {
  if (!std::cout.flush()) throw Error("cannot write to standard output");
}

std::map<std::string, const Subcommand*>& Subcommand::all() {
  static std::map<std::string, const Subcommand*> subcommands;
  return subcommands;
}

std::int64_t whole_number(const std::string& option, const std::string& text, std::int64_t least,
                          std::int64_t most) {
  const auto value = integer_of<std::int64_t>(text);
  if (value && *value >= least && *value <= most) return *value;
  throw Error(option + " must be a whole number from " + std::to_string(least) + " to " +
              std::to_string(most) + ", not '" + text + "'");
}

CLI::Option* add_integer(CLI::App& app, const std::string& name, std::int64_t& value,
                         std::int64_t least, std::int64_t most, const std::string& help) {
  // CLI11's own conversion would read 010 as eight.
  const auto read = [=, &value](const std::string& text) {
    value = whole_number(name, text, least, most);
  };
  return app.add_option_function<std::string>(name, read, help)
      ->type_name("N")
      ->default_str(std::to_string(value));
}

void require_memory(double bytes, const std::string& purpose) {
  const std::size_t free = memory_usage().free;
  if (bytes <= static_cast<double>(free)) return;
  std::ostringstream message;
  message.precision(3);
  message << purpose << " would need " << bytes / 1e9 << " GB of memory, but only "
          << static_cast<double>(free) / 1e9 << " GB are free";
  throw Error(message.str());
}

}  // namespace viewkit::driver

int main(int argc, char** argv) {
  const viewkit::detail::DefaultEnvironment environment;  // It may be linked with -ffast-math.
  try {
    const int status = viewkit::driver::run(argc, argv);
    viewkit::driver::flush_output();
    return status;
  } catch (const std::exception& error) {
    std::string message = error.what();
    std::replace(message.begin(), message.end(), '\n', ' ');
    std::cerr << (message.rfind("viewkit", 0) == 0 ? "" : "viewkit: ") << message << '\n';
    return viewkit::driver::bad_input;
  }
}
