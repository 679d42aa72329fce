// The readers and writers of src/npz, and the way of named Views to them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <viewkit/detail/io/views.hpp>

namespace viewkit::detail {

namespace io {

struct Member {
  std::string name;
  Source source;
};

void save_npz(const std::string& path, const std::vector<Member>& members, Compression compression);
void load_npz(const std::string& path, const std::string& name, const Target& target);

}  // namespace io

template <class View>
struct Named {
  std::string name;
  View view;
};

/// Takes in the arguments of save_npz.
template <class Exec>
struct NpzContents {
  const Exec& exec;
  std::vector<io::Member> members = {};
  Compression compression = Compression::none;

  template <class View>
  void add(const Named<View>& named) {
    const Call call(exec, "viewkit::save_npz", named.view);
    members.push_back({named.name, source_of(exec, named.view, "viewkit::save_npz")});
  }
  template <class View>
  void add(const std::vector<Named<View>>& all) {
    for (const Named<View>& named : all) add(named);
  }
  void add(Compression wanted) { compression = wanted; }
  template <class Other>
  void add(const Other&) {
    static_assert(sizeof(Other) == 0,
                  "viewkit::save_npz: each View must be given as named(\"name\", view)");
  }
};

}  // namespace viewkit::detail
