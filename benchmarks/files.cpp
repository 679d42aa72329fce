// Files against NumPy, at sizes that show whether time and memory grow as they should, and changes
// of layout and of type against Kokkos::deep_copy. The files are in the temporary folder and its
// page cache.
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <viewkit/config.hpp>
#include <viewkit/convert.hpp>
#include <viewkit/csv.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/mirror.hpp>
#include <viewkit/npy.hpp>
#include <viewkit/npz.hpp>

#include "file_tools.hpp"
#include "harness.hpp"

namespace viewkit::bench {
namespace {

/// A Python process that runs one statement at a time, so that NumPy takes its turns in a race.
class NumPy {
 public:
  NumPy() {
    // The first python3 on the PATH often is not the one that the system's NumPy is for.
    const char* const launcher =
        "for python in python3 /usr/bin/python3; do"
        "  $python -c 'import numpy' 2>/dev/null && exec $python -c \"$0\"; done";
    const char* const arguments[] = {
        "sh", "-c", launcher,
        "import os, sys, numpy as np\nfor line in sys.stdin: exec(line); os.write(0, b'.')",
        nullptr};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      throw Error("no socket pair");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn(&process_, "/bin/sh", &actions, nullptr, const_cast<char**>(arguments), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
  }
  ~NumPy() {
    close(socket_);
    if (process_ > 0) waitpid(process_, nullptr, 0);
  }
  NumPy(const NumPy&) = delete;
  NumPy& operator=(const NumPy&) = delete;

  void run(const std::string& statement) const {
    const std::string line = statement + '\n';
    char done = 0;
    if (send(socket_, line.data(), line.size(), MSG_NOSIGNAL) < 0 || read(socket_, &done, 1) != 1) {
      throw Error("python3 with NumPy is missing, or failed at: " + statement);
    }
  }

 private:
  pid_t process_ = 0;
  int socket_ = -1;
};

/// Records how far one run lifts resident memory above the `kept` bytes of its result.
void record_memory(Bench& bench, Case subject, const std::function<void()>& run, double kept) {
  Timer timer;
  timer.start();
  const std::optional<double> extra = extra_bytes_of(run);
  timer.stop();
  if (!extra) return;
  subject.group += "/memory";
  bench.record({subject,
                {{"viewkit", timer.seconds(), subject.work}},
                {{"extra host MiB", (*extra - kept) / (1 << 20)}}});
}

template <class Exec>
std::string group(const std::string& subject) {
  return (detail::runs_on_host<Exec> ? "cpu/" : "gpu/") + subject;
}

/// Rates count the bytes of the elements, for text too. NumPy's array is always in host memory.
template <class Exec>
void race_files(Bench& bench, const std::string& format, std::size_t rows, std::size_t columns) {
  using Right = Kokkos::View<double**, Kokkos::LayoutRight, Exec>;
  using Left = Kokkos::View<double**, Kokkos::LayoutLeft, Exec>;
  const bool is_npy = format == "npy";
  const auto subject = [&](const char* action) {
    return Case{group<Exec>(format + '/' + action),
                std::to_string(rows) + 'x' + std::to_string(columns) + " double", Unit::bytes,
                8.0 * rows * columns};
  };
  const Case save = subject("save");
  const Case load = subject("load");
  const Case reorder = subject("load_other_layout");
  if (!bench.wants(save) && !bench.wants(load) && !(is_npy && bench.wants(reorder))) return;

  const TemporaryFolder folder;
  const std::string path = folder.path + "/viewkit." + format;
  const Right view("view", rows, columns);
  fill(view, uniform(-1.0, 1.0, 1));
  const auto run_save = [&] { is_npy ? save_npy(path, view) : save_csv(path, view); };
  const auto run_load = [&] { is_npy ? load_npy<Right>(path) : load_csv<Right>(path); };
  const auto run_reorder = [&] { load_npy<Left>(path); };

  const NumPy numpy;
  const auto peer = [&](const std::string& name, const std::string& statement) {
    return Contender{name, [&numpy, statement] { numpy.run(statement); }};
  };
  const Contender peer_save =
      is_npy ? peer("numpy.save", "np.save('numpy.npy', a)")
             : peer("numpy.savetxt", "np.savetxt('numpy.csv', a, delimiter=',')");
  const std::string peer_load =
      is_npy ? "np.load('viewkit.npy')" : "np.loadtxt('viewkit.csv', delimiter=',')";
  run_save();
  numpy.run("os.chdir(r'''" + folder.path + "'''); a = " + peer_load);

  const double kept = detail::runs_on_host<Exec> ? save.work : 0;
  const auto race = [&](const Case& raced, const std::function<void()>& run, const Contender& other,
                        double result_bytes) {
    if (!bench.wants(raced)) return;
    bench.race(Exec(), raced, {{"viewkit", run}, other});
    if (is_npy) record_memory(bench, raced, run, result_bytes);
  };
  race(save, run_save, peer_save, 0);
  race(load, run_load, peer(is_npy ? "numpy.load" : "numpy.loadtxt", peer_load), kept);
  if (is_npy)
    race(reorder, run_reorder, peer("numpy.load", "np.asfortranarray(" + peer_load + ')'), kept);
}

template <class Exec>
void race_npz(Bench& bench, std::size_t size) {
  const std::string name = "2 x " + std::to_string(size) + " double";
  const Case save{group<Exec>("npz/save"), name, Unit::bytes, 16.0 * size};
  const Case load{group<Exec>("npz/load"), name, Unit::bytes, 8.0 * size};
  if (!bench.wants(save) && !bench.wants(load)) return;

  using Vector = Kokkos::View<double*, Exec>;
  const TemporaryFolder folder;
  const std::string path = folder.path + "/viewkit.npz";
  const Vector u("u", size), p("p", size);
  fill(u, uniform(-1.0, 1.0, 1));
  fill(p, uniform(-1.0, 1.0, 2));
  const auto run_save = [&] { save_npz(path, named("u", u), named("p", p)); };
  const auto run_load = [&] { load_npz<Vector>(path, "p"); };
  const NumPy numpy;
  run_save();
  numpy.run("os.chdir(r'''" + folder.path + "'''); arrays = dict(np.load('viewkit.npz'))");
  bench.race(Exec(), save, {{"viewkit", run_save}, {"numpy.savez", [&] {
                                                      numpy.run("np.savez('numpy.npz', **arrays)");
                                                    }}});
  record_memory(bench, save, run_save, 0);
  bench.race(
      Exec(), load,
      {{"viewkit", run_load}, {"numpy.load", [&] { numpy.run("np.load('viewkit.npz')['p']"); }}});
  record_memory(bench, load, run_load, detail::runs_on_host<Exec> ? load.work : 0);
}

/// The copy moves as many bytes.
template <class Exec, class To, class From>
void race_conversion(Bench& bench, const std::string& name) {
  constexpr std::size_t size = detail::runs_on_host<Exec> ? 30'000'001 : 200'000'001;
  const Case subject{group<Exec>("convert"), name, Unit::bytes,
                     1.0 * size * (sizeof(To) + sizeof(From))};
  if (!bench.wants(subject)) return;
  const Exec exec;
  const Kokkos::View<To*, Exec> to("to", size);
  const Kokkos::View<From*, Exec> from("from", size);
  const auto half = static_cast<std::size_t>(subject.work / 2);
  const Kokkos::View<char*, Exec> here("here", half), there("there", half);
  fill(from, uniform(0, 100, 1));
  bench.race(exec, subject,
             {{"viewkit", [&] { convert(exec, to, from); }},
              {"copy", [&] { Kokkos::deep_copy(exec, there, here); }}});
}

template <class Exec>
void race_layout_change(Bench& bench, std::size_t rows, std::size_t columns) {
  const Case subject{group<Exec>("copy/left_to_right"),
                     std::to_string(rows) + 'x' + std::to_string(columns) + " float", Unit::bytes,
                     2 * 4.0 * rows * columns};
  if (!bench.wants(subject)) return;
  const Exec exec;
  const Kokkos::View<float**, Kokkos::LayoutLeft, Exec> left("left", rows, columns);
  const Kokkos::View<float**, Kokkos::LayoutLeft, Exec> same("same", rows, columns);
  const Kokkos::View<float**, Kokkos::LayoutRight, Exec> right("right", rows, columns);
  fill(left, uniform(-1.0, 1.0, 1));
  bench.race(exec, subject,
             {{"viewkit", [&] { copy(exec, right, left); }},
              {"Kokkos::deep_copy", [&] { Kokkos::deep_copy(exec, right, left); }},
              {"plain copy", [&] { Kokkos::deep_copy(exec, same, left); }}});
}

template <class Exec>
void run_on(Bench& bench) {
  for (const std::size_t rows : {1 << 11, 1 << 13, 1 << 15})
    race_files<Exec>(bench, "npy", rows, 4096);
  for (const std::size_t rows : {1 << 12, 1 << 14, 1 << 16})
    race_files<Exec>(bench, "csv", rows, 16);
  if constexpr (VIEWKIT_WITH_NPZ) {
    for (const std::size_t size : {1 << 22, 1 << 24, 1 << 26}) race_npz<Exec>(bench, size);
  }
  using Half = Kokkos::Experimental::half_t;
  race_conversion<Exec, float, double>(bench, "double to float");
  race_conversion<Exec, double, float>(bench, "float to double");
  race_conversion<Exec, int, double>(bench, "double to int32");
  race_conversion<Exec, float, int>(bench, "int32 to float");
  race_conversion<Exec, std::uint8_t, float>(bench, "float to uint8");
  race_conversion<Exec, Kokkos::complex<float>, Kokkos::complex<double>>(bench,
                                                                         "complex double to float");
  if constexpr (sizeof(Half) == 2) {
    race_conversion<Exec, Half, float>(bench, "float to half");
    race_conversion<Exec, float, Half>(bench, "half to float");
    race_conversion<Exec, Half, double>(bench, "double to half");
  }
  race_layout_change<Exec>(bench, 8192, 8192);
  race_layout_change<Exec>(bench, 8191, 8193);
  race_layout_change<Exec>(bench, 1 << 24, 3);
}

const Suite suite("files", [](Bench& bench) {
  run_on<Kokkos::DefaultExecutionSpace>(bench);
  if constexpr (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>) {
    run_on<Kokkos::DefaultHostExecutionSpace>(bench);
  }
});

}  // namespace
}  // namespace viewkit::bench
