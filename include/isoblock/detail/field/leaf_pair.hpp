#pragma once

#include <isoblock/detail/domain/seam_locator.hpp>
#include <isoblock/detail/field/crossing.hpp>

namespace isoblock::detail {

/// The `Crossing`'s pair of two leaves that share a face, of any refinement levels. On one level it gives the
/// bits that a `TileEdge` does, since another rank may find the same vertex in a tile.
template <class Sampled>
class LeafPair {
 public:
  using sampled_type = Sampled;
  static constexpr int Dim = Sampled::dimension;
  template <class Reader>
  using Samples = Kokkos::Array<typename Reader::value_type, 2>;

  KOKKOS_FORCEINLINE_FUNCTION LeafPair(Sampled const& sampled, SeamLocator<Dim> const& locator,
                                       Site<Dim> const& lower, Site<Dim> const& upper, int axis)
      : sampled_(sampled), locator_(locator), ends_{lower, upper}, axis_(axis) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sampled const& sampled() const { return sampled_; }

  /// On the finer leaf's sheet, where the other end is the place beside it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Edge<Dim> edge() const {
    if (ends_[0].sheet >= ends_[1].sheet) return {ends_[0].global, axis_, ends_[0].sheet};
    return {stepped(ends_[1].global, axis_, -1), axis_, ends_[1].sheet};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Samples<typename Sampled::reader_type> samples() const {
    return samples_of(sampled_.reader);
  }

  template <class Reader>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Samples<Reader> samples_of(Reader const& reader) const {
    return {read(reader, ends_[0]), read(reader, ends_[1])};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double coordinate(int end, int axis) const {
    return place_of(ends_[end], axis);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> place(double weight) const {
    return generate<Dim>([&](int a) { return place_between(coordinate(0, a), coordinate(1, a), weight); });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> slopes(double weight) const {
    Kokkos::Array<Point<Dim>, 2> at_ends{};
    ISOBLOCK_ROLLED
    for (int end = 0; end < 2; ++end) at_ends[end] = slopes_at(choose(end == 0, ends_[0], ends_[1]));
    return generate<Dim>([&](int a) { return blend(at_ends[0][a], at_ends[1][a], weight); });
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double place_of(Site<Dim> const& site, int axis) const {
    return sampled_.geometry.coordinate(axis, pick(site.global, axis), site.sheet);
  }

  /// Differences within the leaf's own level, since a neighbour on another is not in line with it. Only
  /// across a strip that is one leaf wide are those used, corrected by the slopes along the strip.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point<Dim> slopes_at(Site<Dim> const leaf) const {
    double const own_value = to_double(read(sampled_.reader, leaf));
    Point<Dim> found{};
    Word narrow_axes = 0;
    // The axes come twice, so that one copy of the field's reader serves both ways.
    ISOBLOCK_ROLLED
    for (int turn = 0; turn < 2 * Dim; ++turn) {
      int const axis = turn % Dim;
      bool const crosses_levels = turn >= Dim;
      if (crosses_levels && (narrow_axes >> axis & 1) == 0) continue;
      Kokkos::Array<double, 2> values{own_value, own_value};
      Kokkos::Array<double, 2> places{place_of(leaf, axis), place_of(leaf, axis)};
      bool has_neighbour = false;
      ISOBLOCK_ROLLED
      for (int side = 0; side < 2; ++side) {
        Site<Dim> const beside = crosses_levels
                                     ? locator_.site_across(leaf, axis, side)
                                     : locator_.site(leaf.sheet, stepped(leaf.global, axis, 2 * side - 1));
        if (beside.kind == SiteKind::absent) continue;
        double value = to_double(read(sampled_.reader, beside));
        has_neighbour = has_neighbour || !is_missing(value);
        ISOBLOCK_ROLLED
        for (int a = 0; crosses_levels && a < Dim; ++a) {
          if ((narrow_axes >> a & 1) == 0)
            value -= product(found[a], place_of(beside, a) - place_of(leaf, a));
        }
        if (!is_finite(value)) continue;
        values[side] = value;
        places[side] = place_of(beside, axis);
      }
      found[axis] = slope_between(values, places);
      if (!has_neighbour) narrow_axes |= Word{1} << axis;
    }
    return found;
  }

  Sampled const& sampled_;
  SeamLocator<Dim> const& locator_;
  Kokkos::Array<Site<Dim>, 2> ends_;
  int axis_;
};

}  // namespace isoblock::detail
