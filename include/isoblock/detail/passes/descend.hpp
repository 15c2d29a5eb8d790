#pragma once

#include <isoblock/base/box.hpp>
#include <isoblock/detail/backend/scan.hpp>
#include <isoblock/detail/domain/geometry.hpp>
#include <isoblock/detail/domain/subtiles.hpp>
#include <isoblock/detail/passes/round.hpp>
#include <isoblock/detail/support/search.hpp>

// The descent halves boxes of tiles along every axis, step by step, and keeps those that a predicate accepts.
// Its lists stay in the order of a full grid's tiles, so the mesh has the bytes of a run with no predicate.

namespace isoblock::detail {

/// A node's place, packed so that keys sort like tiles.
template <int Dim>
struct NodeKey {
  static constexpr int bits = Dim == 3 ? 21 : 31;
  static constexpr std::int64_t rejected = -1;

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t pack(Local<Dim> const& place) {
    std::int64_t key = 0;
    for (int s = 0; s < Dim; ++s) key += place[s] * (std::int64_t{1} << (bits * s));
    return key;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Local<Dim> unpack(std::int64_t key) {
    Local<Dim> place{};
    for (int s = 0; s < Dim; ++s)
      place[s] = static_cast<int>(key >> (bits * s) & ((std::int64_t{1} << bits) - 1));
    return place;
  }
};

/// Asks a predicate about the cells that touch a box of samples. So all corners of a cut cell are kept.
template <int Dim, class Geometry, class Real, class Predicate>
struct BoxTest {
  Geometry geometry;
  Predicate predicate;
  Order<Dim> order;
  Index<Dim> start;
  Index<Dim> extents;  ///< In storage axes, as are the arguments below.
  double level;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Box<Dim> box(Index<Dim> first, Index<Dim> last) const {
    for (int s = 0; s < Dim; ++s) {
      first[s] = greatest<std::int64_t>(first[s] - 1, 0);
      last[s] = least(last[s] + 1, extents[s] - 1);
    }
    Box<Dim> touching{{}, {}, order.to_world(first), order.to_world(last)};
    for (int a = 0; a < Dim; ++a) {
      touching.first[a] += start[a];
      touching.last[a] += start[a];
      Real const from = coordinate_as<Real>(geometry, a, touching.first[a], 0);
      Real const to = coordinate_as<Real>(geometry, a, touching.last[a], 0);
      touching.lower[a] = least(from, to);
      touching.upper[a] = greatest(from, to);
    }
    return touching;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Index<Dim> const& first, Index<Dim> const& last) const {
    for (int s = 0; s < Dim; ++s) {
      if (first[s] >= extents[s]) return false;
    }
    return predicate(box(first, last), level);
  }
};

/// The shape of a descent: it starts from a full grid of nodes, each `2^(steps - 1)` tiles wide.
template <int Dim>
struct Tree {
  Local<Dim> roots{};
  int root_count = 0;
  int steps = 0;

  Tree() = default;

  Tree(Local<Dim> const& tiles, bool on_device) {
    // A GPU tests this many boxes in the time that it takes to start one more step. In 1D little else takes
    // time.
    double const most_roots = on_device && Dim == 1 ? 131072 : 32768;
    for (double count = most_roots + 1; count > most_roots; ++steps) {
      count = 1;
      for (int s = 0; s < Dim; ++s) {
        roots[s] = ((tiles[s] - 1) >> steps) + 1;
        count *= roots[s];
      }
      root_count = static_cast<int>(least(count, most_roots));
    }
  }
};

template <int Dim>
struct DescentScratch {
  Tree<Dim> tree;
  int node_capacity = 0;
  Kokkos::Array<std::int64_t*, 2> keys{};  ///< Steps use them in turn.
  std::int64_t* candidates = nullptr;
  TileRecord<Dim>* records = nullptr;
  std::uint8_t* subtiles = nullptr;
};

/// One step, as a sequence whose prefix sums compact the accepted children.
template <int Dim, class Test>
struct DescentStep {
  using value_type = int;
  using Key = NodeKey<Dim>;
  static constexpr bool is_slow_to_prepare = true;

  Test test;
  DescentScratch<Dim> scratch;
  Report* report;
  int tile_capacity;
  int step;

