#pragma once

#include <isoblock/formula/detail/derivatives.hpp>
#include <isoblock/formula/detail/functions.hpp>
#include <isoblock/formula/detail/tokens.hpp>

#include <utility>

namespace isoblock::detail::formula {

inline constexpr std::size_t most_bytes = 16384;
inline constexpr int most_nesting = 64;

/// Recursive descent, with one method for each of Python's levels of precedence, loosest first.
// NOLINTBEGIN(misc-no-recursion): `Nested` bounds it
class Parser {
 public:
  /// Later kinds of name hide earlier ones: constants and axes, fields, parameters, the text's own.
  Parser(std::vector<std::string> const& parameters, std::vector<std::string> const& fields, Graph& graph,
         Derivatives& derivatives)
      : graph_(graph), derivatives_(derivatives) {
    derivatives.first_field = static_cast<int>(fields.size());
    for (auto const& [name, value] : named_constants) names_[name] = graph.literal(value);
    names_["False"] = graph.truth_literal(false);
    names_["True"] = graph.truth_literal(true);
    for (int a = 0; a < 3; ++a) names_[axis_names[a]] = graph.leaf(Operation::axis, a);
    for (std::size_t n = 0; n < fields.size(); ++n)
      names_[fields[n]] = graph.leaf(Operation::field, static_cast<int>(n));
    for (std::size_t n = 0; n < parameters.size(); ++n)
      names_[parameters[n]] = graph.leaf(Operation::parameter, static_cast<int>(n));
  }

  /// Lets later texts use `name` for the value of `text`, whose own names they do not see. Returns its node.
  int define(std::string_view name, std::string_view text) {
    int const value = Parser(*this).formula(text);
    return names_[name] = value;
  }

  /// Any number of assignments, and then the expression whose node it returns.
  int formula(std::string_view text) {
    if (text.size() > most_bytes)
      refuse_at(text, most_bytes, "a formula may have " + std::to_string(most_bytes) + " bytes at most");
    tokens_ = Tokens(text_ = text);
    advance();
    for (skip_separators(); starts_assignment(); skip_separators()) {
      std::string_view const name = advance().spelling;
      advance();
      int const value = expression();
      names_[name] = value;
      expect_end_of_statement();
    }
    if (token_.kind == Token::Kind::end)
      refuse(token_, "a formula must end with the expression for its value");
    int const result = expression();
    expect_end_of_statement();
    skip_separators();
    if (token_.kind != Token::Kind::end)
      refuse(token_, "nothing may follow the formula's value; to go on over lines, put it in parentheses");
    return result;
  }

 private:
  class Nested {
   public:
    explicit Nested(Parser& parser) : depth_(parser.depth_) {
      if (depth_++ > most_nesting)
        parser.refuse(parser.token_, "terms may be nested " + std::to_string(most_nesting) + " deep at most");
    }
    Nested(Nested const&) = delete;
    Nested& operator=(Nested const&) = delete;
    ~Nested() { --depth_; }

   private:
    int& depth_;
  };

  [[noreturn]] void refuse(Token const& token, std::string const& problem) const {
    refuse_at(text_, token.place, problem);
  }

  /// Returns the token that it passes.
  Token advance() { return std::exchange(token_, tokens_.next()); }

  [[nodiscard]] bool sees(std::string_view symbol) const {
    return token_.kind == Token::Kind::symbol && token_.spelling == symbol;
  }

  bool accept(std::string_view symbol) {
    if (!sees(symbol)) return false;
    advance();
    return true;
  }

  void skip_separators() {
    while (token_.kind == Token::Kind::separator) advance();
  }

  [[nodiscard]] bool starts_assignment() const {
    if (token_.kind != Token::Kind::name) return false;
    Token const after = Tokens(tokens_).next();
    return after.kind == Token::Kind::symbol && after.spelling == "=";
  }

  void expect_end_of_statement() const {
    if (token_.kind == Token::Kind::separator || token_.kind == Token::Kind::end) return;
    if (sees(")")) refuse(token_, "this ) has no (");
    refuse(token_, sees("=") ? "only a name can be assigned; a comparison is written with =="
                             : "an operator is expected here");
  }

  void close(Token const& opening) {
    if (token_.kind == Token::Kind::end) refuse(opening, "this ( is not closed");
    if (!accept(")")) refuse(token_, "an operator or ) is expected here");
  }

  int expression() {
    Nested const nested(*this);
    int const then = disjunction();
    if (!accept("if")) return then;
    int const condition = disjunction();
    if (!accept("else")) refuse(token_, "else is expected here");
    return graph_.where(condition, then, expression());
  }

  int disjunction() {
    int result = conjunction();
    while (accept("or")) result = graph_.either(result, conjunction());
    return result;
  }

  int conjunction() {
    int result = inversion();
    while (accept("and")) result = graph_.both(result, inversion());
    return result;
  }

  int inversion() {
    if (!accept("not")) return comparison();
    Nested const nested(*this);
    return graph_.opposite(inversion());
  }

  /// `a < b < c` is `a < b and b < c`.
  int comparison() {
    int left = bitwise_or();
    int result = no_node;
    while (sees("<") || sees("<=") || sees(">") || sees(">=") || sees("==") || sees("!=")) {
      std::string_view const relation = advance().spelling;
      int const right = bitwise_or();
      int const holds = compare(relation, left, right);
      result = result == no_node ? holds : graph_.both(result, holds);
      left = right;
    }
    return result == no_node ? left : result;
  }

