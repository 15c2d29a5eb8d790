#pragma once

#include <isoblock/detail/passes/host/vertex_batch.hpp>

namespace isoblock::detail::host {

/// The two samples whose difference gives the slope at a third along one axis. Where one is not there, the
/// third stands in for it.
struct Stencil {
  Address before;
  Address after;
  double width;
};

template <int Dim, class Addresses>
class Stencils {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Stencils(Addresses const& memory, TileCoordinates<Dim> const& coordinates)
      : memory_(memory), coordinates_(coordinates) {}

  /// Of the sample `at`, which lies at `centre`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Stencil of(Local<Dim> const& at, Address centre, int s) const {
    Address const before = memory_.of(stepped(at, s, -1));
    Address const after = memory_.of(stepped(at, s, 1));
    return {
        before != 0 ? before : centre, after != 0 ? after : centre,
        coordinates_.at(s, at[s] + (after != 0 ? 1 : 0)) - coordinates_.at(s, at[s] - (before != 0 ? 1 : 0))};
  }

 private:
  Addresses const& memory_;
  TileCoordinates<Dim> const& coordinates_;
};

/// In one array, they depend only on the place along their axis.
template <int Dim>
class Stencils<Dim, GridAddresses<Dim>> {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the places that have a sample are filled
  KOKKOS_FORCEINLINE_FUNCTION Stencils(GridAddresses<Dim> const& memory,
                                       TileCoordinates<Dim> const& coordinates) {
    for (int s = 0; s < Dim; ++s) {
      for (int step = 0; step <= least(memory.highest[s], Shape<Dim>::extent(s)); ++step) {
        int const back = step == memory.lowest[s] ? 0 : -1;
        int const on = step == memory.highest[s] ? 0 : 1;
        before_[s][step] = back * memory.strides[s];
        after_[s][step] = on * memory.strides[s];
        widths_[s][step] = coordinates.at(s, step + on) - coordinates.at(s, step + back);
      }
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Stencil of(Local<Dim> const& at, Address centre, int s) const {
    return {centre + before_[s][at[s]], centre + after_[s][at[s]], widths_[s][at[s]]};
  }

 private:
  template <class T>
  using Table = Kokkos::Array<Kokkos::Array<T, 33>, Dim>;

  Table<Address> before_;
  Table<Address> after_;
  Table<double> widths_;
};

/// `TileEdge::slopes` of a stored field for a batch of vertices, in storage axes, with the divisions in a
/// loop that vectorises. Beside a sample that is not finite, neither is the result.
template <int Dim>
class Slopes {
 public:
  /// `memory` must have a margin, and `batch` the addresses in it.
  template <class T, class Addresses>
  ISOBLOCK_LOOP void fill(Addresses const& memory, VertexBatch<Dim> const& batch,
                          TileCoordinates<Dim> const& coordinates) {
    Stencils<Dim, Addresses> const stencils(memory, coordinates);
    // The weights have brought most samples into the cache, but not those beyond the tile's floor and top.
    Address const up = memory.usual_strides()[Dim - 1];
    int const total = batch.count;
    auto const prefetch = [&](int n) {
      prefetch_at(batch.addresses[0][least(n, total - 1)] - up);
      prefetch_at(batch.addresses[1][least(n, total - 1)] + up);
    };
    for (int n = 0; n < least(int{chunk}, total); ++n) prefetch(n);
    for (int first = 0; first < total; first += chunk) {
      int const count = least(total - first, int{chunk});
      for (int n = 0; n < padded(count); ++n) {
        for (int s = 0; s < Dim; ++s) {
          ends_[0][s][n] = batch.starts[s][first + n];
          ends_[1][s][n] = static_cast<std::uint16_t>(ends_[0][s][n] + (batch.axes[first + n] == s ? 1 : 0));
        }
      }
      for (int n = 0; n < count; ++n) {
        prefetch(first + chunk + n);
        for (int end = 0; end < 2; ++end) {
          Local<Dim> const at = generate<Dim>([&](int s) -> int { return ends_[end][s][n]; });
          for (int s = 0; s < Dim; ++s) {
            Stencil const stencil = stencils.of(at, batch.addresses[end][first + n], s);
            rises_[end][s][n] = static_cast<double>(*pointer_to<T>(stencil.after)) -
                                static_cast<double>(*pointer_to<T>(stencil.before));
            widths_[end][s][n] = stencil.width;
          }
        }
      }
      divide(&batch.weights[first], first, count);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double const* along(int s) const { return slopes_[s].data(); }

 private:
  static constexpr int chunk = 48;
  /// By the edge's end, and by axis.
  template <class T>
  using Columns = Kokkos::Array<Kokkos::Array<Kokkos::Array<T, chunk>, Dim>, 2>;

  ISOBLOCK_LOOP void divide(double const* __restrict__ weights, int first, int count) {
    for (int s = 0; s < Dim; ++s) {
      for (int end = 0; end < 2; ++end) {
        for (int n = count; n < padded(count); ++n) rises_[end][s][n] = widths_[end][s][n] = 1;
      }
      for (int n = 0; n < padded(count); ++n) {
        double const lower = rises_[0][s][n] / widths_[0][s][n];
        double const upper = rises_[1][s][n] / widths_[1][s][n];
        double const blended = lower + product_in_vectors(weights[n], upper - lower);
        slopes_[s][first + n] =
            choose_bits(weights[n] == 0, lower, choose_bits(weights[n] == 1, upper, blended));
      }
    }
  }

  alignas(64) Columns<double> rises_;
  Columns<double> widths_;
  Kokkos::Array<typename VertexBatch<Dim>::template Column<double>, Dim> slopes_;
  Columns<std::uint16_t> ends_;
};

}  // namespace isoblock::detail::host
