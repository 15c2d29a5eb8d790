#pragma once

// Messages and remarks. They name an option as `option slice` or `option slice = 0,:`, which a front end may
// spell in its own way.

#include "../io/extension.hpp"
#include "../io/read/errors.hpp"

#include <functional>
#include <string_view>

namespace isoblock::plan {

using io::extension_of;
using io::reading::joined;
using io::reading::reason_of;
using io::reading::refuse;
using io::reading::text;

/// The shortest text that reads back as `value`.
std::string exact(double value);

/// Names from a file may hold any bytes. This keeps them on one line, and valid UTF-8.
std::string printable(std::string_view name);

template <class Items, class Item>
bool contains(Items const& items, Item const& item) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

/// The end of a message on a name that is not among `known`. It is empty if those are none.
std::string nearest_of(std::string const& name, std::vector<std::string> const& known);

/// A mistake whose message says where it is. It is printable, and may have lines that point into a formula.
struct PlacedMistake : std::invalid_argument {
  /// `place` is empty where the plan came from no text.
  PlacedMistake(std::string const& place, std::string const& reason);
};

template <class... Parts>
[[noreturn]] void refuse_at(std::string const& place, Parts const&... parts) {
  throw PlacedMistake(place, printable(text(parts...)));
}

/// Runs `work`, and gives `place` to a mistake that has none.
void placing(std::string const& place, std::function<void()> const& work);

/// What is worth saying of a result, each thing once.
struct Remarks {
  std::vector<std::string> lines;  ///< Each starts with "note: " or "warning: ".

  void note(std::string const& remark) { add("note: " + printable(remark)); }
  void warn(std::string const& remark) { add("warning: " + printable(remark)); }
  void include(std::vector<std::string> const& warnings, std::vector<std::string> const& notes = {});
  void add(std::string const& line);
};

}  // namespace isoblock::plan
