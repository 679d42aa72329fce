#include <cstdlib>

#include <viewkit/catch2.hpp>
#include <viewkit/fill.hpp>
#include <viewkit/npz.hpp>

#include "support/scratch.hpp"

namespace viewkit::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Vector = Kokkos::View<double*>;

bool numpy_passes(const std::string& action, const Scratch& folder) {
  const std::string command = "'" VIEWKIT_PYTHON "' '" VIEWKIT_NUMPY_SCRIPT "' ";
  return std::system((command + action + " '" + folder.path("") + "'").c_str()) == 0;
}

template <class View, class... Extents>
View counting(Extents... extents) {
  const View view("counting", extents...);
  fill(view, iota());
  return view;
}

TEST_CASE("NumPy reads what save_npz writes") {
  const Scratch folder;
  const auto left = counting<Kokkos::View<float***, Kokkos::LayoutLeft>>(200, 300, 40);
  const std::vector more{named("none", Vector()), named("p/\u00e9", counting<Vector>(3))};
  for (const Compression how : {Compression::none, Compression::deflate}) {
    save_npz(folder.path(how == Compression::none ? "stored.npz" : "deflated.npz"),
             named("u", left), named("plane", Kokkos::subview(left, 1, Kokkos::ALL, Kokkos::ALL)),
             named("step", counting<Kokkos::View<int, Kokkos::HostSpace>>()), more, how);
  }
  CHECK(numpy_passes("check", folder));
  CHECK_THAT(load_npz<std::decay_t<decltype(left)>>(folder.path("deflated.npz"), "u"),
             Matches(left));

  save_npz(folder.path("one.npz"), more);
  save_npz(folder.path("two.npz"), more);
  CHECK(folder.read("one.npz") == folder.read("two.npz"));
}

TEST_CASE("load_npz reads what NumPy writes, and names the damage in the rest") {
  const Scratch folder;
  REQUIRE(numpy_passes("write", folder));
  using Matrix = Kokkos::View<double**>;
  for (const char* name : {"stored.npz", "deflated.npz"}) {
    const std::string path = folder.path(name);
    CHECK_THAT(load_npz<Matrix>(path, "u"), Matches(counting<Matrix>(1200, 1000)));
    const Matrix whole("whole", 2, 4);
    load_npz(path, "\u00e9", Kokkos::subview(whole, Kokkos::ALL, Kokkos::pair(1, 4)));
    CHECK_THAT(whole, Matches(std::vector{0, 0, 1, 2, 0, 3, 4, 5}));
    const auto info = npz_info(path);
    REQUIRE(info.size() == 2);
    CHECK(info[1].first == "\u00e9");
    CHECK(info[1].second.element_type == "int16");
    CHECK(info[1].second.fortran_order);
  }

  std::string members;
  for (const auto& [name, info] : npz_info(folder.path("mixed.npz")))
    members += name + (info.holds_numbers ? ": " : " holds ") + info.element_type + "; ";
  CHECK(members ==
        "title holds strings; u: float64; bare: float64; notes/meta.json holds no array; ");
  CHECK_THAT(load_npz<Vector>(folder.path("mixed.npz"), "bare"), Matches(counting<Vector>(3)));

  const std::pair<const char*, const char*> faults[] = {
      {"stored.npz", "no array is called \"a\"; it has \"u\""},
      {"missing.npz", "cannot open"},
      {"empty.npz", "the file is empty"},
      {"plain.npy", "is a .npy file"},
      {"text.npz", "is not a .npz file"},
      {"cut.npz", "is cut off or damaged"},
      {"flipped.npz", "flipped.npz:a: is damaged: CRC"},
      {"garbled.npz", "is damaged"},
      {"long_shape.npz", "shape is too large"},
      {"long_claim.npz", "is damaged: it claims 4000000000 bytes"},
      {"objects.npz", "pickled"},
      {"bzip2.npz", "another method"},
      {"twice.npz", "2 arrays are called"}};
  const Vector kept("kept", 100000);
  for (const auto& [name, cause] : faults) {
    CAPTURE(name);
    CHECK_THROWS_WITH(load_npz<Vector>(folder.path(name), "a"), ContainsSubstring(cause));
    CHECK_THROWS_WITH(load_npz(folder.path(name), "a", kept), ContainsSubstring(cause));
  }
  CHECK_THAT(kept, Matches(0));

  bool is_allocated = false;
  detail::io::Target target{
      detail::NumberType::float64, {1, {detail::io::Target::any_extent}}, {}, {}};
  target.allocate = [&](const detail::Shape&) -> detail::RawView {
    is_allocated = true;
    throw Error("too early");
  };
  CHECK_THROWS_WITH(detail::io::load_npz(folder.path("bomb.npz"), "a", target),
                    ContainsSubstring("is damaged"));
  CHECK_FALSE(is_allocated);
}

TEST_CASE("a failed save_npz leaves the old file, and no other") {
  const Scratch folder;
  const std::string path = folder.write("a.npz", "old");
  const auto x = counting<Vector>(5);
  CHECK_THROWS_WITH(save_npz(path, named("x", x), named("x", x)),
                    ContainsSubstring("two arrays are called \"x\""));
  CHECK_THROWS_WITH(save_npz(path, named("", x)), ContainsSubstring("must have from 1"));
  CHECK_THROWS_WITH(save_npz(path, named("\xff", x)), ContainsSubstring("UTF-8"));
  CHECK_THROWS_WITH(save_npz(path), ContainsSubstring("at least one"));

  detail::io::Source failing = detail::source_of(Vector::execution_space(), x, "test");
  failing.view.memory = detail::Memory::device;
  failing.copy = [](const detail::RawView&, const detail::RawView&) {
    throw Error("the copy failed");
  };
  CHECK_THROWS_WITH(detail::io::save_npz(path, {{"x", failing}}, Compression::none),
                    "the copy failed");
  CHECK(folder.read("a.npz") == "old");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("members over 4 GiB go both ways", "[.huge]") {
  const Scratch folder;
  const Kokkos::View<std::uint32_t*> large("large", (std::size_t{1} << 30) + 7);
  fill(large, iota());
  save_npz(folder.path("stored.npz"), named("large", large), named("after", counting<Vector>(3)));
  fill(large, constant(7));
  save_npz(folder.path("deflated.npz"), named("large", large), Compression::deflate);
  REQUIRE(numpy_passes("huge", folder));
  load_npz(folder.path("deflated.npz"), "large", large);
  CHECK_THAT(large, Matches(8));
  load_npz(folder.path("stored.npz"), "large", large);
  CHECK_THAT(Kokkos::subview(large, large.size() - 1), Matches(large.size()));
  CHECK_THAT(load_npz<Vector>(folder.path("stored.npz"), "after"), Matches(counting<Vector>(3)));
}

}  // namespace
}  // namespace viewkit::test