  /// After a step that kept more nodes than there is room for, the others go on with those that fit. That
  /// tells the host how much room to make, or that none will do.
  [[nodiscard]] KOKKOS_FUNCTION int parents() const {
    return least(report->nodes[step - 1], scratch.node_capacity);
  }
  [[nodiscard]] KOKKOS_FUNCTION int size() const {
    return step == 0 ? scratch.tree.root_count : parents() << Dim;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> root(int n) const {
    Local<Dim> place{};
    for (int s = 0; s < Dim; ++s) {
      place[s] = n % scratch.tree.roots[s];
      n /= scratch.tree.roots[s];
    }
    return place;
  }

  /// The `n`th child in sorted order. A plane of parents has two planes of children in a row, and so on down.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Local<Dim> child(int n) const {
    std::int64_t const* const keys = pick(scratch.keys, (step - 1) & 1);
    Local<Dim> half{};
    int begin = 0;
    int end = parents();
    for (int s = Dim - 1; s > 0; --s) {
      int const member = begin + (n >> (s + 1));
      std::int64_t const prefix = keys[member] >> (Key::bits * s);
      int const first = lower_bound(keys, begin, member, prefix << (Key::bits * s));
      end = lower_bound(keys, member, end, (prefix + 1) << (Key::bits * s));
      n -= (first - begin) << (s + 1);
      begin = first;
      half[s] = n >= (end - begin) << s ? 1 : 0;
      n -= half[s] * ((end - begin) << s);
    }
    half[0] = n & 1;
    Local<Dim> place = Key::unpack(keys[begin + (n >> 1)]);
    for (int s = 0; s < Dim; ++s) place[s] = 2 * place[s] + half[s];
    return place;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int prepare(int n) const {
    Local<Dim> const place = step == 0 ? root(n) : child(n);
    Index<Dim> first{};
    Index<Dim> last{};
    for (int s = 0; s < Dim; ++s) {
      std::int64_t const width = std::int64_t{Shape<Dim>::extent(s)} << (scratch.tree.steps - 1 - step);
      first[s] = place[s] * width;
      last[s] = first[s] + width - 1;
    }
    bool const kept = test(first, last);
    scratch.candidates[n] = kept ? Key::pack(place) : Key::rejected;
    return kept ? 1 : 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION int value(int n) const {
    return scratch.candidates[n] == Key::rejected ? 0 : 1;
  }

  KOKKOS_FUNCTION void store(int n, int before) const {
    if (n == size()) {
      report->nodes[step] = before;
      bool is_whole = before <= tile_capacity;
      for (int some = 0; some <= step; ++some)
        is_whole = is_whole && report->nodes[some] <= scratch.node_capacity;
      report->listed_tiles = is_whole ? before : 0;
    } else if (value(n) != 0 && before < scratch.node_capacity) {
      pick(scratch.keys, step & 1)[before] = scratch.candidates[n];
    }
  }
};

/// Tests each listed tile's subtiles, and finds its neighbours in the list.
template <int Dim, class Test>
struct FinishTiles {
  using Key = NodeKey<Dim>;
  using S = Shape<Dim>;

  Test test;
  DescentScratch<Dim> scratch;
  std::int64_t const* keys;
  Report const* report;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t size() const {
    return std::int64_t{report->listed_tiles} * Subtiles<Dim>::per_tile;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t n) const {
    auto const id = static_cast<int>(n / Subtiles<Dim>::per_tile);
    auto const subtile = static_cast<int>(n % Subtiles<Dim>::per_tile);
    Local<Dim> const place = Key::unpack(keys[id]);
    Local<Dim> const within = Subtiles<Dim>::first(subtile);
    Index<Dim> first{};
    Index<Dim> last{};
    for (int s = 0; s < Dim; ++s) {
      first[s] = std::int64_t{place[s]} * S::extent(s) + within[s];
      last[s] = first[s] + Subtiles<Dim>::extent(s) - 1;
    }
    scratch.subtiles[n] = test(first, last) ? 1 : 0;
    if (subtile < S::tiles_around / 3) link_row(id, place, subtile);
  }

  /// Finds three neighbours in a row along axis 0 with one search.
  KOKKOS_FORCEINLINE_FUNCTION void link_row(int id, Local<Dim> place, int row) const {
    TileRecord<Dim>& record = scratch.records[id];
    if (row == 0) {
      record.place = place;
      record.sheet = 0;
      record.owned = all_cells_owned;
    }
    for (int s = 1; s < Dim; ++s) place[s] += (s == 1 ? row % 3 : row / 3) - 1;
    // A place of -1 borrows from the next field, and makes a key beyond any grid.
    std::int64_t const key = Key::pack(place) - 1;
    int found = lower_bound(keys, 0, report->listed_tiles, key);
    for (int step = 0; step < 3; ++step) {
      bool const exists = found < report->listed_tiles && keys[found] == key + step;
      record.around[3 * row + step] = exists ? found++ : no_tile;
    }
  }
};

/// Lists the tiles that the predicate keeps, and flags their subtiles.
template <int Dim, class ExecutionSpace, class Test>
void descend(Queue<ExecutionSpace> const& queue, Test const& test, Round<Dim> const& round,
             DescentScratch<Dim> const& scratch, int* chunk_sums) {
  Tree<Dim> const& tree = scratch.tree;
  for (int step = 0; step < tree.steps; ++step) {
    exclusive_scan("isoblock::descend", queue.exec,
                   DescentStep<Dim, Test>{test, scratch, round.report, round.end, step},
                   step == 0 ? tree.root_count : std::int64_t{scratch.node_capacity} << Dim, chunk_sums);
  }
  launch_elementwise("isoblock::test_subtiles", queue.exec,
                     FinishTiles<Dim, Test>{test, scratch, scratch.keys[(tree.steps - 1) & 1], round.report},
                     std::int64_t{round.end} * Subtiles<Dim>::per_tile);
}

}  // namespace isoblock::detail
