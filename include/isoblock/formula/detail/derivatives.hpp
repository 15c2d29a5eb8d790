#pragma once

// The derivatives that a formula can name. To its graph each is one more field, numbered after the stored
// ones, which the runtime works out before the rest.

#include <isoblock/formula/detail/assembler.hpp>

#include <string_view>

namespace isoblock::detail::formula {

// clang-format off
enum class Differential : std::uint8_t {
  // Of a scalar.
  ddx, ddy, ddz, gradient_norm, laplacian, curvature,
  // Of a vector, which has an argument for each axis.
  divergence, q_criterion, lambda2,
  vorticity, vorticity_x, vorticity_y, vorticity_z, vorticity_r, vorticity_theta, vorticity_phi,
};

inline constexpr std::array<std::string_view, 16> differential_names{
    "ddx", "ddy", "ddz", "gradient_norm", "laplacian", "curvature",
    "divergence", "q_criterion", "lambda2",
    "vorticity", "vorticity_x", "vorticity_y", "vorticity_z", "vorticity_r", "vorticity_theta", "vorticity_phi"};
// clang-format on

/// Stored fields and derivatives together, in one term of a formula that has derivatives.
inline constexpr int most_fields_and_derivatives = 16;
inline constexpr int most_nested_derivatives = 4;

struct Derivative {
  Differential kind;
  std::vector<int> arguments;  ///< Nodes.

  [[nodiscard]] bool is_of_vector() const { return kind >= Differential::divergence; }
  [[nodiscard]] std::string name() const {
    return std::string(differential_names[static_cast<std::size_t>(kind)]);
  }
  bool operator==(Derivative const& other) const {
    return kind == other.kind && arguments == other.arguments;
  }
};

/// Those of one formula.
struct Derivatives {
  int first_field = 0;  ///< The number that the first has as a field.
  std::vector<Derivative> all;

  /// Null for any other node.
  [[nodiscard]] Derivative const* of(Node const& node) const {
    bool const is_one = node.operation == Operation::field && node.which() >= first_field;
    return is_one ? &all[node.which() - first_field] : nullptr;
  }

  int node_for(Derivative const& derivative, Graph& graph) {
    auto const number = std::find(all.begin(), all.end(), derivative) - all.begin();
    if (number == static_cast<std::ptrdiff_t>(all.size())) all.push_back(derivative);
    return graph.leaf(Operation::field, first_field + static_cast<int>(number));
  }

  /// The nodes that one is made of. They all come before it.
  [[nodiscard]] std::vector<int> parts_of(Node const& node) const {
    if (Derivative const* const derivative = of(node)) return derivative->arguments;
    return {node.operands.begin(), std::find(node.operands.begin(), node.operands.end(), no_node)};
  }

  /// For each node, how many derivatives lie within each other in it.
  [[nodiscard]] std::vector<int> depths(Graph const& graph) const {
    std::vector<int> found(graph.size());
    for (int n = 0; n < graph.size(); ++n) {
      for (int const part : parts_of(graph[n])) found[n] = std::max(found[n], found[part]);
      if (of(graph[n]) != nullptr) ++found[n];
    }
    return found;
  }
};

/// The stored fields and the coordinates of a formula with derivatives. It has no program as a whole, but
/// each argument has one, and so has the rest: this throws if one of those is beyond a limit.
inline Assembly inputs_of(Graph const& graph, Derivatives const& derivatives, int result) {
  if (derivatives.depths(graph)[result] > most_nested_derivatives) {
    throw std::invalid_argument("isoblock: formula has more than " + std::to_string(most_nested_derivatives) +
                                " derivatives within each other");
  }
  Assembly inputs;
  std::vector<bool> is_term(graph.size());
  std::vector<bool> is_used(graph.size());
  is_term[result] = is_used[result] = true;
  for (int n = result; n >= 0; --n) {
    if (!is_used[n]) continue;
    if (is_term[n]) inputs.axes |= assemble(graph, n, most_fields_and_derivatives).axes;
    bool const is_derivative = derivatives.of(graph[n]) != nullptr;
    if (graph[n].operation == Operation::field && !is_derivative)
      inputs.fields.insert(inputs.fields.begin(), graph[n].which());
    for (int const part : derivatives.parts_of(graph[n])) {
      is_used[part] = true;
      if (is_derivative) is_term[part] = true;
    }
  }
  return inputs;
}

}  // namespace isoblock::detail::formula
