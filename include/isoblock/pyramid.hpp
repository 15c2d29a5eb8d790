#pragma once

#include <isoblock/detail/backend/launch.hpp>
#include <isoblock/domain/grid.hpp>
#include <isoblock/field/pruned.hpp>

namespace isoblock {
namespace detail {

struct alignas(8) Extremes {
  float lowest = HUGE_VALF;
  float highest = -HUGE_VALF;

  KOKKOS_FORCEINLINE_FUNCTION void include(Extremes const& other) {
    lowest = least(lowest, other.lowest);
    highest = greatest(highest, other.highest);
  }

  /// Bounds that are floats: the sample itself if it surely is one, and else the floats round it.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Extremes of(T sample) {
    auto const near = static_cast<float>(sample);
    if constexpr (std::is_same_v<T, float> || sizeof(T) <= 2) {
      return {near, near};
    } else {
      return {Kokkos::nextafter(near, -HUGE_VALF), Kokkos::nextafter(near, HUGE_VALF)};
    }
  }
};

/// A grid of bricks. Brick `b` of width `w` covers the samples `w b - 1` to `w b + w`, which is how the boxes
/// of a descent overlap, so that each of these is a union of whole bricks.
template <int Dim>
struct Storey {
  static constexpr int finest_shift = Dim == 3 ? 2 : Dim == 2 ? 3 : 6;

  Index<Dim> bricks;
  int shift;
  std::int64_t offset;

