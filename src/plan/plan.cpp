#include "plan.hpp"

#include "text.hpp"

#include <charconv>

namespace isoblock::plan {
namespace {

std::string shown(Value const& value) {
  if (value.kind == Value::Kind::truth) return value.number != 0 ? "true" : "false";
  if (value.kind == Value::Kind::number) return exact(static_cast<double>(value.number));
  if (value.kind == Value::Kind::word) return "'" + value.word + "'";
  return value.kind == Value::Kind::list ? text("a list of ", value.items.size()) : "a table";
}

bool suits(Value const& value, Option const& option) {
  if (option.type == Option::Type::bytes) return bytes_in(value).has_value();
  if (value.kind == Value::Kind::truth)
    return option.type == Option::Type::truth || option.type == Option::Type::truth_or_path;
  if (value.kind == Value::Kind::word) {
    return option.type >= Option::Type::word && !value.word.empty() && !contains(value.word, '\0') &&
           (option.choices.empty() || contains(option.choices, value.word));
  }
  if (option.type == Option::Type::number_or_nan) return value.kind == Value::Kind::number;
  return value.kind == Value::Kind::number &&
         (option.type == Option::Type::number || (option.type == Option::Type::whole && value.is_whole())) &&
         std::isfinite(value.number) && value.number >= option.low && value.number <= option.high;
}

std::string wanted_by(Option const& option) {
  if (!option.choices.empty()) {
    return joined(std::vector(option.choices.begin(), option.choices.end() - 1), ", ") + " or " +
           option.choices.back();
  }
  constexpr char const* by_type[] = {"true or false",
                                     "a whole number",
                                     "a finite number",
                                     "a number or nan",
                                     "a text in quotes",
                                     "a file's name in quotes",
                                     "true, false or a file's name",
                                     "a size above 0, such as 512M or 1.5G"};
  std::string const type = by_type[static_cast<int>(option.type)];
  if (std::isfinite(option.high)) return text(type, " from ", option.low, " to ", option.high);
  return std::isfinite(option.low) ? text(type, " of ", option.low, " or more") : type;
}

void check_table(Value const& table, Options const& options, std::string const& prefix) {
  for (Value const& value : table.items) {
    std::string const name = prefix + value.name;
    std::vector<std::string> known;
    bool is_group = false;
    for (Option const& option : options) {
      known.emplace_back(option.name);
      is_group = is_group || known.back().rfind(name + '.', 0) == 0;
    }
    // A group that is also an option, such as `track`, may be just switched on.
    is_group = is_group && (value.kind == Value::Kind::table || !contains(known, name));
    for (Option const& option : options) {
      if (option.name == name && !is_group) check_value(value, option);
    }
    if (is_group && value.kind != Value::Kind::table)
      refuse_at(value.place, "'", name, "' must be a table such as { KEY = VALUE }, not ", shown(value));
    if (is_group) check_table(value, options, name + '.');
    if (!is_group && (!contains(known, name) || contains(value.name, '.')))
      refuse_at(value.place, "there is no option '", name, "' here", nearest_of(name, known));
  }
}

}  // namespace

Value const* Value::find(std::string const& path) const {
  std::size_t const dot = path.find('.');
  for (Value const& item : items) {
    if (item.name == path.substr(0, dot))
      return dot == std::string::npos ? &item : item.find(path.substr(dot + 1));
  }
  return nullptr;
}

void Value::set(std::string const& path, Value value) {
  std::size_t const dot = path.find('.');
  std::string const key = path.substr(0, dot);
  auto item =
      std::find_if(items.begin(), items.end(), [&key](Value const& some) { return some.name == key; });
  if (item == items.end()) item = items.emplace(item);
  if (dot == std::string::npos) {
    *item = std::move(value);
  } else {
    item->set(path.substr(dot + 1), std::move(value));
  }
  item->name = key;
}

std::vector<std::string> Value::words() const {
  std::vector<std::string> all;
  for (Value const& item : listed()) all.push_back(item.word);
  return all;
}

void check_value(Value const& value, Option const& option) {
  if (option.may_have_names && value.kind == Value::Kind::table) {
    Option one = option;
    one.may_have_names = false;
    for (Value const& item : value.items) check_value(item, one);
    return;
  }
  std::vector<Value> const items = option.most_count > 1 ? value.listed() : std::vector{value};
  for (Value const& item : items) {
    if (!suits(item, option))
      refuse_at(item.place, "option ", option.name, " must be ", wanted_by(option), ", not ", shown(item));
  }
  if (option.must_rise && std::adjacent_find(items.begin(), items.end(), [](Value const& a, Value const& b) {
                            return a.number >= b.number;
                          }) != items.end())
    refuse_at(value.place, "option ", option.name, " must rise, and ", joined(value.numbers(), ","),
              " does not");
  if (items.size() >= option.least_count && items.size() <= option.most_count) return;
  refuse_at(value.place, "option ", option.name, " needs ", option.least_count,
            option.most_count == option.least_count  ? ""
            : option.most_count == Option::any_count ? " or more"
                                                     : text(" to ", option.most_count),
            " values (", option.placeholder, "), not ", items.size());
}

Settings::Settings(Value table, Options const& options) : table_(std::move(table)), options_(&options) {
  if (table_.kind != Value::Kind::table)
    refuse_at(table_.place, "a table is expected here, not ", shown(table_));
  check_table(table_, options, "");
}

bool Settings::has(std::string const& name) const {
  Value const* const given = table_.find(name);
  return given != nullptr && (given->kind != Value::Kind::truth || given->number != 0);
}

Value const& Settings::operator[](std::string const& name) const {
  static Value const nothing{Value::Kind::list};
  if (Value const* const given = table_.find(name)) return *given;
  for (Option const& option : *options_) {
    if (option.name == name) return option.fallback ? *option.fallback : nothing;
  }
  throw std::logic_error("isoblock: no option '" + name + "' is declared");
}

std::optional<double> bytes_in(Value const& size) {
  auto number = static_cast<double>(size.kind == Value::Kind::number ? size.number : 0);
  char const* const last = size.word.data() + size.word.size();
  std::string unit = io::reading::lower_case({std::from_chars(size.word.data(), last, number).ptr, last});
  unit.erase(0, unit.find_first_not_of(' '));
  if (!(number > 0) || !std::isfinite(number)) return std::nullopt;
  if (unit.empty() || unit == "b") return number;
  std::size_t const prefix = std::string_view("kmgt").find(unit[0]);
  std::string const ending = unit.substr(1);
  if (prefix == std::string_view::npos || !(ending.empty() || ending == "ib" || ending == "b"))
    return std::nullopt;
  return number * std::pow(ending == "b" ? 1000.0 : 1024.0, static_cast<double>(prefix + 1));
}

}  // namespace isoblock::plan
