// One call of a function: how it is drawn, what its neighbours are, and where its operands lie.
#pragma once

#include <map>

#include "../products.hpp"
#include "function.hpp"

namespace viewkit::bench::cliffs {

inline constexpr Index most_bytes = detail::runs_on_host<Exec> ? 96 << 20 : 512 << 20;
inline constexpr double most_terms = detail::runs_on_host<Exec> ? 2e8 : 1e10;

enum class Values { ordinary, zeros, huge, tiny };

struct Operand {
  std::string marks;  ///< As in Function::operands.
  Type type;
  detail::Shape shape;
  Index first;  ///< In elements, past the ghost cells.
  Index span;   ///< In elements, with the ghost cells.
  Index element_bytes;

  bool is(char mark) const { return marks.find(mark) != std::string::npos; }
};

struct Call {
  const Function* function;
  Type type;
  std::map<char, Index> extents = {};
  unsigned left_layouts = 0;  ///< A bit for each operand.
  Index ghosts = 0;           ///< At each end of each axis that is not short.
  Values values = Values::ordinary;
  bool is_reproducible = false;

  static Call drawn(Draw& draw, const Function& function, Type type);

  std::vector<Operand> operands() const;
  Index bytes() const;        ///< That the operands take, with their ghost cells.
  Index moved_bytes() const;  ///< That must be read, and written.
  double terms() const;
  std::string name() const;

  /// Calls that differ in one respect, each with a word for that.
  std::map<std::string, Call> neighbours() const;

 private:
  Index extent(char index) const;
};

const char* name(Type type);

}  // namespace viewkit::bench::cliffs
