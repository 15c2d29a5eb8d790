// Between a plan and its text.

#include "plan.hpp"
#include "ranks.hpp"
#include "text.hpp"

#include <toml++/toml.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace isoblock::plan {
namespace {

/// `keys` lead to the node, and are its place where there is no `file`.
Value value_from(toml::node const& node, std::string const& file, std::string const& keys) {
  std::string const place = file.empty() ? keys : text(file, ", line ", node.source().begin.line);
  Value value;
  if (auto const* const table = node.as_table()) {
    // toml++ sorts the keys, and the order of a plan's columns and steps is the writer's.
    std::vector<toml::key> written;
    for (auto const& entry : *table) written.push_back(entry.first);
    std::sort(written.begin(), written.end(),
              [](toml::key const& a, toml::key const& b) { return a.source().begin < b.source().begin; });
    for (toml::key const& key : written) {
      std::string const name(key.str());
      value.items.push_back(value_from(*table->get(name), file, keys.empty() ? name : text(keys, '.', name)));
      value.items.back().name = name;
    }
  } else if (auto const* const list = node.as_array()) {
    value.kind = Value::Kind::list;
    for (toml::node const& item : *list)
      value.items.push_back(value_from(item, file, text(keys, '[', value.items.size(), ']')));
  } else if (node.is_number()) {
    value = Value::of(node.is_integer() ? static_cast<long double>(**node.as_integer())
                                        : **node.as_floating_point());
  } else if (node.is_boolean()) {
    value = Value::of_truth(**node.as_boolean());
  } else if (node.is_string()) {
    value = Value::of(**node.as_string());
  } else {
    refuse_at(place, "no option takes a date or a time");
  }
  value.place = place;
  return value;
}

std::string in_quotes(std::string const& word) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(word), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string inline_text(Value const& value);

std::string entry_text(Value const& value) {
  auto const is_bare = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  bool const needs_quotes = value.name.empty() || !std::all_of(value.name.begin(), value.name.end(), is_bare);
  return (needs_quotes ? in_quotes(value.name) : value.name) + " = " + inline_text(value);
}

std::string inline_text(Value const& value) {
  if (value.kind == Value::Kind::truth) return value.number != 0 ? "true" : "false";
  if (value.kind == Value::Kind::word) return in_quotes(value.word);
  if (value.kind == Value::Kind::number) {
    return value.is_whole() ? std::to_string(static_cast<std::int64_t>(value.number))
                            : exact(static_cast<double>(value.number));
  }
  bool const is_list = value.kind == Value::Kind::list;
  std::vector<std::string> items;
  for (Value const& item : value.items) items.push_back(is_list ? inline_text(item) : entry_text(item));
  return is_list ? text('[', joined(items, ", "), ']') : text("{ ", joined(items, ", "), " }");
}

std::string read_plan_file(std::string const& path) {
  constexpr std::streamsize most_bytes = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string source(most_bytes + 1, '\0');
  file.read(source.data(), most_bytes + 1);
  if (file.gcount() > most_bytes)
    refuse("'", path, "' is no plan: a plan has at most ", most_bytes, " bytes");
  if (!file.eof())
    throw std::system_error(errno, std::generic_category(), "isoblock: cannot read '" + path + "'");
  source.resize(static_cast<std::size_t>(file.gcount()));
  return source;
}

}  // namespace

Value parse_toml(std::string const& source, std::string const& name) {
  try {
    return value_from(toml::parse(source), name, "");
  } catch (toml::parse_error const& error) {
    refuse_at(text(name.empty() ? "the plan" : name, ", line ", error.source().begin.line),
              "a plan is TOML in UTF-8, and column ", error.source().begin.column,
              " is not: ", error.description());
  }
}

Value read_plan(std::string const& path, Ranks const& ranks) {
  std::vector<std::string> source(1);
  ranks.on_first([&] { source[0] = read_plan_file(path); });
  ranks.share(source);
  return parse_toml(source[0], path);
}

std::string toml_text(Value const& plan) {
  std::vector<std::string> sections;
  for (Value const& part : plan.items) {
    bool const is_list = part.kind == Value::Kind::list;
    for (Value const& table : part.listed()) {
      if (table.items.empty()) continue;
      sections.push_back(text(is_list ? "[[" : "[", part.name, is_list ? "]]\n" : "]\n"));
      for (Value const& entry : table.items) sections.back() += entry_text(entry) + '\n';
    }
  }
  return joined(sections, "\n");
}

}  // namespace isoblock::plan
