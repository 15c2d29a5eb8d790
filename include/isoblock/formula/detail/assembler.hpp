#pragma once

// From a graph to a program for a machine with an accumulator. A GPU keeps the accumulator in registers,
// while the numbered slots are memory, so the program touches those as seldom as it can.

#include <isoblock/formula/detail/graph.hpp>

#include <algorithm>
#include <bitset>
#include <stdexcept>
#include <string>
#include <utility>

namespace isoblock::detail::formula {

inline constexpr int most_slots = 20;
inline constexpr int most_fields = 8;
/// At the start, x, y and z are in the first slots, and the fields that are used in the next.
inline constexpr int first_field_slot = 3;
inline constexpr std::uint8_t from_constant = 31;
inline constexpr std::uint8_t no_slot = 31;

/// `accumulator = operation(accumulator, second, third)`. Before that it may save the accumulator, and load
/// another: those would be a third of all instructions. It is as large as one load of a GPU.
struct alignas(16) Instruction {
  Operation operation : 8;
  unsigned second : 5;  ///< A slot, as are the next three.
  unsigned third : 5;
  unsigned saved : 5;
  unsigned loaded : 5;
  unsigned varies : 4;  ///< As `Node::varies`.
  float narrow_constant;
  double constant;

  static Instruction of(Operation operation, unsigned second, double constant = 0) {
    return {operation, second, 0, no_slot, no_slot, 0, static_cast<float>(constant), constant};
  }
};
static_assert(sizeof(Instruction) == 16 && most_slots < no_slot);

/// A program whose constants are yet to be filled in.
struct Assembly {
  std::vector<Instruction> instructions;
  std::vector<int> constants;  ///< For each instruction, the node of its constant, or `no_node`.
  std::vector<int> fields;     ///< Those that it uses, rising.
  std::uint8_t axes = 0;       ///< A bit for each coordinate that it uses.
  bool may_have_poles = false;
};

/// What an `Assembler` throws if it runs out of slots.
struct TooManyValues : std::invalid_argument {
  TooManyValues()
      : std::invalid_argument("isoblock: formula needs more than " + std::to_string(most_slots) +
                              " live values at once") {}
};

class Assembler {
 public:
  Assembler(Graph const& graph, int result, int field_limit)
      : graph_(graph), uses_(graph.size()), slot_of_(graph.size(), from_constant) {
    std::vector<int> const order = schedule(result);
    place_inputs(field_limit);
    for (int const node : order) compute(node);
    if (accumulator_ != result) emit(Operation::load, result);
  }

  [[nodiscard]] Assembly const& assembly() const { return assembly_; }

 private:
  [[nodiscard]] bool is_computed(int node) const {
    return node != no_node && !graph_[node].is_constant && !graph_[node].is_leaf();
  }

  /// A node's operands, with those first that need the most slots: the order of Sethi and Ullman.
  [[nodiscard]] std::vector<std::array<int, 3>> ordered_operands() const {
    std::vector<std::array<int, 3>> ordered(graph_.size());
    std::vector<int> needs(graph_.size());
    auto const need = [&](int node) { return is_computed(node) ? needs[node] : 0; };
    for (int node = 0; node < graph_.size(); ++node) {
      // Among equals the first operand goes last, which leaves it in the accumulator.
      std::array<int, 3>& operands = ordered[node];
      std::reverse_copy(graph_[node].operands.begin(), graph_[node].operands.end(), operands.begin());
      std::stable_sort(operands.begin(), operands.end(), [&](int a, int b) { return need(a) > need(b); });
      needs[node] = 1;
      for (int n = 0; n < 3 && need(operands[n]) > 0; ++n)
        needs[node] = std::max(needs[node], need(operands[n]) + n);
    }
    return ordered;
  }

