#include "terms.hpp"

namespace isoblock::runtime {
namespace {

using detail::formula::Access;
using detail::formula::Derivative;
using detail::formula::Differential;
using detail::formula::Node;
using detail::formula::Operation;
using detail::formula::Parsed;

/// Which nodes lie at or under `root`, where the search does not go on below those at which it `stops`.
std::vector<bool> nodes_under(Parsed const& parsed, int root, std::function<bool(int)> const& stops) {
  std::vector<bool> is_reached(root + 1);
  is_reached[root] = true;
  for (int n = root; n >= 0; --n) {
    if (!is_reached[n] || stops(n)) continue;
    for (int const part : parsed.derivatives.parts_of(parsed.graph[n])) is_reached[part] = true;
  }
  return is_reached;
}

double constant_of(Formula const& formula, Node const& node) {
  return node.operation == Operation::parameter ? Access::values(formula)[node.which()] : node.number;
}

}  // namespace

std::vector<int> SharedTerms::numbers_of(Formula const& formula) {
  Parsed const& parsed = Access::parsed(formula);
  std::vector<int> numbers;
  for (int n = 0; n < parsed.graph.size(); ++n) {
    Node const& node = parsed.graph[n];
    std::vector<int> parts;
    for (int const part : parsed.derivatives.parts_of(node)) parts.push_back(numbers[part]);
    // Each formula has put these in the order of its own nodes.
    if (node.operation == Operation::add || node.operation == Operation::multiply)
      std::sort(parts.begin(), parts.end());
    double const constant = constant_of(formula, node);
    Derivative const* const derivative = parsed.derivatives.of(node);
    std::string const name = derivative != nullptr ? derivative->name()
                             : node.operation == Operation::field
                                 ? parsed.offered_fields[node.which()]
                                 : std::string(reinterpret_cast<char const*>(&constant), sizeof constant);
    numbers.push_back(
        numbers_
            .try_emplace({static_cast<int>(node.operation), parts, name}, static_cast<int>(numbers_.size()))
            .first->second);
  }
  return numbers;
}

SharedTerms::SharedTerms(std::vector<Formula> const& formulas) {
  std::vector<std::vector<int>> numbers;
  std::map<int, int> users;
  std::set<int> named;
  for (Formula const& formula : formulas) {
    Parsed const& parsed = Access::parsed(formula);
    std::vector<int> const& own = numbers.emplace_back(numbers_of(formula));
    std::vector<int> const depths = parsed.derivatives.depths(parsed.graph);
    std::vector<bool> const is_used = nodes_under(parsed, parsed.result, [](int) { return false; });
    for (int n = 0; n <= parsed.result; ++n) users[own[n]] += is_used[n] && depths[n] > 0 ? 1 : 0;
    named.insert(own[parsed.result]);
    for (int const node : parsed.defined) named.insert(own[node]);
  }
  // What lies only within a shared term is worked out once with that.
  for (std::size_t f = 0; f < formulas.size(); ++f) {
    Parsed const& parsed = Access::parsed(formulas[f]);
    auto const is_common = [&](int node) {
      return named.count(numbers[f][node]) > 0 && users[numbers[f][node]] > 1;
    };
    std::vector<bool> const is_reached = nodes_under(parsed, parsed.result, is_common);
    for (int n = 0; n <= parsed.result; ++n) {
      if (is_reached[n] && is_common(n)) shared_.insert(numbers[f][n]);
    }
  }
}

std::vector<int> SharedTerms::shared_nodes(Formula const& formula) {
  std::vector<int> numbers = numbers_of(formula);
  std::replace_if(
      numbers.begin(), numbers.end(), [this](int number) { return shared_.count(number) == 0; }, -1);
  return numbers;
}

std::map<std::pair<int, io::Number>, Field>& SharedTerms::fields_on(Domain const& domain) {
  if (!footing_ || !footing_->is_of(domain)) {
    fields_.clear();
    footing_ = derived::Footing::of(domain);
  }
  return fields_;
}

std::shared_ptr<SharedTerms> share_terms(std::vector<Formula> const& formulas) {
  return std::make_shared<SharedTerms>(formulas);
}

std::vector<std::string> derivatives_in(Formula const& formula) {
  Parsed const& parsed = Access::parsed(formula);
  std::vector<bool> const is_used = nodes_under(parsed, parsed.result, [](int) { return false; });
  std::vector<std::string> names;
  for (int n = 0; n <= parsed.result; ++n) {
    Derivative const* const derivative = parsed.derivatives.of(parsed.graph[n]);
    if (is_used[n] && derivative != nullptr) names.push_back(derivative->name());
  }
  return names;
}

namespace derived {

bool Term::only_names_input() const {
  Parsed const& parsed = Access::parsed(formula);
  return parsed.graph[parsed.result].operation == Operation::field;
}

Term term_of(Formula const& whole, int root, std::function<bool(int)> const& is_input) {
  Parsed const& from = Access::parsed(whole);
  auto const is_field = [&](int node) {
    return from.graph[node].operation == Operation::field || is_input(node);
  };
  std::vector<bool> const is_used = nodes_under(from, root, is_field);
  Parsed made;
  std::vector<int> inputs;
  std::vector<int> copies(root + 1);
  auto const copy_of = [&](int node) { return node == detail::formula::no_node ? node : copies[node]; };
  for (int n = 0; n <= root; ++n) {
    if (!is_used[n]) continue;
    Node const& node = from.graph[n];
    if (is_field(n)) {
      copies[n] = made.graph.leaf(Operation::field, static_cast<int>(inputs.size()));
      inputs.push_back(n);
      bool const is_stored = node.operation == Operation::field && from.derivatives.of(node) == nullptr;
      made.used_fields.push_back(is_stored ? from.offered_fields[node.which()] : "");
    } else if (node.operation == Operation::axis) {
      copies[n] = made.graph.leaf(Operation::axis, node.which());
    } else if (node.is_leaf()) {
      copies[n] = made.graph.literal(constant_of(whole, node));
    } else if (node.operation == Operation::load) {
      copies[n] = copies[node.operands[0]];  // The graph adds it again where it is needed.
    } else {
      copies[n] = made.graph.apply(node.operation, copy_of(node.operands[0]), copy_of(node.operands[1]),
                                   copy_of(node.operands[2]));
    }
  }
  made.derivatives.first_field = static_cast<int>(inputs.size());
  made.result = copies[root];
  made.assembly = assemble(made.graph, made.result, detail::formula::most_fields_and_derivatives);
  return {Access::of(std::move(made)), std::move(inputs)};
}

void require_possible(Layout const& layout, Derivative const& derivative) {
  auto const require = [&](bool holds, std::string const& problem) {
    if (!holds) throw std::invalid_argument("isoblock: " + derivative.name() + " " + problem);
  };
  Differential const kind = derivative.kind;
  Map const map = layout.domain.map();
  std::string const axes = std::array{"one axis", "two axes", "three axes"}[layout.dimension - 1];
  require(layout.domain.problem_count() == 0, "cannot be taken in a batch");
  require(layout.domain.nodes() == nullptr, "cannot be taken on a curvilinear grid");
  bool const is_across =
      kind == Differential::ddy || kind == Differential::curvature || kind > Differential::divergence;
  bool const is_third =
      kind == Differential::ddz || (kind > Differential::vorticity && kind != Differential::vorticity_z);
  require(layout.dimension >= (is_third ? 3 : is_across ? 2 : 1), "cannot be taken on a domain with " + axes);
  require(!derivative.is_of_vector() || static_cast<int>(derivative.arguments.size()) == layout.dimension,
          "takes a component for each axis, and the domain has " + axes);
  require(kind != Differential::vorticity_theta || map == Map::spherical, "needs a spherical grid");
  require(kind < Differential::vorticity_r || map != Map::none, "needs a cylindrical or spherical grid");
  if (map == Map::none || (map == Map::cylindrical && kind == Differential::ddz)) return;
  for (int a = 0; a < (map == Map::spherical ? 2 : 1); ++a) {
    Ruler const& ruler = layout.rulers[a];
    for (std::int64_t n = layout.samples(0).end[a]; n-- > 0;) {
      double const at = ruler.at(n, 0, 1);
      // An angle of π that was a float once is as near to the pole as it can be.
      require(std::abs(a == 0 ? at : std::sin(at)) > 1e-4 * std::abs(ruler.at(n, 1, 1) - at),
              a == 0 ? "cannot be taken on a grid with samples at radius 0; leave those out"
                     : "cannot be taken on a grid with samples at a pole; leave those out");
    }
  }
}

}  // namespace derived
}  // namespace isoblock::runtime
