// The option --path of the subcommands that multiply matrices.
#pragma once

#include <map>
#include <string>

#include <CLI/App.hpp>

#include <viewkit/gemm_path.hpp>

namespace viewkit::driver {

inline void add_path_option(CLI::App& app, GemmPath& path) {
  std::map<std::string, GemmPath> paths;
  for (const GemmPath each : all_gemm_paths) {
    paths[name(each)] = each;
  }
  const auto read = [paths, &path](const std::string& text) { path = paths.at(text); };
  app.add_option_function<std::string>("--path", read, "How to multiply")
      ->check(CLI::IsMember(paths))
      ->default_str(name(path));
}

}  // namespace viewkit::driver
