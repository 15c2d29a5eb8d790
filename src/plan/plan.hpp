#pragma once

// A plan as plain data, and the options that it may have.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace isoblock::plan {

class Ranks;

/// What TOML holds, wherever it came from. The plan itself is a table.
struct Value {
  enum class Kind { truth, number, word, list, table };

  Kind kind = Kind::table;
  long double number = 0;  ///< It holds every 64-bit integer. For a truth, 0 or 1.
  std::string word{};
  std::vector<Value> items{};  ///< Of a list or a table, as they were written.
  std::string name{};          ///< In its table.
  std::string place{};         ///< For messages: the file and the line.
  bool is_guess = false;       ///< A front end chose it, since the user did not.

  static Value of_truth(bool truth) { return {Kind::truth, truth ? 1.0L : 0.0L}; }
  static Value of(long double number) { return {Kind::number, number}; }
  static Value of(std::string word) { return {Kind::word, 0, std::move(word)}; }
  template <class T>
  static Value of(std::vector<T> const& all) {
    Value list{Kind::list};
    for (T const& one : all) list.items.push_back(of(one));
    return list;
  }

  /// In a table, by a name such as `picture.size`. Null if it is not there.
  [[nodiscard]] Value const* find(std::string const& path) const;
  /// Adds to a table, by such a name.
  void set(std::string const& path, Value value);

  [[nodiscard]] bool is_whole() const { return number == std::floor(number) && std::abs(number) < 0x1p63L; }

  /// A list's items, or else this value alone.
  [[nodiscard]] std::vector<Value> listed() const { return kind == Kind::list ? items : std::vector{*this}; }
  [[nodiscard]] std::vector<std::string> words() const;
  template <class T = double>
  [[nodiscard]] std::vector<T> numbers() const {
    std::vector<T> all;
    for (Value const& item : listed()) all.push_back(static_cast<T>(item.number));
    return all;
  }
};

/// `name` is the file's, for messages. Without one, a value's place is the keys that lead to it.
Value parse_toml(std::string const& source, std::string const& name = "");
/// It is collective: the first rank reads the file.
Value read_plan(std::string const& path, Ranks const& ranks);
std::string toml_text(Value const& plan);

/// One option, for TOML, flags and keywords alike.
struct Option {
  enum class Type { truth, whole, number, number_or_nan, word, path, truth_or_path, bytes };
  static constexpr std::size_t any_count = ~std::size_t{0};

  char const* name;
  Type type;
  char const* placeholder;  ///< What stands for its value in the help.
  char const* help;
  std::optional<Value> fallback{};
  std::vector<std::string> choices{};
  std::size_t least_count = 1;
  std::size_t most_count = 1;
  long double low = -HUGE_VALL;
  long double high = HUGE_VALL;
  bool must_rise = false;
  bool may_have_names = false;  ///< It may be a table, with such a value under each name.
  char const* flag = nullptr;   ///< Its spellings on the command line, where not its name; empty for none.

  // clang-format off
  Option& or_else(Value value) { fallback = std::move(value); return *this; }
  Option& among(std::vector<std::string> words) { choices = std::move(words); return *this; }
  Option& count(std::size_t least, std::size_t most) { least_count = least; most_count = most; return *this; }
  Option& within(long double least, long double most = HUGE_VALL) { low = least; high = most; return *this; }
  Option& rising() { must_rise = true; return *this; }
  Option& by_name() { may_have_names = true; return *this; }
  Option& spelt(char const* flags) { flag = flags; return *this; }
  // clang-format on
};
using Options = std::vector<Option>;

/// A table of a plan, checked against its options.
class Settings {
 public:
  /// Refuses an unknown key, and a value that does not suit its option. `options` must outlive this.
  Settings(Value table, Options const& options);

  [[nodiscard]] std::string const& place() const { return table_.place; }
  /// Whether it was given, and not as `false`.
  [[nodiscard]] bool has(std::string const& name) const;
  /// What was given, or else the option's default, or else an empty list.
  [[nodiscard]] Value const& operator[](std::string const& name) const;

 private:
  Value table_;
  Options const* options_;
};

/// Refuses a value that does not suit its option.
void check_value(Value const& value, Option const& option);

/// `1000000`, `512M`, `1.5GiB` or `2GB`. Nothing if it is no size above 0.
std::optional<double> bytes_in(Value const& size);

}  // namespace isoblock::plan
