#include "call.hpp"

#include <sstream>

namespace viewkit::bench::cliffs {
namespace {

constexpr const char* side_indices = "mnk";

Type wider(Type type) { return type == Type::float16 ? Type::float32 : Type::float64; }
Type real_type(Type type) {
  return type == Type::complex64 ? Type::float32 : type == Type::complex128 ? Type::float64 : type;
}

const Function* find(Type type, const std::string& name) {
  for (const Function& function : functions(type)) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

}  // namespace

std::vector<Function>& functions(Type type) {
  static std::map<Type, std::vector<Function>> all;
  return all[type];
}

const char* name(Type type) {
  constexpr const char* names[] = {"half", "float", "double", "complex-float", "complex-double"};
  return names[static_cast<int>(type)];
}

Call Call::drawn(Draw& draw, const Function& function, Type type) {
  const auto has = [&](char index) { return function.operands.find(index) != std::string::npos; };
  for (;;) {
    Call call{&function, type};
    // Each field's axis takes a random share of the size, so that short and long ones meet.
    Index rest = std::max(draw.side(100, most_bytes / 4), draw.side(100, most_bytes / 4));
    std::string axes;
    for (const char axis : {'a', 'b', 'c', 'd'}) {
      if (has(axis)) call.extents[axis] = 1;
      if (has(axis) && (axis == 'b' || draw.flip()))
        axes.insert(draw.below(axes.size() + 1), 1, axis);
    }
    for (const char axis : axes) {
      call.extents[axis] =
          axis == axes.back() ? std::max<Index>(rest, 2) : draw.side(2, 2 + rest / 2);
      rest /= call.extents[axis];
    }
    for (const char side : std::string(side_indices)) {
      if (has(side)) call.extents[side] = draw.side(1, function.most_side);
    }
    if (has('i')) call.extents['i'] = draw.side(16, 10000000);

    call.left_layouts = draw.below(3) == 0 ? draw.below(256) : draw.flip() ? 0 : 255;
    call.ghosts = draw.below(4) == 0 ? draw.side(1, 3) : 0;
    call.values = draw.below(4) == 0 ? static_cast<Values>(1 + draw.below(3)) : Values::ordinary;
    call.is_reproducible = function.can_be_reproducible && draw.below(4) == 0;
    if (call.bytes() <= most_bytes && call.terms() <= most_terms) return call;
  }
}

Index Call::extent(char index) const {
  if (index == 'r') return std::min(extent('m'), extent('n'));
  return index == '3' ? 3 : extents.at(index);
}

std::vector<Operand> Call::operands() const {
  std::vector<Operand> all;
  std::istringstream words(function->operands);
  for (std::string word; words >> word;) {
    const std::string indices = word.substr(word.find_first_not_of("=&!#%+^"));
    Operand x{word, type, {static_cast<int>(indices.size())}, 0, 1, 0};
    x.type = x.is('#')   ? Type::float32
             : x.is('%') ? real_type(type)
             : x.is('+') ? wider(type)
                         : type;
    x.element_bytes = with_type(x.type, [](auto number) { return Index{sizeof number}; });
    const bool is_left = left_layouts >> all.size() & 1;
    for (int turn = 0; turn < x.shape.rank; ++turn) {
      const int d = is_left ? turn : x.shape.rank - 1 - turn;
      const Index length = extent(indices[d]), margin = length >= 8 * ghosts ? ghosts : 0;
      x.shape.extents[d] = length;
      x.shape.strides[d] = x.span;
      x.first += margin * x.span;
      x.span *= length + 2 * margin;
    }
    all.push_back(x);
  }
  return all;
}

Index Call::bytes() const {
  Index sum = 0;
  for (const Operand& x : operands()) sum += x.span * x.element_bytes;
  return sum;
}

Index Call::moved_bytes() const {
  Index sum = 0;
  for (const Operand& x : operands())
    sum += (x.is('&') || x.is('!') ? 2 : 1) * x.shape.size() * x.element_bytes;
  return sum;
}

double Call::terms() const {
  double product = function->terms.empty() ? 0 : type == real_type(type) ? 1 : 4;
  for (const char index : function->terms) product *= static_cast<double>(extent(index));
  return product;
}

std::string Call::name() const {
  constexpr const char* value_names[] = {"", " zeros", " huge", " tiny"};
  std::string text = cliffs::name(type);
  for (const auto& [index, length] : extents)
    text += std::string(" ") + index + '=' + std::to_string(length);
  text += ' ';
  for (std::size_t x = 0; x < operands().size(); ++x) text += "RL"[left_layouts >> x & 1];
  return text + (ghosts > 0 ? " ghosts=" + std::to_string(ghosts) : "") +
         value_names[static_cast<int>(values)] + (is_reproducible ? " reproducible" : "");
}

std::map<std::string, Call> Call::neighbours() const {
  std::map<std::string, Call> all;
  const auto add = [&](const std::string& change) -> Call& {
    return all.emplace(change, *this).first->second;
  };
  const unsigned every = (1U << operands().size()) - 1;
  if ((left_layouts & every) != 0) add("LayoutRight").left_layouts = 0;
  if ((left_layouts & every) != every) add("LayoutLeft").left_layouts = every;
  if (ghosts > 0) add("no ghosts").ghosts = 0;
  if (values != Values::ordinary) add("ordinary values").values = Values::ordinary;
  if (is_reproducible) add("not reproducible").is_reproducible = false;
  for (const auto& [index, length] : extents) {
    // A side of 1 is another problem, and a long one is no different for being 1 longer.
    if (length == 1 || length > 2048) continue;
    for (const Index other : {length - 1, length + 1}) {
      if (other > 1) add(index + ('=' + std::to_string(other))).extents[index] = other;
    }
  }
  const Type other = type == Type::float16 ? Type::float32 : real_type(type);
  if (const Function* const same = find(other, function->name); same && other != type) {
    Call& call = add(cliffs::name(other));
    call.function = same;
    call.type = other;
  }
  if (const Function* const twin = find(type, function->twin)) add(twin->name).function = twin;
  return all;
}

}  // namespace viewkit::bench::cliffs
