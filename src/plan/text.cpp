#include "text.hpp"

#include "../io/write/output_text.hpp"

#include <iomanip>
#include <locale>
#include <numeric>

namespace isoblock::plan {
namespace {

/// How many letters must be added, dropped or changed.
std::size_t edits_between(std::string const& from, std::string const& to) {
  std::vector<std::size_t> edits(to.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (char const letter : from) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t n = 1; n < edits.size(); ++n) {
      std::size_t const changed = diagonal + (letter == to[n - 1] ? 0 : 1);
      diagonal = edits[n];
      edits[n] = std::min({changed, edits[n] + 1, edits[n - 1] + 1});
    }
  }
  return edits.back();
}

}  // namespace

std::string exact(double value) { return detail::shortest_text(value); }

std::string printable(std::string_view name) {
  auto const& utf8 = std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
  std::string shown;
  while (!name.empty()) {
    std::mbstate_t state{};
    auto const length =
        static_cast<std::size_t>(utf8.length(state, name.data(), name.data() + name.size(), 1));
    if (int const code = static_cast<unsigned char>(name[0]); code < 0x20 || code == 0x7f) {
      shown += text("\\x", std::hex, std::setfill('0'), std::setw(2), code);
    } else {
      shown += length > 0 ? name.substr(0, length) : "\xEF\xBF\xBD";
    }
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string nearest_of(std::string const& name, std::vector<std::string> const& known) {
  constexpr std::size_t compared_letters = 100;
  auto const distance = [&name](std::string const& other) {
    using io::reading::lower_case;
    return edits_between(lower_case(name.substr(0, compared_letters)), lower_case(other));
  };
  auto const nearest = std::min_element(
      known.begin(), known.end(), [&](auto const& a, auto const& b) { return distance(a) < distance(b); });
  return known.empty() ? "" : text("; the nearest known name is '", *nearest, "'");
}

PlacedMistake::PlacedMistake(std::string const& place, std::string const& reason)
    : std::invalid_argument(text("isoblock: ", printable(place), place.empty() ? "" : ": ", reason)) {}

void placing(std::string const& place, std::function<void()> const& work) {
  try {
    work();
  } catch (PlacedMistake const&) {
    throw;
  } catch (std::invalid_argument const& error) {
    refuse_at(place, reason_of(error));
  }
}

void Remarks::include(std::vector<std::string> const& warnings, std::vector<std::string> const& notes) {
  for (std::string const& remark : warnings) warn(remark);
  for (std::string const& remark : notes) note(remark);
}

void Remarks::add(std::string const& line) {
  if (!contains(lines, line)) lines.push_back(line);
}

}  // namespace isoblock::plan
