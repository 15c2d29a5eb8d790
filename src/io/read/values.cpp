// From stored values to meant ones: missing data, scale and offset.

#include "array.hpp"
#include "errors.hpp"

#include <isoblock/detail/support/huge_pages.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace isoblock::io {
namespace reading {
namespace {

template <class T>
std::vector<T>& resized(SampleData& samples, std::size_t count) {
  auto const* held = std::get_if<std::vector<T>>(&samples.values);
  // Growing in place would hold the old memory and twice the new at once.
  if (held == nullptr || held->capacity() < count) samples.values.emplace<std::vector<T>>();
  auto& values = std::get<std::vector<T>>(samples.values);
  if (values.capacity() < count) detail::reserve_fresh(values, count);
  values.resize(count);
  return values;
}

bool is_valid(long double stored, Packing const& packing) {
  return !(stored < packing.least_valid || stored > packing.greatest_valid);
}

template <class T>
void unpack(std::vector<T>& values, ArrayHeader const& header) {
  Packing const& packing = header.packing;
  for (long double const missing : packing.missing) {
    if (std::isfinite(missing) && std::abs(missing) > std::numeric_limits<T>::max()) continue;
    auto const marker = static_cast<T>(missing);
    if (marker != missing) continue;
    std::replace(values.begin(), values.end(), marker, std::numeric_limits<T>::quiet_NaN());
  }
  if (packing.is_unsigned) {
    T const wrap = std::ldexp(T{1}, 8 * header.type.bytes);
    for (T& value : values) value += value < 0 ? wrap : 0;
  }
  if (!packing.has_valid_range()) return;
  for (T& value : values) {
    if (!is_valid(value, packing)) value = std::numeric_limits<T>::quiet_NaN();
  }
}

/// `values` holds the bits of 64-bit integers.
template <class Integer>
void unpack_integers(std::vector<double>& values, Packing const& packing, bool round_down) {
  double const beyond = std::numeric_limits<double>::infinity();
  for (double& value : values) {
    Integer stored = 0;
    std::memcpy(&stored, &value, sizeof stored);
    auto const exact = static_cast<long double>(stored);
    value = static_cast<double>(stored);
    if (round_down ? value > exact : value < exact)
      value = std::nextafter(value, round_down ? -beyond : beyond);
    if (!is_valid(exact, packing) ||
        std::find(packing.missing.begin(), packing.missing.end(), exact) != packing.missing.end()) {
      value = std::numeric_limits<double>::quiet_NaN();
    }
  }
}

/// `values` holds pairs, and keeps one number of each.
void take_part(std::vector<double>& values, ArrayHeader const& header) {
  if (header.part == Part::none) refuse("'", header.name, "' holds complex numbers, where real ones belong");
  for (std::size_t n = 0; 2 * n < values.size(); ++n) {
    double const real = values[2 * n] * header.packing.scale;
    double const imag = values[2 * n + 1] * header.packing.scale;
    values[n] = header.part == Part::real ? real : header.part == Part::imag ? imag : std::hypot(real, imag);
  }
  values.resize(values.size() / 2);
}

void read_unpacked(StoredArray const& array, Selection const& selection, bool round_down,
                   SampleData& samples) {
  ArrayHeader const& header = array.header();
  auto const count = static_cast<std::size_t>(sample_count(selection));
  if (fits_float(header)) {
    auto& values = resized<float>(samples, count);
    array.read(selection, Number::float32, values.data());
    unpack(values, header);
    return;
  }
  auto& values = resized<double>(samples, header.type.is_complex ? 2 * count : count);
  if (header.type.is_complex) {
    array.read(selection, Number::float64, values.data());
    return take_part(values, header);
  }
  if (header.type.kind() == NumberKind::floating || header.type.bytes <= 4) {
    array.read(selection, Number::float64, values.data());
    unpack(values, header);
  } else if (header.type.kind() == NumberKind::signed_integer) {
    array.read(selection, Number::int64, values.data());
    unpack_integers<std::int64_t>(values, header.packing, round_down);
  } else {
    array.read(selection, Number::uint64, values.data());
    unpack_integers<std::uint64_t>(values, header.packing, round_down);
  }
  if (header.packing.rescales()) {
    for (double& value : values) value = value * header.packing.scale + header.packing.offset;
  }
}

template <class T>
void widen(FiniteRange& range, T const* values, std::size_t count) {
  double low = range.empty() ? std::numeric_limits<double>::infinity() : range.least;
  double high = range.empty() ? -std::numeric_limits<double>::infinity() : range.greatest;
  for (std::size_t n = 0; n < count; ++n) {
    double const value = values[n];
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low <= high) range = {low, high};
}

}  // namespace

bool fits_float(ArrayHeader const& header) {
  return !header.packing.rescales() && !header.type.is_complex &&
         header.type.bytes <= (header.type.kind() == NumberKind::floating ? 4 : 2);
}

void read_values(StoredArray const& array, Selection const& selection, bool round_down, SampleData& samples) {
  ArrayHeader const& header = array.header();
  std::vector<std::vector<bool>> found;
  for (Gaps const& gaps : header.gaps) {
    std::vector<bool> const& flags = found.emplace_back(gaps.find(selection));
    if (!gaps.value && std::count(flags.begin(), flags.end(), true) > 0)
      refuse("'", header.name, "' ", gaps.cause);
  }
  read_unpacked(array, selection, round_down, samples);
  for (std::size_t kind = 0; kind < found.size(); ++kind) {
    std::visit(
        [&](auto& values) {
          for (std::size_t n = 0; n < found[kind].size(); ++n) {
            if (found[kind][n])
              values[n] = static_cast<std::decay_t<decltype(values[n])>>(*header.gaps[kind].value);
          }
        },
        samples.values);
  }
}

std::vector<double> read_doubles(StoredArray const& array, Selection const& selection) {
  SampleData samples;
  read_values(array, selection, false, samples);
  return std::visit([](auto const& values) { return std::vector<double>(values.begin(), values.end()); },
                    samples.values);
}

}  // namespace reading

void FiniteRange::include(SampleData const& samples) {
  std::visit([this](auto const& values) { reading::widen(*this, values.data(), values.size()); },
             samples.values);
}

void FiniteRange::include(MappedSamples const& samples) {
  std::visit([&](auto const& values) { reading::widen(*this, values.get(), samples.count); }, samples.values);
}

}  // namespace isoblock::io
