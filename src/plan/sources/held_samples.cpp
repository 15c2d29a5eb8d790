#include "held_samples.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace isoblock::plan {
namespace {

template <class T>
double estimate_crossings(T const* values, std::size_t count, runtime::Index const& strides,
                          std::vector<double> levels) {
  constexpr std::size_t most_probes = 1 << 12;
  constexpr std::size_t samples_a_probe = 64;
  std::size_t const probes = std::min(count / samples_a_probe + 1, most_probes);
  std::sort(levels.begin(), levels.end());
  // At even steps, the probes could keep to a few columns. The same samples give the same estimate.
  std::mt19937_64 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  double crossed = 0;
  for (std::size_t probe = 0; probe < probes; ++probe) {
    std::size_t const n = random() % count;
    for (std::int64_t const stride : strides) {
      if (n + stride >= count) continue;
      auto const [low, high] = std::minmax(values[n], values[n + stride]);
      if (!(low < high)) continue;
      crossed += static_cast<double>(std::upper_bound(levels.begin(), levels.end(), high) -
                                     std::lower_bound(levels.begin(), levels.end(), low));
    }
  }
  return crossed * static_cast<double>(count) / static_cast<double>(probes);
}

}  // namespace

bool HeldSamples::map(std::optional<io::FieldReader> const& file, io::SampleBox const& part) {
  constexpr std::int64_t least_samples = 1 << 18;
  mapped.reset();
  if (!file || part.count[0] * part.count[1] * part.count[2] < least_samples) return false;
  mapped = file->map(part);
  if (mapped) copy = {};
  return mapped.has_value();
}

double HeldSamples::estimate_vertices(std::vector<double> const& levels) const {
  if (mapped) {
    return std::visit(
        [&](auto const& values) {
          return estimate_crossings(values.get(), mapped->count, mapped->strides, levels);
        },
        mapped->values);
  }
  return std::visit(
      [&](auto const& values) {
        return estimate_crossings(values.data(), values.size(), copy.strides, levels);
      },
      copy.values);
}

runtime::Field field_of(HeldSamples const& samples, runtime::Index const& extents,
                        runtime::Index const& first) {
  if (!samples.mapped) return field_of(samples.copy, extents, first);
  runtime::Index const& strides = samples.mapped->strides;
  std::int64_t const offset =
      std::inner_product(first.begin(), first.end(), strides.begin(), std::int64_t{0});
  return std::visit(
      [&](auto const& values) {
        return runtime::Field{detail::number_for<std::decay_t<decltype(*values)>>(),
                              runtime::Space::host,
                              {{values.get() + offset, extents, strides}}};
      },
      samples.mapped->values);
}

}  // namespace isoblock::plan
