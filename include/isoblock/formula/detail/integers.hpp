#pragma once

// Whether a formula depends on digits of an integer field that floating point does not hold.

#include <isoblock/formula/detail/interpreter.hpp>

namespace isoblock::detail::formula {

enum class IntegerUse {
  exact,           ///< It is not compared, or only with numbers that are small enough.
  exact_if_small,  ///< Something that depends on it is compared, or divided with a remainder.
  inexact,         ///< It is compared with a whole number that is itself too large.
};

/// `field` is a place in `formula.fields()`, and `digits` are the binary ones that the formula works with.
inline IntegerUse use_of_integers(Formula const& formula, std::size_t field, int digits) {
  Parsed const& parsed = Access::parsed(formula);
  Graph const& graph = parsed.graph;
  auto const is_field = [&](int node) {
    return graph[node].operation == Operation::field && graph[node].which() == parsed.assembly.fields[field];
  };
  std::vector<double> const constants = constant_values(formula);
  std::vector<bool> depends(graph.size());
  std::vector<IntegerUse> uses(graph.size(), IntegerUse::exact);
  for (int n = 0; n < graph.size(); ++n) {
    Node const& node = graph[n];
    bool reads = is_field(n);
    for (int const operand : node.operands) {
      if (operand == no_node) continue;
      reads = reads || depends[operand];
      uses[n] = std::max(uses[n], uses[operand]);
    }
    depends[n] = reads && !node.is_truth;
    if (!reads) continue;
    if (node.operation == Operation::modulo || node.operation == Operation::floor_divide)
      uses[n] = std::max(uses[n], IntegerUse::exact_if_small);
    if (node.operation != Operation::less) continue;
    bool const is_first = is_field(node.operands[0]);
    int const other = node.operands[is_first ? 1 : 0];
    if (!graph[other].is_constant || !(is_first || is_field(node.operands[1]))) {
      uses[n] = std::max(uses[n], IntegerUse::exact_if_small);
    } else if (double const size = std::abs(constants[other]);
               size >= std::ldexp(1.0, digits) && size <= 0x1p64) {
      uses[n] = IntegerUse::inexact;
    }
  }
  return uses[parsed.result];
}

[[noreturn]] inline void refuse_integers(Formula const& formula, std::size_t field, int digits) {
  throw std::invalid_argument(
      "isoblock: formula compares '" + formula.fields()[field] + "' at integers of 2**" +
      std::to_string(digits) + " or more, which it cannot tell apart; " +
      (digits < 53 ? "evaluate it in double" : "give it smaller integers, or a mask, as a field"));
}

}  // namespace isoblock::detail::formula
