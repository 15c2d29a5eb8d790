#include "slice.hpp"

#include "errors.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <string_view>

namespace isoblock::io::reading {
namespace {

std::string_view trimmed(std::string_view word) {
  auto const first = word.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return word.substr(first, word.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string_view> split(std::string_view list, char separator) {
  std::vector<std::string_view> words;
  for (auto end = list.find(separator); end != std::string_view::npos; end = list.find(separator)) {
    words.push_back(trimmed(list.substr(0, end)));
    list.remove_prefix(end + 1);
  }
  words.push_back(trimmed(list));
  return words;
}

class SliceParser {
 public:
  SliceParser(std::string const& slice, std::vector<std::int64_t> const& shape)
      : slice_(slice), shape_(shape) {}

  [[nodiscard]] Selection parse() const {
    std::vector<std::string_view> const entries = one_entry_an_axis();
    Selection selection;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      auto const parts = split(entries[axis], ':');
      if (parts.size() > 3) fail("has too many colons in '", entries[axis], "'");
      selection.push_back(parts.size() == 1 ? index(parts[0], axis) : range(parts, axis));
    }
    return selection;
  }

 private:
  template <class... Parts>
  [[noreturn]] void fail(Parts const&... parts) const {
    refuse("option slice '", slice_, "' ", parts..., "; the field's shape is ", shape_text(shape_));
  }

  [[nodiscard]] std::vector<std::string_view> one_entry_an_axis() const {
    std::string_view list = trimmed(slice_);
    if (list.size() > 2 && list.front() == '[' && list.back() == ']') list = list.substr(1, list.size() - 2);
    auto entries = split(list.empty() ? "..." : list, ',');
    if (entries.size() > 1 && entries.back().empty()) entries.pop_back();
    if (std::count(entries.begin(), entries.end(), "...") > 1) fail("has more than one '...'");
    auto rest = std::find(entries.begin(), entries.end(), "...");
    if (rest != entries.end()) rest = entries.erase(rest);
    if (entries.size() > shape_.size()) fail("has ", entries.size(), " entries for ", shape_.size(), " axes");
    entries.insert(rest, shape_.size() - entries.size(), ":");
    return entries;
  }

  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view word) const {
    if (word.empty()) return std::nullopt;
    std::string_view const digits = word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
      fail("has '", word, "' where an integer belongs, as in 0,2:-2,::2");
    }
    // A number too large to parse leaves this value, which lies beyond any axis just the same.
    std::int64_t value = std::numeric_limits<std::int64_t>::max();
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return word[0] == '-' ? -value : value;
  }

  [[nodiscard]] Span index(std::string_view word, std::size_t axis) const {
    auto const value = integer(word);
    if (!value) fail("has an empty entry");
    if (*value < -shape_[axis] || *value >= shape_[axis]) fail("has index ", word, " outside axis ", axis);
    return {*value < 0 ? *value + shape_[axis] : *value, 1, 1};
  }

  [[nodiscard]] Span range(std::vector<std::string_view> const& parts, std::size_t axis) const {
    std::int64_t const extent = shape_[axis];
    std::int64_t const step = parts.size() == 3 ? integer(parts[2]).value_or(1) : 1;
    if (step == 0) fail("has a step of zero");
    std::int64_t const lowest = step > 0 ? 0 : -1;
    std::int64_t const highest = extent + lowest;
    auto const bound = [&](std::string_view word, std::int64_t otherwise) {
      auto const value = integer(word);
      return value ? std::clamp(*value < 0 ? *value + extent : *value, lowest, highest) : otherwise;
    };
    std::int64_t const start = bound(parts[0], step > 0 ? lowest : highest);
    std::int64_t const stop = bound(parts[1], step > 0 ? highest : lowest);
    std::int64_t const length = step > 0 ? stop - start : start - stop;
    if (length <= 0) fail("selects nothing on axis ", axis);
    std::int64_t const stride = std::abs(step);
    std::int64_t const count = (length - 1) / stride + 1;
    return {step > 0 ? start : start - (count - 1) * stride, count, count > 1 ? stride : 1};
  }

  std::string const& slice_;
  std::vector<std::int64_t> const& shape_;
};

}  // namespace

Selection parse_slice(std::string const& slice, std::vector<std::int64_t> const& shape) {
  return SliceParser(slice, shape).parse();
}

Selection select_all(std::vector<std::int64_t> const& shape) {
  Selection selection;
  for (std::int64_t const extent : shape) selection.push_back({0, extent, 1});
  return selection;
}

std::vector<std::int64_t> counts_of(Selection const& selection) {
  std::vector<std::int64_t> counts;
  for (Span const& span : selection) counts.push_back(span.count);
  return counts;
}

Selection part_of(Selection selection, Selection const& inner) {
  for (std::size_t axis = 0; axis < selection.size(); ++axis)
    selection[axis] = selection[axis].part(inner[axis]);
  return selection;
}

Span span_of(SampleBox const& box, std::size_t axis, std::int64_t extent) {
  Span const span{box.first[axis], box.count[axis], box.step[axis]};
  if (span.first < 0 || span.first >= extent || span.count < 1 || span.step < 1 ||
      span.count - 1 > (extent - 1 - span.first) / span.step) {
    refuse("box must lie within the field, with counts and steps of 1 or more");
  }
  return span;
}

double sample_count(Selection const& selection) {
  double count = 1;
  for (Span const& span : selection) count *= static_cast<double>(span.count);
  return count;
}

std::string slice_text(Selection const& selection, std::vector<std::int64_t> const& shape) {
  std::vector<std::string> entries;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Span const& span = selection[axis];
    std::int64_t const stop = span.first + (span.count - 1) * span.step + 1;
    entries.push_back(span.count == 1             ? text(span.first)
                      : span.count == shape[axis] ? ":"
                                                  : text(span.first, ':', stop, ':', span.step));
  }
  return joined(entries, ",");
}

std::string suggest_slice(Selection selection, std::vector<std::int64_t> const& shape) {
  std::vector<std::size_t> kept;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (selection[axis].count > 1) kept.push_back(axis);
  }
  while (kept.size() > 3) {
    // Times and variables come first, but a short last axis holds the components of a vector.
    std::int64_t const last = selection[kept.back()].count;
    bool const components = last <= 4 && last < selection[kept.front()].count;
    auto const dropped = components ? kept.end() - 1 : kept.begin();
    selection[*dropped].count = 1;
    kept.erase(dropped);
  }
  return slice_text(selection, shape);
}

}  // namespace isoblock::io::reading
