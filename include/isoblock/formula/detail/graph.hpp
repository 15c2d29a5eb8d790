#pragma once

// A formula as a graph of operations, in which equal terms are one node.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <tuple>
#include <vector>

namespace isoblock::detail::formula {

// clang-format off
enum class Operation : std::uint8_t {
  // The interpreter does these in line.
  load, add, subtract, subtract_from, multiply, divide, divide_into, square, negate, abs, sqrt, min, max, less,
  choose,
  // It calls a function for these.
  smooth_min, pow, integer_pow, atan2, hypot, floor, floor_divide, modulo, cbrt, exp, log, log10, sin, cos, tan,
  asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, erf, lgamma, tgamma,
  // The leaves of a graph.
  literal, parameter, axis, field,
};
// clang-format on

inline bool has_poles(Operation operation) {
  using O = Operation;
  constexpr std::array some{O::divide, O::divide_into, O::floor_divide, O::pow,    O::integer_pow, O::log,
                            O::log10,  O::tan,         O::atanh,        O::lgamma, O::tgamma};
  return std::find(some.begin(), some.end(), operation) != some.end();
}

inline bool is_bounded(Operation operation) {
  using O = Operation;
  constexpr std::array some{O::less, O::atan2, O::sin, O::cos, O::asin, O::acos, O::atan, O::tanh, O::erf};
  return std::find(some.begin(), some.end(), operation) != some.end();
}

inline constexpr int no_node = -1;
inline constexpr std::uint8_t all_axes = 7;

struct Node {
  Operation operation = Operation::literal;
  /// `choose` has the condition, and the values if it holds and if not. `smooth_min` has its width second.
  std::array<int, 3> operands{no_node, no_node, no_node};
  double number = 0;            ///< A literal's value, or which parameter, axis or field it is.
  bool is_whole = false;        ///< Written as an integer, so that a power of it is multiplied out.
  bool is_truth = false;        ///< 0, 1 or NaN.
  bool is_constant = true;      ///< The host works it out before a call.
  bool may_have_poles = false;  ///< It may grow without bound towards a point.
  std::uint8_t varies = 0;      ///< A bit for each axis along which it may change.

  [[nodiscard]] bool is_leaf() const { return operation >= Operation::literal; }
  [[nodiscard]] int which() const { return static_cast<int>(number); }
};

/// Nodes are known by their numbers, and come after their operands.
class Graph {
 public:
  [[nodiscard]] Node const& operator[](int node) const { return nodes_[node]; }
  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }

  int literal(double value, bool is_whole = false) {
    Node node;
    node.number = value;
    node.is_whole = is_whole;
    return add(node);
  }

  int truth_literal(bool value) {
    Node node;
    node.number = value ? 1 : 0;
    node.is_truth = true;
    return add(node);
  }

  /// A parameter, an axis or a field.
  int leaf(Operation kind, int which) {
    Node node;
    node.operation = kind;
    node.number = which;
    node.is_constant = kind == Operation::parameter;
    node.varies = kind == Operation::axis ? 1 << which : kind == Operation::field ? all_axes : 0;
    return add(node);
  }

  int apply(Operation operation, int first, int second = no_node, int third = no_node) {
    bool const commutes = operation == Operation::add || operation == Operation::multiply;
    if (commutes && second < first) std::swap(first, second);
    // A square is never negative, which the product of two intervals cannot know.
    if (operation == Operation::multiply && first == second) {
      operation = Operation::square;
      second = no_node;
    }
    Node node;
    node.operation = operation;
    node.operands = {first, second, third};
    for (int const operand : node.operands) {
      if (operand == no_node) continue;
      node.is_constant = node.is_constant && nodes_[operand].is_constant;
      node.varies |= nodes_[operand].varies;
      node.may_have_poles |= nodes_[operand].may_have_poles;
    }
    node.may_have_poles =
        !is_bounded(operation) && (node.may_have_poles || (has_poles(operation) && !node.is_constant));
    bool const picks = operation == Operation::min || operation == Operation::max;
    node.is_truth = operation == Operation::less ||
                    (picks && nodes_[first].is_truth && nodes_[second].is_truth) ||
                    (operation == Operation::choose && nodes_[second].is_truth && nodes_[third].is_truth);
    // An instruction has room for one constant, which is its second operand.
    if (third != no_node && !node.is_constant && nodes_[third].is_constant)
      node.operands[2] = in_register(third);
    return add(node);
  }

