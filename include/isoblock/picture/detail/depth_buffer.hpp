#pragma once

#include <isoblock/picture/detail/camera.hpp>

// Finds the nearest triangle at each dot. Where many layers lie behind each other, the triangles go in rounds
// of growing size, each spread over the whole mesh. A round skips the square tiles of dots in which the
// earlier ones hide it (the hierarchical z-buffer), and so draws only a few layers, however many there are.
// Nearness is one over depth: unlike depth, it is linear across a triangle on the canvas.
namespace isoblock::detail::drawing {

/// A vertex on the canvas. It is snapped to whole steps, so that neighbouring triangles leave no gap.
struct ScreenVertex {
  static constexpr int step_bits = 8;  ///< A dot is 2^8 steps wide.

  std::int32_t x;
  std::int32_t y;
  double nearness;  ///< 0 if the vertex is not finite.
};

/// A linear function of a dot's column and row.
template <class T>
struct Plane {
  T at_origin = 0;
  T per_column = 0;
  T per_row = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T at(std::int64_t column, std::int64_t row) const {
    return at_origin + per_row * static_cast<T>(row) + per_column * static_cast<T>(column);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T greatest_in(Range columns, Range rows) const {
    return at(columns.begin + (per_column > 0) * (columns.size() - 1),
              rows.begin + (per_row > 0) * (rows.size() - 1));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T least_in(Range columns, Range rows) const {
    return -Plane{-at_origin, -per_column, -per_row}.greatest_in(columns, rows);
  }
};

struct ScreenTriangle {
  /// Each corner's share of a dot, times the area, exactly. None is negative within the triangle.
  Kokkos::Array<Plane<std::int64_t>, 3> shares{};
  Point<3> weights{};  ///< Each corner's nearness over the area.
  Plane<double> nearness;
  Range columns;  ///< Of the dots in its bounding box. If there are none, the other members are not set.
  Range rows;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t dots() const { return columns.size() * rows.size(); }

  /// False if it is sure to miss these dots, or to be less near than `farthest` in all of them.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_show(Range across, Range down, float farthest) const {
    return nearness.greatest_in(across, down) >= farthest * (1 - 1e-6) &&
           (shares[0].greatest_in(across, down) | shares[1].greatest_in(across, down) |
            shares[2].greatest_in(across, down)) >= 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool covers(Range across, Range down) const {
    return (shares[0].least_in(across, down) | shares[1].least_in(across, down) |
            shares[2].least_in(across, down)) >= 0;
  }
};

/// A mesh on a canvas of `width` by `height` dots.
template <class Int>
struct ScreenMesh {
  ScreenVertex const* vertices;
  Int const* corners;
  std::int64_t count;  ///< Of triangles.
  int width;
  int height;

  [[nodiscard]] static KOKKOS_FORCEINLINE_FUNCTION Range dots_between(std::int64_t a, std::int64_t b,
                                                                      std::int64_t c, std::int64_t all) {
    std::int64_t const begin =
        greatest<std::int64_t>(((least(a, least(b, c)) - 1) >> ScreenVertex::step_bits) + 1, 0);
    return {begin, greatest(begin, least((greatest(a, greatest(b, c)) >> ScreenVertex::step_bits) + 1, all))};
  }

  KOKKOS_FORCEINLINE_FUNCTION ScreenTriangle operator[](std::int64_t triangle) const {
    constexpr std::int64_t steps = 1 << ScreenVertex::step_bits;
    ScreenVertex const v[] = {vertices[corners[3 * triangle]], vertices[corners[3 * triangle + 1]],
                              vertices[corners[3 * triangle + 2]]};
    std::int64_t const x[] = {v[0].x, v[1].x, v[2].x};
    std::int64_t const y[] = {v[0].y, v[1].y, v[2].y};
    std::int64_t const area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    ScreenTriangle shape;
    if (area == 0 || v[0].nearness * v[1].nearness * v[2].nearness == 0) return shape;
    shape.columns = dots_between(x[0], x[1], x[2], width);
    shape.rows = dots_between(y[0], y[1], y[2], height);
    std::int64_t const sign = area < 0 ? -1 : 1;
    double const per_area = 1 / static_cast<double>(sign * area);
    shape.nearness.at_origin = v[0].nearness;
    for (int n = 0; n < 3; ++n) {
      int const a = (n + 1) % 3;
      int const b = (n + 2) % 3;
      Plane<std::int64_t> const share{sign * (x[a] * y[b] - x[b] * y[a]), sign * steps * (y[a] - y[b]),
                                      sign * steps * (x[b] - x[a])};
      shape.shares[n] = share;
      shape.weights[n] = v[n].nearness * per_area;
      // Differences from the first corner keep the digits of a sliver.
      double const rise = (v[n].nearness - v[0].nearness) * per_area;
      shape.nearness.at_origin += rise * static_cast<double>(share.at_origin);
      shape.nearness.per_column += rise * static_cast<double>(share.per_column);
      shape.nearness.per_row += rise * static_cast<double>(share.per_row);
    }
    return shape;
  }
};

template <class ExecutionSpace, class Real, class Int>
ISOBLOCK_LAUNCHER ScreenMesh<Int> project(analysis::Scratch<ExecutionSpace>& scratch, Camera const& camera,
                                          analysis::MeshRows<3, Real, Int> const& mesh, int width,
                                          int height) {
  auto* const vertices = scratch.template take<ScreenVertex>(mesh.vertex_count);
  for_each(
      scratch.exec(), "isoblock::picture::project", mesh.vertex_count, KOKKOS_LAMBDA(std::int64_t n) {
        constexpr double steps = 1 << ScreenVertex::step_bits;
        Point<3> const place = camera.projected(position_of(mesh, n));
        bool const fits = math::abs(place[0]) + math::abs(place[1]) < 0x1p30 / steps;
        vertices[n] = fits ? ScreenVertex{static_cast<std::int32_t>(rounded(place[0] * steps)),
                                          static_cast<std::int32_t>(rounded(place[1] * steps)), 1 / place[2]}
                           : ScreenVertex{0, 0, 0};
      });
  return {vertices, mesh.simplices, mesh.simplex_count, width, height};
}

struct DepthBuffer {
  static constexpr float behind_all = 0x1p-10F;
  static constexpr std::uint64_t uncovered = std::uint64_t{127 - 10} << (23U + 32U);  ///< That as an entry.
  static constexpr int tiers = 3;  ///< Of tiles, which are 4, 16 and 64 dots wide.

  int width;
  int height;
  /// For each dot, the bits of the nearness and then the complement of the triangle. The dots of each least
  /// tile lie together.
  std::uint64_t* entries;
  Kokkos::Array<float*, tiers> farthest;  ///< For each tile, the least nearness in it.
  bool has_one_thread;

  /// How many tiles of a tier span so many dots. Tier -1 is the dots themselves.
  [[nodiscard]] static KOKKOS_FUNCTION std::int64_t tiles(int tier, std::int64_t dots) {
    return ((dots - 1) >> (2 * tier + 2)) + 1;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* entry(std::int64_t column,
                                                                 std::int64_t row) const {
    return entries + 16 * ((row >> 2) * tiles(0, width) + (column >> 2)) + 4 * (row & 3) + (column & 3);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float nearness(std::int64_t column, std::int64_t row) const {
    if (column < 0 || column >= width || row < 0 || row >= height) return behind_all;
    return Kokkos::bit_cast<float>(static_cast<std::uint32_t>(*entry(column, row) >> 32U));
  }

  /// The nearest triangle at a dot that is covered.
  [[nodiscard]] static KOKKOS_FORCEINLINE_FUNCTION std::uint32_t triangle_in(std::uint64_t entry) {
    return ~static_cast<std::uint32_t>(entry);
  }

  /// Whether one of the mesh's own triangles covers a dot.
  [[nodiscard]] static KOKKOS_FORCEINLINE_FUNCTION bool is_shown(std::uint64_t entry) {
    return static_cast<std::uint32_t>(entry) != 0;
  }

  /// Sets a tile's nearness from the tier below.
  KOKKOS_FUNCTION void bound_tile(int tier, std::int64_t tile) const {
    std::int64_t const left = 4 * (tile % tiles(tier, width));
    std::int64_t const top = 4 * (tile / tiles(tier, width));
    std::int64_t const columns = tiles(tier - 1, width);
    float bound = 1;
    for (std::int64_t row = top; row < least(top + 4, tiles(tier - 1, height)); ++row) {
      for (std::int64_t column = left; column < least(left + 4, columns); ++column)
        bound = least(bound, tier == 0 ? nearness(column, row) : farthest[tier - 1][row * columns + column]);
    }
    farthest[tier][tile] = bound;
  }

  KOKKOS_FORCEINLINE_FUNCTION void offer(std::uint64_t* dot, double how_near, std::int64_t number) const {
    std::uint64_t const near = Kokkos::bit_cast<std::uint32_t>(static_cast<float>(how_near));
    std::uint64_t const own = near << 32U | static_cast<std::uint32_t>(~number);
    if (has_one_thread) {
      *dot = greatest(*dot, own);
    } else if (own > analysis::peek(dot)) {
      Kokkos::atomic_max(dot, own);
    }
  }

  /// For a least tile that lies within the triangle.
  KOKKOS_FORCEINLINE_FUNCTION void fill_tile(ScreenTriangle const& shape, std::int64_t number,
                                             std::int64_t left, std::int64_t top) const {
    std::uint64_t* const dots = entry(left, top);
    Plane<double> const plane = shape.nearness;
    for (int y = 0; y < 4; ++y) {
      for (int x = 0; x < 4; ++x) offer(dots + 4 * y + x, plane.at(left + x, top + y), number);
    }
  }

  template <int Tier>
  KOKKOS_FORCEINLINE_FUNCTION void cover(ScreenTriangle const& shape, std::int64_t number, Range columns,
                                         Range rows) const {
    constexpr int bits = 2 * Tier + 2;
    for (std::int64_t y = rows.begin >> bits; y << bits < rows.end; ++y) {
      for (std::int64_t x = columns.begin >> bits; x << bits < columns.end; ++x) {
        if constexpr (Tier < 0) {
          if ((shape.shares[0].at(x, y) | shape.shares[1].at(x, y) | shape.shares[2].at(x, y)) >= 0)
            offer(entry(x, y), shape.nearness.at(x, y), number);
        } else {
          Range const across{greatest(columns.begin, x << bits), least(columns.end, (x + 1) << bits)};
          Range const down{greatest(rows.begin, y << bits), least(rows.end, (y + 1) << bits)};
          if (!shape.may_show(across, down, farthest[Tier][y * tiles(Tier, width) + x])) continue;
          if (Tier == 0 && across.size() * down.size() == 16 && shape.covers(across, down)) {
            fill_tile(shape, number, across.begin, down.begin);
          } else {
            cover<Tier - 1>(shape, number, across, down);
          }
        }
      }
    }
  }
};

/// The step between the triangles of the first round, which should draw only a few layers. It waits for
/// `exec`.
template <class ExecutionSpace, class Int>
ISOBLOCK_LAUNCHER std::int64_t first_stride(ExecutionSpace const& exec, ScreenMesh<Int> const& mesh) {
  std::int64_t const samples = std::min<std::int64_t>(mesh.count, 4096);
  if (samples == 0) return 0;
  std::int64_t const sampled_dots = analysis::sum_of(
      exec, "isoblock::picture::estimate", samples,
      KOKKOS_LAMBDA(std::int64_t n) { return mesh[n * mesh.count / samples].dots(); });
  std::int64_t stride = 1;
  while (mesh.count / stride * (sampled_dots / samples) > std::int64_t{8} * mesh.width * mesh.height)
    stride *= 2;
  return stride;
}

/// The result is the same for any `stride`, a power of 2, of the first round.
template <class ExecutionSpace, class Int>
ISOBLOCK_LAUNCHER DepthBuffer find_nearest(analysis::Scratch<ExecutionSpace>& scratch,
                                           ScreenMesh<Int> const& mesh, std::int64_t stride) {
  auto const tile_count = [&mesh](int tier) {
    return DepthBuffer::tiles(tier, mesh.width) * DepthBuffer::tiles(tier, mesh.height);
  };
  DepthBuffer buffer{mesh.width,
                     mesh.height,
                     scratch.filled(16 * tile_count(0), +DepthBuffer::uncovered),
                     {},
                     scratch.exec().concurrency() == 1};
  for (int tier = 0; tier < DepthBuffer::tiers; ++tier)
    buffer.farthest[tier] = scratch.filled(tile_count(tier), +DepthBuffer::behind_all);
  for (bool first = true; stride > 0; stride /= 2, first = false) {
    for (int tier = 0; !first && tier < DepthBuffer::tiers; ++tier) {
      for_each(
          scratch.exec(), "isoblock::picture::bound_tiles", tile_count(tier),
          KOKKOS_LAMBDA(std::int64_t tile) { buffer.bound_tile(tier, tile); });
    }
    for_each(
        scratch.exec(), "isoblock::picture::cover", (mesh.count + stride - 1) / stride,
        KOKKOS_LAMBDA(std::int64_t n) {
          if (!first && n % 2 == 0) return;  // drawn in an earlier round
          ScreenTriangle const shape = mesh[n * stride];
          if (shape.dots() > 16) {
            buffer.cover<DepthBuffer::tiers - 1>(shape, n * stride, shape.columns, shape.rows);
          } else {
            buffer.cover<-1>(shape, n * stride, shape.columns, shape.rows);
          }
        });
  }
  return buffer;
}

/// Gives each dot the nearness of all the painters' triangles. Where another's is nearer, the dot has no
/// triangle, and its paint yields to that one's.
template <class ExecutionSpace>
ISOBLOCK_LAUNCHER void merge_depths(analysis::Scratch<ExecutionSpace>& scratch, Painters const& painters,
                                    DepthBuffer const& buffer, std::uint32_t* dots) {
  std::int64_t const count = std::int64_t{buffer.width} * buffer.height;
  auto* const depths = scratch.template take<std::uint32_t>(count);
  for_each(
      scratch.exec(), "isoblock::picture::depths", count, KOKKOS_LAMBDA(std::int64_t n) {
        depths[n] = ~static_cast<std::uint32_t>(*buffer.entry(n % buffer.width, n / buffer.width) >> 32U);
      });
  painters.merge(scratch.exec(), depths, count);
  for_each(
      scratch.exec(), "isoblock::picture::hide", count, KOKKOS_LAMBDA(std::int64_t n) {
        std::uint64_t* const entry = buffer.entry(n % buffer.width, n / buffer.width);
        std::uint64_t const nearest = std::uint64_t{~depths[n]} << 32U;
        if (*entry >= nearest) return;
        *entry = nearest;
        dots[n] = ~std::uint32_t{0};
      });
}

}  // namespace isoblock::detail::drawing
