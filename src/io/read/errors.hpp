#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace isoblock::io::reading {

template <class... Parts>
std::string text(Parts const&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());  // A program may have set one that groups digits.
  (stream << ... << parts);
  return stream.str();
}

/// Rejects a file or an option.
template <class... Parts>
[[noreturn]] void refuse(Parts const&... parts) {
  throw std::invalid_argument(text("isoblock: ", parts...));
}

/// The refusal of an array that holds no numbers, which those who only look for coordinates pass over.
struct NotNumbers : std::invalid_argument {
  explicit NotNumbers(std::string const& reason) : std::invalid_argument("isoblock: " + reason) {}
};

/// An error's message without the library's name, to be part of another.
inline std::string reason_of(std::exception const& error) {
  std::string const prefix = "isoblock: ";
  std::string const message = error.what();
  return message.rfind(prefix, 0) == 0 ? message.substr(prefix.size()) : message;
}

template <class Items>
std::string joined(Items const& items, char const* separator) {
  std::string all;
  char const* before = "";
  for (auto const& item : items) {
    all += text(before, item);
    before = separator;
  }
  return all;
}

/// Names in quotes, and only the first of many.
inline std::string listing(std::vector<std::string> names) {
  constexpr std::size_t max_listed = 30;
  std::size_t const count = names.size();
  names.resize(std::min(count, max_listed));
  std::string const more = text(" and ", count - names.size(), " more");
  return text("'", joined(names, "', '"), "'", count > names.size() ? more : "");
}

inline std::string lower_case(std::string word) {
  for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

inline bool is_any_of(std::string const& word, std::initializer_list<char const*> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

/// The end of an array's path.
inline std::string base_name(std::string const& path) { return path.substr(path.rfind('/') + 1); }

/// The group that holds an array or a group, with no slash at its end: that of `/f` is empty.
inline std::string group_of(std::string const& path) {
  return path.substr(0, path.rfind('/') == std::string::npos ? 0 : path.rfind('/'));
}

inline std::string shape_text(std::vector<std::int64_t> const& shape) {
  return text('(', joined(shape, ", "), ')');
}

}  // namespace isoblock::io::reading