  KOKKOS_FUNCTION static Storey finest(Index<Dim> const& extents) {
    Storey storey{{}, finest_shift, 0};
    for (int a = 0; a < Dim; ++a) storey.bricks[a] = ((extents[a] - 1) >> finest_shift) + 1;
    return storey;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const {
    std::int64_t count = 1;
    for (int a = 0; a < Dim; ++a) count *= bricks[a];
    return count;
  }

  [[nodiscard]] KOKKOS_FUNCTION Storey next() const {
    Storey coarser{{}, shift + 1, offset + size()};
    for (int a = 0; a < Dim; ++a) coarser.bricks[a] = (bricks[a] + 1) / 2;
    return coarser;
  }

  /// The extremes of the bricks `first` to `last`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Extremes over(Extremes const* all, Index<Dim> const& first,
                                                          Index<Dim> const& last) const {
    Extremes found;
    for_each_index(first, last, [&](Index<Dim> const& brick) {
      std::int64_t n = 0;
      for (int a = Dim - 1; a >= 0; --a) n = n * bricks[a] + brick[a];
      found.include(all[offset + n]);
    });
    return found;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_index(Index<Dim> const& first, Index<Dim> const& last,
                                                         Visit visit) {
    Index<Dim> index = first;
    for (bool more = true; more;) {
      visit(index);
      more = false;
      for (int a = 0; a < Dim; ++a) {
        if (more) continue;
        more = index[a] < last[a];
        index[a] = more ? index[a] + 1 : first[a];
      }
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index<Dim> brick(std::int64_t n) const {
    Index<Dim> place{};
    for (int a = 0; a < Dim; ++a) {
      place[a] = n % bricks[a];
      n /= bricks[a];
    }
    return place;
  }
};

template <int Dim, class Reader>
struct BoundSamples {
  GridLocator<Dim> locator;
  Reader reader;
  Index<Dim> extents;
  Storey<Dim> storey;
  Extremes* all;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return storey.size(); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t n) const {
    Index<Dim> first = storey.brick(n);
    Index<Dim> last{};
    for (int a = 0; a < Dim; ++a) {
      last[a] = least((first[a] + 1) << storey.shift, extents[a] - 1);
      first[a] = greatest<std::int64_t>((first[a] << storey.shift) - 1, 0);
    }
    Extremes found;
    Storey<Dim>::for_each_index(first, last, [&](Index<Dim> const& index) {
      auto const value = read(reader, locator.at_index(index));
      if (!is_missing(value)) found.include(Extremes::of(number_of(value)));
    });
    all[n] = found;
  }
};

template <int Dim>
struct BoundBricks {
  Storey<Dim> finer;
  Extremes* all;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const { return finer.next().size(); }

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    Storey<Dim> const storey = finer.next();
    Index<Dim> first = storey.brick(n);
    Index<Dim> last{};
    for (int a = 0; a < Dim; ++a) {
      first[a] *= 2;
      last[a] = least(first[a] + 1, finer.bricks[a] - 1);
    }
    all[storey.offset + n] = finer.over(all, first, last);
  }
};

}  // namespace detail

/// The least and greatest sample of a field in boxes of every size: a predicate for any number of levels. It
/// takes about 0.15 bytes a sample, and describes the field as it was when it was built.
template <int Dim, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Pyramid {
 public:
  /// Reads the field once. It does not wait.
  /// @param exec The instance that does the work.
  /// @param grid The pyramid serves this grid and its windows.
  /// @param field The samples on it.
  /// @throws std::invalid_argument if `field` does not fit `grid`.
  template <class ExecutionSpace, class Coordinates, class Field>
  Pyramid(ExecutionSpace const& exec, Grid<Dim, Coordinates> const& grid, Field const& field)
      : start_(grid.start()), extents_(grid.extents()) {
    auto const reader = detail::reader_for<ExecutionSpace>(field, grid);
    Storey const finest = Storey::finest(extents_);
    Storey top = finest;
    while (top.size() > 1) top = top.next();
    extremes_ = decltype(extremes_)(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("isoblock::pyramid")),
        top.offset + 1);
    detail::BoundSamples<Dim, std::decay_t<decltype(reader)>> const bottom{
        detail::DomainAccess<Grid<Dim, Coordinates>>::locator(grid), reader, extents_, finest,
        extremes_.data()};
    detail::launch_elementwise("isoblock::build_pyramid", exec, bottom, bottom.size());
    for (Storey storey = finest; storey.size() > 1; storey = storey.next()) {
      detail::BoundBricks<Dim> const above{storey, extremes_.data()};
      detail::launch_elementwise("isoblock::build_pyramid", exec, above, above.size());
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Box<Dim> const& box, double level) const {
    constexpr std::int64_t most_bricks = 16;
    for (Storey storey = Storey::finest(extents_);; storey = storey.next()) {
      Index<Dim> first{};
      Index<Dim> last{};
      std::int64_t bricks = 1;
      for (int a = 0; a < Dim; ++a) {
        first[a] = brick_of(box.first[a] + 1, a, storey);
        last[a] = detail::greatest(first[a], brick_of(box.last[a] - 1, a, storey));
        bricks *= last[a] - first[a] + 1;
      }
      if (bricks > most_bricks) continue;
      detail::Extremes const found = storey.over(extremes_.data(), first, last);
      return found.lowest <= level && level <= found.highest;
    }
  }

 private:
  friend struct detail::PredicateAccess<Pyramid>;
  using Storey = detail::Storey<Dim>;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t brick_of(std::int64_t index, int axis,
                                                                  Storey const& storey) const {
    return detail::greatest<std::int64_t>(0, detail::least(index - start_[axis], extents_[axis] - 1)) >>
           storey.shift;
  }

  Index<Dim> start_;
  Index<Dim> extents_;
  Kokkos::View<detail::Extremes*, MemorySpace> extremes_;
};

template <class ExecutionSpace, int Dim, class Coordinates, class Field>
Pyramid(ExecutionSpace const&, Grid<Dim, Coordinates> const&, Field const&)
    -> Pyramid<Dim, typename ExecutionSpace::memory_space>;

template <int Dim, class MemorySpace>
struct detail::PredicateAccess<Pyramid<Dim, MemorySpace>> {
  template <class ExecutionSpace, class Domain>
  static void check(Pyramid<Dim, MemorySpace> const& pyramid, Domain const& grid) {
    static_assert(Kokkos::SpaceAccessibility<ExecutionSpace, MemorySpace>::accessible,
                  "isoblock: the execution space cannot read this pyramid; build it with that space");
    for (int a = 0; a < Dim; ++a) {
      std::int64_t const first = grid.start()[a] - pyramid.start_[a];
      require(first >= 0 && first + grid.extents()[a] <= pyramid.extents_[a],
              "pyramid does not cover the grid");
    }
  }
};

}  // namespace isoblock
