#pragma once

// The functions and constants that a formula can name.

#include <isoblock/formula/detail/graph.hpp>

#include <limits>
#include <string_view>

namespace isoblock::detail::formula {

using Arguments = std::vector<int>;
inline constexpr int any_number = std::numeric_limits<int>::max();

struct Function {
  std::string_view name;
  std::string_view alias;  ///< What NumPy or Python's `math` calls it, if that differs.
  int least_arguments;
  int most_arguments;
  int (*build)(Graph&, Arguments const&);
};

template <Operation Kind>
int of_one(Graph& graph, Arguments const& arguments) {
  return graph.apply(Kind, arguments[0]);
}

/// From left to right.
template <Operation Kind>
int of_several(Graph& graph, Arguments const& arguments) {
  int result = arguments[0];
  for (std::size_t n = 1; n < arguments.size(); ++n) result = graph.apply(Kind, result, arguments[n]);
  return result;
}

inline std::vector<Function> const& functions() {
  using O = Operation;
  // clang-format off
  static std::vector<Function> const table{
      {"abs", "fabs", 1, 1, of_one<O::abs>},
      {"acos", "arccos", 1, 1, of_one<O::acos>},
      {"acosh", "arccosh", 1, 1, of_one<O::acosh>},
      {"asin", "arcsin", 1, 1, of_one<O::asin>},
      {"asinh", "arcsinh", 1, 1, of_one<O::asinh>},
      {"atan", "arctan", 1, 1, of_one<O::atan>},
      {"atan2", "arctan2", 2, 2, of_several<O::atan2>},
      {"atanh", "arctanh", 1, 1, of_one<O::atanh>},
      {"cbrt", "", 1, 1, of_one<O::cbrt>},
      {"ceil", "", 1, 1, [](Graph& g, Arguments const& a) { return g.negated(g.apply(O::floor, g.negated(a[0]))); }},
      {"clamp", "clip", 3, 3, [](Graph& g, Arguments const& a) { return g.apply(O::min, g.apply(O::max, a[0], a[1]), a[2]); }},
      {"cos", "", 1, 1, of_one<O::cos>},
      {"cosh", "", 1, 1, of_one<O::cosh>},
      {"erf", "", 1, 1, of_one<O::erf>},
      {"exp", "", 1, 1, of_one<O::exp>},
      {"floor", "", 1, 1, of_one<O::floor>},
      {"hypot", "", 2, any_number, of_several<O::hypot>},
      {"if_less", "", 4, 4, [](Graph& g, Arguments const& a) { return g.where(g.less(a[0], a[1]), a[2], a[3]); }},
      {"lgamma", "", 1, 1, of_one<O::lgamma>},
      {"log", "", 1, 1, of_one<O::log>},
      {"log10", "", 1, 1, of_one<O::log10>},
      {"max", "maximum", 2, any_number, of_several<O::max>},
      {"may_be_less", "", 2, 2, of_several<O::less>},
      {"min", "minimum", 2, any_number, of_several<O::min>},
      {"pow", "power", 2, 2, [](Graph& g, Arguments const& a) { return g.power(a[0], a[1]); }},
      {"sin", "", 1, 1, of_one<O::sin>},
      {"sinh", "", 1, 1, of_one<O::sinh>},
      {"smooth_min", "", 3, 3, [](Graph& g, Arguments const& a) { return g.apply(O::smooth_min, a[0], a[2], a[1]); }},
      {"sqrt", "", 1, 1, of_one<O::sqrt>},
      {"square", "", 1, 1, of_one<O::square>},
      {"tan", "", 1, 1, of_one<O::tan>},
      {"tanh", "", 1, 1, of_one<O::tanh>},
      {"tgamma", "gamma", 1, 1, of_one<O::tgamma>},
      {"where", "", 3, 3, [](Graph& g, Arguments const& a) { return g.where(a[0], a[1], a[2]); }},
  };
  // clang-format on
  return table;
}

inline constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};

inline constexpr std::array<std::pair<std::string_view, double>, 5> named_constants{{
    {"pi", 3.14159265358979323846},
    {"tau", 6.28318530717958647692},
    {"e", 2.71828182845904523536},
    {"inf", std::numeric_limits<double>::infinity()},
    {"nan", std::numeric_limits<double>::quiet_NaN()},
}};

}  // namespace isoblock::detail::formula
