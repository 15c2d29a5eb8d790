#pragma once

/// \file
/// A formula that is given as text. This header needs no Kokkos.

#include <isoblock/detail/support/quiet_arithmetic.hpp>
#include <isoblock/formula/detail/assembler.hpp>
#include <isoblock/formula/detail/parser.hpp>

#include <cmath>
#include <memory>

namespace isoblock {
namespace detail::formula {

struct Parsed {
  std::string text;
  std::string definitions;              ///< All of them, for `Access::identity`.
  std::vector<std::string> parameters;  ///< Sorted.
  std::vector<std::string> offered_fields;
  std::vector<std::string> used_fields;
  Graph graph;
  Derivatives derivatives;
  std::vector<int> defined;  ///< The nodes of the definitions.
  int result = no_node;
  int derivative_depth = 0;
  Assembly assembly;  ///< With derivatives it has no instructions.
};

struct Access;

}  // namespace detail::formula

/// An expression in Python's syntax, of `x`, `y`, `z`, parameters and stored fields. `formula_field` makes a
/// field of it. Copies are cheap: they share the parse, and each has its own values of the parameters.
class Formula {
 public:
  /// Names with their formulas. Each may use those before it.
  using Definitions = std::vector<std::pair<std::string, std::string>>;

  /// \param text The formula, perhaps after assignments to names of its own.
  /// \param parameters The names that stand for numbers, with their first values.
  /// \param fields The names that may stand for stored fields. The text need not use them all.
  /// \param definitions The names that stand for other formulas.
  /// \throws std::invalid_argument for a mistake in the text, which it points at, and beyond a limit.
  explicit Formula(std::string const& text, std::map<std::string, double> const& parameters = {},
                   std::vector<std::string> const& fields = {}, Definitions const& definitions = {}) {
    namespace formula = detail::formula;
    detail::QuietArithmetic const quiet;
    auto parsed = std::make_shared<formula::Parsed>();
    parsed->text = text;
    parsed->offered_fields = fields;
    for (auto const& [name, value] : parameters) {
      if (std::count(formula::axis_names.begin(), formula::axis_names.end(), name) > 0)
        throw std::invalid_argument("isoblock: parameter '" + name + "' has the name of a coordinate");
      parsed->parameters.push_back(name);
      values_.push_back(value);
    }
    std::vector<std::string> sorted = fields;
    std::sort(sorted.begin(), sorted.end());
    if (auto const twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
      throw std::invalid_argument("isoblock: fields has the name '" + *twice + "' twice");
    formula::Parser parser(parsed->parameters, fields, parsed->graph, parsed->derivatives);
    for (auto const& [name, meaning] : definitions) {
      parsed->defined.push_back(parser.define(name, meaning));
      parsed->definitions.append(name).append(1, '\0').append(meaning).append(1, '\0');
    }
    parsed->result = parser.formula(text);
    parsed->derivative_depth = parsed->derivatives.depths(parsed->graph)[parsed->result];
    parsed->assembly = parsed->derivative_depth > 0
                           ? formula::inputs_of(parsed->graph, parsed->derivatives, parsed->result)
                           : formula::assemble(parsed->graph, parsed->result);
    parsed->assembly.may_have_poles = parsed->graph[parsed->result].may_have_poles;
    for (int const field : parsed->assembly.fields) parsed->used_fields.push_back(fields[field]);
    parsed_ = std::move(parsed);
  }

  /// Changes a parameter, with no new parse.
  /// \param parameter One of those that the formula was made with.
  /// \param value Its new value.
  /// \returns This formula.
  /// \throws std::invalid_argument if there is no such parameter.
  Formula& set(std::string const& parameter, double value) {
    std::vector<std::string> const& names = parsed_->parameters;
    auto const found = std::find(names.begin(), names.end(), parameter);
    if (found == names.end()) {
      std::string known;
      for (std::string const& name : names) known.append(known.empty() ? "" : ", ").append(name);
      throw std::invalid_argument("isoblock: parameter '" + parameter + "' is unknown; the formula has " +
                                  (known.empty() ? "none" : known));
    }
    values_[found - names.begin()] = value;
    return *this;
  }

  /// \returns The text as it was given.
  [[nodiscard]] std::string const& text() const { return parsed_->text; }

  /// \returns The parameters with their present values.
  [[nodiscard]] std::map<std::string, double> parameters() const {
    std::map<std::string, double> all;
    for (std::size_t n = 0; n < values_.size(); ++n) all[parsed_->parameters[n]] = values_[n];
    return all;
  }

  /// \returns The stored fields that the value depends on, in the order in which they were given.
  [[nodiscard]] std::vector<std::string> const& fields() const { return parsed_->used_fields; }

  /// \returns The axes that a domain needs for it: 3 if it uses `z`, and 0 if it uses no coordinate.
  [[nodiscard]] int dimension() const {
    int const axes = parsed_->assembly.axes;
    return axes >= 4 ? 3 : axes >= 2 ? 2 : axes;
  }

  /// \returns How many derivatives lie within each other: 0 with none, and 2 for `ddx(ddy(f))`.
  [[nodiscard]] int derivative_depth() const { return parsed_->derivative_depth; }

 private:
  friend struct detail::formula::Access;

  Formula() = default;

  std::shared_ptr<detail::formula::Parsed const> parsed_;
  std::vector<double> values_;
};

namespace detail::formula {

struct Access {
  static Parsed const& parsed(Formula const& formula) { return *formula.parsed_; }
  static std::vector<double> const& values(Formula const& formula) { return formula.values_; }

  /// A formula whose graph is made already, and has no parameters.
  static Formula of(Parsed parsed) {
    Formula formula;
    formula.parsed_ = std::make_shared<Parsed const>(std::move(parsed));
    return formula;
  }

  /// Bytes that are equal for formulas with the same text, parameters and order of fields.
  static std::string identity(Formula const& formula) {
    std::string bytes = parsed(formula).definitions + formula.text();
    for (std::string const& field : formula.fields()) bytes.append(1, '\0').append(field);
    for (auto const& [name, value] : formula.parameters())
      bytes.append(1, '\0').append(name).append(reinterpret_cast<char const*>(&value), sizeof value);
    return bytes;
  }
};

}  // namespace detail::formula
}  // namespace isoblock
