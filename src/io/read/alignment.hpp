#pragma once

// Brings an array to the samples of a field, where it is reversed, shifted or staggered.

#include "array.hpp"

namespace isoblock::io::reading {

/// A sample that lies `weight` of the way from one stored sample to another.
struct Tap {
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  double weight = 0;
};

using Taps = std::vector<Tap>;

/// Replaces the samples along one axis of a box, whose last axis is the fastest, by one for each tap.
void apply_taps(Taps const& taps, std::size_t axis, std::vector<std::int64_t>& counts,
                std::vector<double>& values);

/// The stored samples that `span` of the taps are, if they are evenly spaced ones. Its step may be negative.
std::optional<Span> as_span(Taps const& taps, Span const& span);

struct Alignment {
  std::vector<int> matches;  ///< For each axis of the field, that of the array, or -1.
  std::vector<Taps> taps;    ///< For each axis of the array. Empty where it has the field's own samples.
  bool averages = false;
  bool extrapolates = false;  ///< By half a cell, where the field's outermost samples lie beyond the array's.
  std::string problem;        ///< If not empty, why the array does not fit.
};

/// By the positions of both, if it may `use_positions` and they have some, and else by their lengths.
Alignment align(ArrayHeader const& field, Selection const& selection, ArrayHeader const& array,
                bool use_positions);

/// An array's meant values on the field's samples. Its axes keep their order, and take the field's labels.
ArrayPointer resampled(ArrayPointer array, ArrayHeader const& field, Alignment const& alignment,
                       bool round_down);

}  // namespace isoblock::io::reading