  int compare(std::string_view relation, int a, int b) {
    int const below = graph_.less(a, b);
    int const above = graph_.less(b, a);
    if (relation == "<") return below;
    if (relation == ">") return above;
    if (relation == "<=") return graph_.opposite(above);
    if (relation == ">=") return graph_.opposite(below);
    int const differs = graph_.either(below, above);
    return relation == "!=" ? differs : graph_.opposite(differs);
  }

  [[nodiscard]] int truth_for(Token const& symbol, int operand) const {
    if (!graph_[operand].is_truth)
      refuse(symbol, std::string(symbol.spelling) + " takes comparisons, each in its own parentheses");
    return operand;
  }

  /// Unlike `or` and `and`, `|` and `&` look at both sides, so a missing one is missing in either order.
  int bitwise_or() {
    int result = bitwise_and();
    while (sees("|")) {
      Token const symbol = advance();
      int const right = truth_for(symbol, bitwise_and());
      result = graph_.apply(Operation::max, truth_for(symbol, result), right);
    }
    return result;
  }

  int bitwise_and() {
    int result = sum();
    while (sees("&")) {
      Token const symbol = advance();
      int const right = truth_for(symbol, sum());
      result = graph_.apply(Operation::min, truth_for(symbol, result), right);
    }
    return result;
  }

  int sum() {
    int result = term();
    while (sees("+") || sees("-")) {
      Operation const operation = advance().spelling == "+" ? Operation::add : Operation::subtract;
      result = graph_.apply(operation, result, term());
    }
    return result;
  }

  int term() {
    int result = factor();
    while (sees("*") || sees("/") || sees("//") || sees("%")) {
      std::string_view const symbol = advance().spelling;
      Operation const operation = symbol == "*"   ? Operation::multiply
                                  : symbol == "/" ? Operation::divide
                                  : symbol == "%" ? Operation::modulo
                                                  : Operation::floor_divide;
      result = graph_.apply(operation, result, factor());
    }
    return result;
  }

  int factor() {
    if (!sees("+") && !sees("-") && !sees("~")) return power();
    Token const symbol = advance();
    Nested const nested(*this);
    int const operand = factor();
    if (symbol.spelling == "~") return graph_.opposite(truth_for(symbol, operand));
    return symbol.spelling == "-" ? graph_.negated(operand) : operand;
  }

  int power() {
    int const base = atom();
    if (!accept("**")) return base;
    Nested const nested(*this);
    return graph_.power(base, factor());
  }

  int atom() {
    if (token_.kind != Token::Kind::number && token_.kind != Token::Kind::name && !sees("("))
      refuse(token_, "a number, a name or ( is expected here");
    Token const token = advance();
    if (token.kind == Token::Kind::number) return graph_.literal(token.number, token.is_whole);
    if (token.kind == Token::Kind::name) return sees("(") ? call(token) : value_of(token);
    int const inner = expression();
    close(token);
    return inner;
  }

  [[nodiscard]] int value_of(Token const& name) const {
    auto const found = names_.find(name.spelling);
    if (found != names_.end()) return found->second;
    std::string known;
    for (auto const& entry : names_) known.append(known.empty() ? "" : ", ").append(entry.first);
    refuse(name, "'" + std::string(name.spelling) + "' is unknown; the names are " + known);
  }

  [[nodiscard]] Function const& function_named(Token const& name) const {
    for (Function const& function : functions()) {
      if (name.spelling == function.name || (name.spelling == function.alias && !function.alias.empty()))
        return function;
    }
    std::string known;
    for (Function const& function : functions())
      known.append(known.empty() ? "" : ", ").append(function.name);
    for (std::string_view const derivative : differential_names) known.append(", ").append(derivative);
    refuse(name, "'" + std::string(name.spelling) + "' is not a function; the functions are " + known);
  }

  Arguments argument_list() {
    Token const opening = advance();
    Arguments arguments;
    while (!sees(")")) {
      arguments.push_back(expression());
      if (!accept(",")) break;
    }
    close(opening);
    return arguments;
  }

  int differentiate(Token const& name, Differential kind) {
    Derivative const derivative{kind, argument_list()};
    std::size_t const count = derivative.arguments.size();
    if (count < 1 || count > (derivative.is_of_vector() ? 3 : 1)) {
      refuse(name, derivative.name() + " takes " +
                       (derivative.is_of_vector() ? "a component for each axis" : "1 argument") + ", not " +
                       std::to_string(count));
    }
    return derivatives_.node_for(derivative, graph_);
  }

  int call(Token const& name) {
    for (std::size_t n = 0; n < differential_names.size(); ++n) {
      if (name.spelling == differential_names[n]) return differentiate(name, static_cast<Differential>(n));
    }
    Function const& function = function_named(name);
    Arguments const arguments = argument_list();
    auto const count = static_cast<int>(arguments.size());
    if (count < function.least_arguments || count > function.most_arguments) {
      refuse(name, std::string(name.spelling) + " takes " + std::to_string(function.least_arguments) +
                       (function.most_arguments == any_number ? " or more" : "") +
                       (function.most_arguments == 1 ? " argument" : " arguments") + ", not " +
                       std::to_string(count));
    }
    if (function.name == "smooth_min" && !graph_[arguments[2]].is_constant)
      refuse(name, "the width of smooth_min may depend on parameters only");
    return function.build(graph_, arguments);
  }

  std::string_view text_;
  Tokens tokens_{{}};
  Token token_;
  Graph& graph_;
  Derivatives& derivatives_;
  std::map<std::string_view, int> names_;
  int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace isoblock::detail::formula
