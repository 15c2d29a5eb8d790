// The mesh on the triangles that simplifying leaves.

#include <isoblock/io/simplify.hpp>

#include "fewer_triangles.hpp"
#include "writers.hpp"

#include <cmath>
#include <cstring>
#include <deque>
#include <numeric>

namespace isoblock::io {

#ifdef ISOBLOCK_HAS_MESHOPT

namespace {

/// Each array is aligned for any number.
using OwnedArrays = std::deque<std::vector<std::int64_t>>;

/// Points `array` at new memory of so many rows.
char* renew(ArrayData& array, std::int64_t rows, OwnedArrays& owned) {
  void* const memory = owned.emplace_back(rows * array.components * array.number_bytes() / 8 + 1).data();
  array.data = rows > 0 ? memory : nullptr;
  return static_cast<char*>(memory);
}

/// `before` counts, for each vertex and one more, those before it that stay.
void keep_rows(ArrayData& array, std::vector<std::uint32_t> const& before, OwnedArrays& owned) {
  auto const* const from = static_cast<char const*>(array.data);
  if (from == nullptr) return;
  char* const to = renew(array, before.back(), owned);
  std::size_t const bytes = array.components * array.number_bytes();
  for (std::size_t v = 0; v + 1 < before.size(); ++v) {
    if (before[v + 1] > before[v]) std::memcpy(to + before[v] * bytes, from + v * bytes, bytes);
  }
}

}  // namespace

bool can_simplify() { return true; }

MeshData simplify(MeshData const& mesh, double distance) {
  using detail::Triangle;
  detail::require(distance > 0 && std::isfinite(distance), "distance must be finite and above 0");
  detail::require(mesh.dimension == 3, "mesh must be of triangles, to be simplified");
  detail::require(mesh.vertex_count < INT32_MAX, "mesh must have fewer than 2^31 vertices, to be simplified");
  detail::check_description(mesh);
  detail::check_indices(mesh);
  std::vector<Triangle> triangles = detail::fewer_triangles(mesh, distance);
  // The vertices keep their order, so this keeps each level's and each problem's triangles together.
  for (Triangle& t : triangles) std::rotate(t.begin(), std::min_element(t.begin(), t.end()), t.end());
  std::sort(triangles.begin(), triangles.end());

  std::vector<std::uint32_t> before(mesh.vertex_count + 1);
  for (Triangle const& t : triangles) before[t[0] + 1] = before[t[1] + 1] = before[t[2] + 1] = 1;
  std::partial_sum(before.begin(), before.end(), before.begin());
  auto const rows_before = [&](std::int64_t vertex) {
    auto const first =
        std::lower_bound(triangles.begin(), triangles.end(), Triangle{static_cast<std::uint32_t>(vertex)});
    return std::array<std::int64_t, 2>{before[vertex], first - triangles.begin()};
  };

  auto const owned = std::make_shared<OwnedArrays>();
  MeshData fewer = mesh;
  fewer.owner = owned;
  fewer.vertex_count = before.back();
  fewer.simplex_count = static_cast<std::int64_t>(triangles.size());
  fewer.cell_ids.data = nullptr;
  fewer.simplex_arrays.clear();
  for (ArrayData* const array : {&fewer.vertices, &fewer.normals, &fewer.edge_ids, &fewer.weights})
    keep_rows(*array, before, *owned);
  for (ArrayData& array : fewer.vertex_arrays) keep_rows(array, before, *owned);
  std::int64_t first = 0;
  for (LevelData& level : fewer.levels) {
    auto const begin = rows_before(first);
    auto const end = rows_before(first += level.vertex_count);
    level = {level.level, end[0] - begin[0], end[1] - begin[1]};
  }
  if (mesh.problem_count > 0) {
    std::int64_t const rows = mesh.problem_count * static_cast<std::int64_t>(mesh.levels.size()) + 1;
    auto* const offsets =
        reinterpret_cast<std::array<std::int64_t, 2>*>(renew(fewer.problem_offsets, rows, *owned));
    for (std::int64_t row = 0; row < rows; ++row)
      offsets[row] = rows_before(mesh.problem_offsets.at<std::int64_t>(row));
  }
  fewer.simplices = {"", Number::int32, 3};
  auto* corner = reinterpret_cast<std::int32_t*>(renew(fewer.simplices, fewer.simplex_count, *owned));
  for (Triangle const& t : triangles) {
    for (std::uint32_t const vertex : t) *corner++ = static_cast<std::int32_t>(before[vertex]);
  }
  return fewer;
}

#else

bool can_simplify() { return false; }

MeshData simplify(MeshData const& /*mesh*/, double /*distance*/) {
  throw std::runtime_error("isoblock: simplifying needs meshoptimizer, which this build lacks");
}

#endif

}  // namespace isoblock::io