  /// The nodes to compute, each just before its first use. It also counts the uses. A long sum is as deep as
  /// it is long, so this keeps a stack of its own.
  std::vector<int> schedule(int result) {
    auto const operands = ordered_operands();
    std::vector<int> order;
    std::vector<std::pair<int, int>> path;  // nodes, with how many of their operands are done
    auto const use = [&](int node) {
      if (node != no_node && uses_[node]++ == 0 && is_computed(node)) path.emplace_back(node, 0);
    };
    for (use(result); !path.empty();) {
      auto const [node, done] = path.back();
      ++path.back().second;
      if (done < 3) {
        use(operands[node][done]);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
    return order;
  }

  void place_inputs(int field_limit) {
    for (int node = 0; node < graph_.size(); ++node) {
      if (uses_[node] == 0) continue;
      if (graph_[node].operation == Operation::axis) {
        assembly_.axes |= graph_[node].varies;
        occupy(node, graph_[node].which());
      } else if (graph_[node].operation == Operation::field) {
        if (static_cast<int>(assembly_.fields.size()) == field_limit)
          throw std::invalid_argument("isoblock: formula uses more than " + std::to_string(field_limit) +
                                      " stored fields" +
                                      (field_limit > most_fields ? " and derivatives" : ""));
        occupy(node, first_field_slot + static_cast<int>(assembly_.fields.size()));
        assembly_.fields.push_back(graph_[node].which());
      }
    }
  }

  void occupy(int node, int slot) {
    slot_of_[node] = static_cast<std::uint8_t>(slot);
    taken_.set(slot);
  }

  void store_accumulator() {
    if (taken_.all()) throw TooManyValues();
    int slot = 0;
    while (taken_[slot]) ++slot;
    occupy(accumulator_, slot);
    saved_ = slot;
  }

  /// The same with its operands the other way round, or `load` if there is no such operation.
  static Operation mirrored(Operation operation) {
    if (operation == Operation::add || operation == Operation::multiply) return operation;
    if (operation == Operation::subtract) return Operation::subtract_from;
    return operation == Operation::divide ? Operation::divide_into : Operation::load;
  }

  void compute(int node) {
    Operation operation = graph_[node].operation;
    auto [first, second, third] = graph_[node].operands;
    if (mirrored(operation) != Operation::load && first != accumulator_ && second == accumulator_) {
      operation = mirrored(operation);
      std::swap(first, second);
    }
    if (is_computed(accumulator_) && uses_[accumulator_] > (first == accumulator_ ? 1 : 0))
      store_accumulator();
    if (first != accumulator_ && (operation == Operation::load || graph_[first].is_constant)) {
      emit(Operation::load, first);
    } else if (first != accumulator_) {
      loaded_ = slot_of_[first];
    }
    if (operation != Operation::load) emit(operation, second, third, graph_[node].varies);
    for (int const operand : graph_[node].operands) {
      if (operand != no_node && --uses_[operand] == 0 && slot_of_[operand] != from_constant)
        taken_.reset(slot_of_[operand]);
    }
    accumulator_ = node;
  }

  void emit(Operation operation, int second, int third = no_node, std::uint8_t varies = 0) {
    Instruction next = Instruction::of(operation, second == no_node ? from_constant : slot_of_[second]);
    next.third = third == no_node ? from_constant : slot_of_[third];
    next.saved = std::exchange(saved_, no_slot);
    next.loaded = std::exchange(loaded_, no_slot);
    next.varies = varies;
    assembly_.instructions.push_back(next);
    assembly_.constants.push_back(second != no_node && graph_[second].is_constant ? second : no_node);
  }

  Graph const& graph_;
  std::vector<int> uses_;  ///< That are still to come.
  std::vector<std::uint8_t> slot_of_;
  std::bitset<most_slots> taken_;
  int accumulator_ = no_node;
  unsigned saved_ = no_slot;  ///< By the next instruction.
  unsigned loaded_ = no_slot;
  Assembly assembly_;
};

/// The program for `result`. It computes a repeated term once if the slots allow, and else repeats the
/// smallest.
inline Assembly assemble(Graph const& graph, int result, int field_limit = most_fields) {
  constexpr int largest_repeated = 64;
  for (int operations = 0;; operations = std::max(1, 4 * operations)) {
    try {
      if (operations == 0) return Assembler(graph, result, field_limit).assembly();
      Graph repeated = graph;  // Its constants keep their numbers.
      int const copy = repeated.with_terms_repeated(result, operations);
      return Assembler(repeated, copy, field_limit).assembly();
    } catch (TooManyValues const&) {
      if (operations >= largest_repeated) throw;
    }
  }
}

}  // namespace isoblock::detail::formula
