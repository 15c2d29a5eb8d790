#include "vocabulary.hpp"

#include <set>

namespace isoblock::plan {
namespace {

using detail::formula::Token;

std::vector<Token> tokens_of(std::string const& formula) {
  std::vector<Token> all;
  for (detail::formula::Tokens tokens(formula); all.empty() || all.back().kind != Token::Kind::end;)
    all.push_back(tokens.next());
  return all;
}

bool is_symbol(Token const& token, std::string_view symbol) {
  return token.kind == Token::Kind::symbol && token.spelling == symbol;
}

bool is_one_name(std::string const& formula) { return tokens_of(formula).size() == 2; }

/// The names that a formula uses and does not assign before.
std::vector<std::string> free_names(std::string const& formula) {
  std::vector<Token> const tokens = tokens_of(formula);
  std::set<std::string_view> own;
  std::string_view assigned;
  std::vector<std::string> names;
  for (std::size_t n = 0; n + 1 < tokens.size(); ++n) {
    if (tokens[n].kind == Token::Kind::separator) own.insert(assigned);
    if (tokens[n].kind != Token::Kind::name || is_symbol(tokens[n + 1], "(")) continue;
    if (is_symbol(tokens[n + 1], "=")) {
      assigned = tokens[n].spelling;
    } else if (own.count(tokens[n].spelling) == 0) {
      names.emplace_back(tokens[n].spelling);
    }
  }
  return names;
}

/// A reader has the parts of a complex dataset as `E.real` and so on, which a formula calls `real(E)`.
std::string with_complex_parts(std::string const& formula, Source const* source) {
  std::vector<Token> const tokens = tokens_of(formula);
  std::string rewritten;
  std::size_t copied = 0;
  for (std::size_t n = 0; n + 3 < tokens.size(); ++n) {
    std::string_view const part = tokens[n].spelling;
    if ((part != "real" && part != "imag" && part != "abs") || !is_symbol(tokens[n + 1], "(") ||
        tokens[n + 2].kind != Token::Kind::name || !is_symbol(tokens[n + 3], ")"))
      continue;
    std::string const name = text(tokens[n + 2].spelling, '.', part);
    if (source != nullptr ? source->lack_of(name).has_value() : part == "abs") continue;
    rewritten += text(formula.substr(copied, tokens[n].place - copied), '`', name, '`');
    copied = tokens[n + 3].place + 1;
  }
  return rewritten + formula.substr(copied);
}

/// Whether it could be a dataset's path or a file's name, so that only a source can tell if it is a mistake.
bool looks_like_name(std::string const& word) {
  return word.find_first_of("()=+*<>,;%&|~^`\n") == std::string::npos;
}

bool is_constant(std::string const& name) {
  auto const& constants = detail::formula::named_constants;
  return name == "True" || name == "False" ||
         std::any_of(std::begin(constants), std::end(constants),
                     [&](auto const& one) { return one.first == name; });
}

/// Keeps the lines with which the parser points at a mistake.
template <class Work>
auto pointing(Expression const& expression, Work const& work) {
  try {
    return work();
  } catch (PlacedMistake const&) {
    throw;
  } catch (std::invalid_argument const& error) {
    std::vector<std::string> lines;
    std::istringstream stream((expression.name.empty() ? "" : expression.name + ": ") + reason_of(error));
    for (std::string line; std::getline(stream, line);) lines.push_back(printable(line));
    throw PlacedMistake(expression.place, joined(lines, "\n"));
  }
}

Expression with_own_name(Expression expression) {
  if (auto const sides = expression.is_listed ? split_assignment(expression.text) : std::nullopt)
    std::tie(expression.name, expression.text) = *sides;
  return expression;
}

}  // namespace

Vocabulary::Vocabulary(Value const& plan) {
  auto const entries = [&plan](Option const& option) {
    Value const* const table = plan.find(option.name);
    if (table == nullptr) return std::vector<Value>();
    if (table->kind != Value::Kind::table)
      refuse_at(table->place, "write [", option.name, "], and then NAME = VALUE");
    for (Value const& entry : table->items) {
      Option one = option;
      one.name = entry.name.c_str();
      check_value(entry, one);
      if (is_coordinate(entry.name)) refuse_at(entry.place, "'", entry.name, "' is the name of a coordinate");
    }
    return table->items;
  };
  for (Value const& entry : entries({"parameters", Option::Type::number, "", ""}))
    parameters_[entry.name] = static_cast<double>(entry.number);
  for (Value const& entry : entries({"fields", Option::Type::word, "", ""})) {
    if (parameters_.count(entry.name) > 0) refuse_at(entry.place, "'", entry.name, "' is a parameter too");
    definitions_.push_back({entry.word, entry.place, entry.name});
  }
  for (Expression const& defined : definitions_) static_cast<void>(parse(defined, nullptr));
}

Expression const* Vocabulary::definition(std::string const& name) const {
  auto const found = std::find_if(definitions_.begin(), definitions_.end(),
                                  [&name](Expression const& some) { return some.name == name; });
  return found == definitions_.end() ? nullptr : &*found;
}

/// Adds what `expression` needs, each derived field after those that it uses. `users` are the derived fields
/// on the way here. In its own definition a name is the stored field's, as in `rho = "1000 * rho"`.
void Vocabulary::add_definitions(Expression const& expression, std::vector<std::string>& users,
                                 Formula::Definitions& needed, std::vector<Use>& stored) const {
  constexpr std::size_t most_users = 64;
  if (users.size() > most_users)
    refuse_at(expression.place, "fields may be derived ", most_users, " deep at most");
  for (std::string const& name : pointing(expression, [&] { return free_names(expression.text); })) {
    if (is_coordinate(name) || parameters_.count(name) > 0) continue;
    Expression const* const defined = !users.empty() && users.back() == name ? nullptr : definition(name);
    if (defined == nullptr) {
      stored.push_back({name, &expression});
    } else if (contains(users, name)) {
      refuse_at(expression.place, "the fields ", joined(users, ", "),
                " are derived from each other in a circle");
    } else if (std::none_of(needed.begin(), needed.end(),
                            [&](auto const& one) { return one.first == name; })) {
      users.push_back(name);
      add_definitions(*defined, users, needed, stored);
      users.pop_back();
      needed.emplace_back(name, defined->text);
    }
  }
}

/// It points at the name where the plan has it, which may be in a derived field.
void Vocabulary::refuse_unknown(Use const& use, std::vector<std::string> known) const {
  for (Expression const& defined : definitions_) known.push_back(defined.name);
  for (auto const& parameter : parameters_) known.push_back(parameter.first);
  known.insert(known.end(), {"x", "y", "z"});
  std::vector<Token> const tokens = tokens_of(use.user->text);
  auto const token = std::find_if(tokens.begin(), tokens.end(),
                                  [&use](Token const& some) { return some.spelling == use.name; });
  auto const odd = std::find_if_not(known.begin(), known.end(), is_plain_name);
  pointing(*use.user, [&] {
    detail::formula::refuse_at(
        use.user->text, token->place,
        text("'", use.name, "' is unknown", nearest_of(use.name, known), ", of ", joined(known, ", "),
             odd == known.end() ? "" : "; a name such as `" + *odd + "` goes between backquotes"));
  });
}

Formula Vocabulary::parse(Expression const& expression, Source const* source) const {
  std::vector<std::string> users;
  if (&expression == definition(expression.name)) users.push_back(expression.name);
  Formula::Definitions needed;
  std::vector<Use> uses;
  add_definitions(expression, users, needed, uses);
  std::string const formula = with_complex_parts(expression.text, source);
  std::vector<std::string> used = free_names(formula);
  for (auto& entry : needed) {
    entry.second = with_complex_parts(entry.second, source);
    for (std::string const& name : free_names(entry.second)) used.push_back(name);
  }

  std::set<std::string> stored;
  if (source != nullptr) {
    for (std::string const& name : source->names()) stored.insert(name);
  }
  for (std::string const& name : used) {
    bool const is_own = parameters_.count(name) > 0 || is_coordinate(name);
    if (!is_own && stored.count(name) == 0 &&
        (source == nullptr ? !is_constant(name) : !source->lack_of(name)))
      stored.insert(name);
  }
  for (char const* const coordinate : {"x", "y", "z"}) stored.erase(coordinate);

  for (Use const& use : uses) {
    if (stored.count(use.name) == 0 && !is_constant(use.name) && contains(used, use.name))
      refuse_unknown(use, {stored.begin(), stored.end()});
  }
  return pointing(expression, [&] {
    return Formula(formula, parameters_, {stored.begin(), stored.end()}, needed);
  });
}

void Vocabulary::check(Expression const& expression) const {
  if (!looks_like_name(expression.text)) static_cast<void>(parse(with_own_name(expression), nullptr));
}

void Vocabulary::check_definitions(Source const& source) const {
  for (Expression const& defined : definitions_) static_cast<void>(parse(defined, &source));
}

Quantity Vocabulary::bind(Expression const& expression, Source const& source) const {
  std::string const& word = expression.text;
  if (word.empty()) return {expression.name, std::nullopt, {""}};
  bool const is_own = definition(word) != nullptr || parameters_.count(word) > 0 ||
                      (is_coordinate(word) && !expression.is_listed);
  // A dataset or a file may have an operator in its name, and then it is meant.
  std::optional<std::string> const lack = is_own ? "" : source.lack_of(word);
  if (!lack) return {expression.name, std::nullopt, {word}};

  Expression const named = with_own_name(expression);
  Quantity quantity{named.name.empty() && (is_own || expression.is_listed) ? word : named.name};
  try {
    quantity.stored = quantity.formula.emplace(parse(named, &source)).fields();
  } catch (PlacedMistake const&) {
    bool const is_path = looks_like_name(word) && (expression.is_listed || !contains(word, ' '));
    if (is_own || !is_path || (source.names().empty() && !expression.is_listed)) throw;
    std::vector<std::string> known = source.names();
    for (Expression const& defined : definitions_) known.push_back(defined.name);
    // A dataset that is there, and cannot be read, is no misspelling.
    bool const is_absent = (' ' + *lack).find(" no ") != std::string::npos;
    refuse_at(expression.place, *lack, is_absent ? nearest_of(word, known) : "");
  }
  // Stored samples have faster kernels than any formula.
  bool is_alias = quantity.stored.size() == 1 && is_one_name(named.text);
  std::vector<std::string> users;
  Formula::Definitions needed;
  std::vector<Use> uses;
  add_definitions(named, users, needed, uses);
  for (auto const& entry : needed) is_alias = is_alias && is_one_name(entry.second);
  if (is_alias) quantity.formula.reset();
  return quantity;
}

void Vocabulary::set(std::string const& parameter, double value) {
  std::vector<std::string> known;
  for (auto const& entry : parameters_) known.push_back(entry.first);
  if (!contains(known, parameter))
    refuse("the plan has no parameter '", parameter, "'", nearest_of(parameter, known));
  if (!std::isfinite(value)) refuse("the parameter '", parameter, "' must be finite");
  parameters_[parameter] = value;
}

std::optional<std::pair<std::string, std::string>> split_assignment(std::string const& word) {
  std::size_t const sign = word.find('=');
  if (sign == std::string::npos || word[sign + 1] == '=') return std::nullopt;
  std::string name = word.substr(0, sign);
  name.erase(name.find_last_not_of(' ') + 1);
  if (!is_plain_name(name)) return std::nullopt;
  return std::pair(name, word.substr(sign + 1));
}

bool is_plain_name(std::string const& name) {
  auto const is_allowed = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte > 127;
  };
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::all_of(name.begin(), name.end(), is_allowed);
}

bool is_coordinate(std::string const& name) { return name == "x" || name == "y" || name == "z"; }

}  // namespace isoblock::plan
