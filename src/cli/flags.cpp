#include "flags.hpp"

#include "../plan/sources/file_source.hpp"
#include "../plan/step.hpp"

#include <cstdlib>

namespace isoblock::cli {
namespace {

using plan::Option;
using plan::Value;

/// All its spellings, with commas between them.
std::string flags_of(Option const& option) {
  if (option.flag != nullptr) return option.flag;
  std::string name = option.name;
  std::replace(name.begin(), name.end(), '_', '-');
  return "--" + name.substr(name.find('.') + 1);
}

std::string main_flag_of(Option const& option) { return CLI::detail::split(flags_of(option), ',').front(); }

/// The items of a list, which may be in brackets and end in a comma, as Python prints a tuple.
std::vector<std::string> items_in(std::string list) {
  list.erase(0, list.find_first_not_of(" (["));
  list.erase(list.find_last_not_of(" )]") + 1);
  std::vector<std::string> words = CLI::detail::split(list, ',');
  for (std::string& word : words) CLI::detail::trim(word);
  return words;
}

/// Whether each use of its flag gives `NAME=VALUE`, for one entry of a table.
bool takes_names(Option const& option) { return option.may_have_names && option.most_count == 1; }

bool is_repeated(Option const& option) {
  return option.most_count == Option::any_count || takes_names(option);
}

void add_entry(std::string const& word, Option const& option, Value& table) {
  auto const sides = plan::split_assignment(word);
  if (!sides) refuse(main_flag_of(option), " needs ", option.placeholder, ", not '", word, "'");
  std::string const path = text(option.name, '.', sides->first);
  if (table.find(path) != nullptr) refuse(main_flag_of(option), ' ', sides->first, " is given twice");
  table.set(path, value_of(sides->second, option));
}

}  // namespace

Value value_of(std::string const& word, Option const& option) {
  bool const is_numeric = option.type < Option::Type::word;
  if (option.type == Option::Type::truth_or_path && word.empty()) return Value::of_truth(true);
  if (!is_numeric && (option.most_count == 1 || is_repeated(option))) return Value::of(word);
  std::string list = word;
  if (option.type == Option::Type::whole) std::replace(list.begin(), list.end(), 'x', ',');  // 64x32x16
  Value value = Value::of(items_in(list));
  for (Value& item : value.items) {
    if (!is_numeric) continue;
    char* end = nullptr;
    long double const number = option.type == Option::Type::whole ? std::strtold(item.word.c_str(), &end)
                                                                  : std::strtod(item.word.c_str(), &end);
    if (item.word.empty() || *end != '\0' ||
        (!std::isfinite(number) && option.type != Option::Type::number_or_nan))
      refuse(main_flag_of(option), " needs finite numbers (no NaN or infinity), not '", word, "'");
    item = Value::of(number);
  }
  return value.items.size() == 1 ? value.items.front() : value;
}

CLI::Option* add_value(CLI::App& command, std::string const& flag, std::string const& placeholder,
                       std::string const& help, std::function<void(std::string const&)> const& store) {
  auto const store_all = [store](CLI::results_t const& words) {
    std::for_each(words.begin(), words.end(), store);
    return true;
  };
  return command.add_option(flag, CLI::callback_t(store_all), help)->type_name(placeholder);
}

CLI::Option* add_option(CLI::App& command, Option const& option, Value& table) {
  if (option.type == Option::Type::truth)
    return command.add_flag_callback(
        flags_of(option), [&] { table.set(option.name, Value::of_truth(true)); }, option.help);
  std::string help = option.help;
  if (option.fallback) help += "; default: " + joined(option.fallback->numbers(), ",");
  if (is_repeated(option)) help += "; may be repeated";
  std::string const placeholder =
      *option.placeholder != '\0' ? option.placeholder : joined(option.choices, "|");
  CLI::Option* const added =
      add_value(command, flags_of(option), placeholder, help, [&](std::string const& word) {
        if (takes_names(option)) return add_entry(word, option, table);
        Value value = value_of(word, option);
        if (is_repeated(option)) {
          Value all =
              table.find(option.name) != nullptr ? *table.find(option.name) : Value{Value::Kind::list};
          for (Value const& item : value.listed()) all.items.push_back(item);
          value = all;
        }
        table.set(option.name, value);
      });
  if (option.type == Option::Type::truth_or_path) added->expected(0, 1);
  return is_repeated(option) ? added->take_all() : added;
}

std::string with_flags(std::string message) {
  std::map<std::string, std::string> flags{{"above", "--inside above"},
                                           {"below", "--inside below"},
                                           {"field", "--formula"},
                                           {"bodies", "--bodies"}};
  for (plan::Options const* const options :
       {&plan::bodies_kind().options, &plan::input_options(), &plan::surface_kind().options}) {
    for (Option const& option : *options) {
      if (!flags_of(option).empty()) flags[option.name] = main_flag_of(option);
    }
  }
  std::string const mark = "option ";
  for (std::size_t at = message.find(mark); at != std::string::npos; at = message.find(mark, at + 1)) {
    std::size_t const start = at + mark.size();
    std::string const name =
        message.substr(start, message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.", start) - start);
    if (flags.count(name) == 0) continue;
    bool const has_value = message.compare(start + name.size(), 3, " = ") == 0;
    message.replace(at, mark.size() + name.size() + (has_value ? 2 : 0), flags[name]);
  }
  return message;
}

}  // namespace isoblock::cli