  int negated(int a) {
    Node const node = nodes_[a];
    return node.operation == Operation::literal ? literal(-node.number, node.is_whole)
                                                : apply(Operation::negate, a);
  }

  int power(int base, int exponent) {
    if (!nodes_[exponent].is_whole) {
      bool const is_two = nodes_[exponent].operation == Operation::literal && nodes_[exponent].number == 2;
      return is_two ? apply(Operation::square, base) : apply(Operation::pow, base, exponent);
    }
    if (nodes_[exponent].number == 2) return apply(Operation::square, base);
    // pow keeps a missing base missing.
    return apply(nodes_[exponent].number == 0 ? Operation::pow : Operation::integer_pow, base, exponent);
  }

  int less(int a, int b) { return apply(Operation::less, a, b); }
  int truth_of(int a) { return nodes_[a].is_truth ? a : less(literal(0), apply(Operation::abs, a)); }
  int opposite(int a) { return less(truth_of(a), literal(0.5)); }

  int where(int condition, int then, int otherwise) {
    return apply(Operation::choose, truth_of(condition), then, otherwise);
  }

  /// Python's `and` and `or`.
  int both(int a, int b) { return where(a, b, truth_literal(false)); }
  int either(int a, int b) { return where(a, nodes_[a].is_truth ? truth_literal(true) : a, b); }

  /// Adds a copy of `result` in which each use of a term of at most `most_operations` has nodes of its own,
  /// and returns that. Working such a term out again frees the slot that would keep it.
  int with_terms_repeated(int result, int most_operations) {
    std::vector<int> operations(result + 1);
    std::vector<int> copies(result + 1);
    auto const is_small = [&](int node) { return operations[node] <= most_operations; };
    for (int n = 0; n <= result; ++n) {
      Node node = nodes_[n];
      copies[n] = n;
      if (node.is_constant || node.is_leaf()) continue;
      operations[n] = 1;
      for (int const operand : node.operands) operations[n] += operand == no_node ? 0 : operations[operand];
      operations[n] = std::min(operations[n], most_operations + 1);
      if (is_small(n)) continue;
      for (int& operand : node.operands) {
        if (operand != no_node) operand = is_small(operand) ? copy_tree(operand) : copies[operand];
      }
      copies[n] = size();
      nodes_.push_back(node);
    }
    return is_small(result) ? copy_tree(result) : copies[result];
  }

 private:
  int copy_tree(int root) {  // NOLINT(misc-no-recursion): the tree is small
    Node node = nodes_[root];
    if (node.is_constant || node.is_leaf()) return root;
    for (int& operand : node.operands) operand = operand == no_node ? no_node : copy_tree(operand);
    nodes_.push_back(node);
    return size() - 1;
  }

  int in_register(int constant) {
    Node node;
    node.operation = Operation::load;
    node.operands[0] = constant;
    node.is_constant = false;
    return add(node);
  }

  int add(Node const& node) {
    std::uint64_t bits = 0;  // unlike the number, these tell 0 from -0, and NaN equals itself
    std::memcpy(&bits, &node.number, sizeof bits);
    auto const [entry, is_new] =
        numbers_.try_emplace({node.operation, node.operands, bits, node.is_whole, node.is_truth}, size());
    if (is_new) nodes_.push_back(node);
    return entry->second;
  }

  std::vector<Node> nodes_;
  std::map<std::tuple<Operation, std::array<int, 3>, std::uint64_t, bool, bool>, int> numbers_;
};

}  // namespace isoblock::detail::formula
