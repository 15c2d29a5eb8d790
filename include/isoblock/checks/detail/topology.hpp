#pragma once

#include <isoblock/checks/detail/plain_mesh.hpp>
#include <isoblock/checks/validity.hpp>
#include <isoblock/detail/domain/simplex.hpp>
#include <isoblock/detail/mesh/forest.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace isoblock::detail {

/// A vertex's edge id without periodic images, and which image it is. That has a digit in base 3 for each
/// axis, so that the difference of two images tells the shift along each.
struct Folded {
  std::int64_t edge_id = 0;
  int image = 0;
};

/// Things are counted by sorting them, and finding the runs of equal keys.
struct Keyed {
  std::int64_t key[3];
  std::int64_t value;

  bool operator<(Keyed const& other) const {
    if (key[0] != other.key[0]) return key[0] < other.key[0];
    return key[1] != other.key[1] ? key[1] < other.key[1] : key[2] < other.key[2];
  }
};

/// Calls `visit(first, count)` for each run of equal keys.
template <class Visit>
void for_each_run(std::vector<Keyed>& items, Visit visit) {
  Keyed* const end = items.data() + items.size();
  std::sort(items.data(), end);
  for (Keyed const *first = items.data(), *next = first; first != end; first = next) {
    while (next != end && !(*first < *next)) ++next;
    visit(first, next - first);
  }
}

/// For each vertex, the one that stands for it and its periodic images.
inline std::vector<std::int64_t> join_images(PlainMesh const& mesh, std::vector<Folded> const& folded) {
  std::vector<std::int64_t> joined(static_cast<std::size_t>(mesh.vertex_count));
  std::vector<Keyed> items;
  for (std::int64_t v = 0; v < mesh.vertex_count; ++v) {
    items.push_back({{mesh.level_indices[v], folded.empty() ? v : folded[v].edge_id, 0}, v});
  }
  for_each_run(items, [&](Keyed const* run, std::int64_t count) {
    for (std::int64_t n = 0; n < count; ++n) joined[run[n].value] = run->value;
  });
  return joined;
}

/// The rows of the simplices that have `dim` different vertices.
inline std::vector<std::int64_t> proper_simplices(PlainMesh const& mesh, Validity& found) {
  std::vector<std::int64_t> rows;
  std::vector<Keyed> items;
  for (std::int64_t row = 0; row < mesh.simplex_count; ++row) {
    std::int64_t const* const v = mesh.simplex(row);
    Keyed sorted{{v[0], mesh.dim > 1 ? v[1] : -1, mesh.dim > 2 ? v[2] : -2}, row};
    for (int const n : {0, 1, 0}) {
      if (sorted.key[n] > sorted.key[n + 1]) std::swap(sorted.key[n], sorted.key[n + 1]);
    }
    if (!mesh.is_in_range(row)) {
      ++found.out_of_range_simplices;
    } else if (sorted.key[0] == sorted.key[1] || sorted.key[1] == sorted.key[2]) {
      ++found.collapsed_simplices;
    } else {
      rows.push_back(row);
      items.push_back(sorted);
    }
  }
  for_each_run(items, [&](Keyed const*, std::int64_t count) { found.duplicate_simplices += count - 1; });
  return rows;
}

/// Counts the faults of vertices, and returns how many are used, with periodic images as one.
inline std::int64_t check_vertices(PlainMesh const& mesh, std::vector<std::int64_t> const& rows,
                                   std::vector<std::int64_t> const& joined, Validity& found) {
  std::vector<char> used(joined.size());
  std::vector<char> stands_for_used(joined.size());
  for (std::int64_t const row : rows) {
    for (int n = 0; n < mesh.dim; ++n)
      used[mesh.simplex(row)[n]] = stands_for_used[joined[mesh.simplex(row)[n]]] = 1;
  }
  std::int64_t distinct = 0;
  std::vector<Keyed> items;
  for (std::int64_t v = 0; v < mesh.vertex_count; ++v) {
    bool finite = true;
    for (int axis = 0; axis < mesh.dim; ++axis) finite = finite && std::isfinite(mesh.position(v)[axis]);
    found.non_finite_vertices += finite ? 0 : 1;
    found.unused_vertices += 1 - used[v];
    distinct += stands_for_used[v];
    if (!mesh.edge_ids.empty()) items.push_back({{mesh.level_indices[v], mesh.edge_ids[v], 0}, v});
  }
  for_each_run(items, [&](Keyed const*, std::int64_t count) { found.duplicate_vertices += count - 1; });
  return distinct;
}

/// Counts the faults of the places where simplices meet, and returns how many such places there are.
inline std::int64_t check_edges(PlainMesh const& mesh, std::vector<std::int64_t> const& rows,
                                std::vector<std::int64_t> const& joined, std::vector<Folded> const& folded,
                                Validity& found) {
  std::vector<Keyed> items;  // the value is twice the corner where a side starts, plus 1 if it runs forward
  for (std::int64_t const row : rows) {
    std::int64_t const* const v = mesh.simplex(row);
    for (int n = 0; n < mesh.dim; ++n) {
      std::int64_t const from = joined[v[n]];
      if (mesh.dim == 2) items.push_back({{from, 0, 0}, n});
      if (mesh.dim != 3) continue;
      // On an axis of one or two cells, two vertices are joined both ways round: the shift tells which.
      std::int64_t const to = joined[v[(n + 1) % 3]];
      std::int64_t const shift = folded.empty() ? 0 : folded[v[(n + 1) % 3]].image - folded[v[n]].image;
      bool const forward = from != to ? from < to : shift > 0;
      items.push_back(forward ? Keyed{{from, to, shift}, 2 * (3 * row + n) + 1}
                              : Keyed{{to, from, -shift}, 2 * (3 * row + n)});
    }
  }
  // A fan is a run of triangles round a vertex, each joined to the next by a side. Their corners there form a
  // tree.
  std::vector<std::int64_t> parents(mesh.corners.size());
  std::iota(parents.begin(), parents.end(), std::int64_t{0});
  analysis::Forest<std::int64_t> const fans{parents.data()};
  auto const corner_at = [](Keyed const& side, int end) {
    std::int64_t const start = side.value / 2;
    return side.value % 2 == end ? start : start - start % 3 + (start + 1) % 3;
  };
  std::int64_t edges = 0;
  for_each_run(items, [&](Keyed const* run, std::int64_t count) {
    ++edges;
    if (count == 1) ++found.open_edges;
    if (count == 2 && run[0].value % 2 == run[1].value % 2) ++found.misoriented_edges;
    if (count > 2) ++found.non_manifold_edges;
    for (std::int64_t n = 1; mesh.dim == 3 && n < count; ++n) {
      for (int const end : {0, 1}) fans.unite(corner_at(run[0], end), corner_at(run[n], end));
    }
  });
  std::vector<int> fan_counts(joined.size());
  for (std::int64_t const row : rows) {
    for (std::int64_t corner = 3 * row; mesh.dim == 3 && corner < 3 * row + 3; ++corner) {
      if (parents[corner] == corner && ++fan_counts[joined[mesh.corners[corner]]] == 2)
        ++found.non_manifold_vertices;
    }
  }
  return edges;
}

/// Measured from a vertex of the mesh, which keeps the digits of one that is far from the origin.
template <int Dim>
double signed_volume(PlainMesh const& mesh, std::vector<std::int64_t> const& rows,
                     [[maybe_unused]] io::ArrayData const& directions) {
  double sum = 0;
  for (std::int64_t const row : rows) {
    double const* const apex = mesh.position(mesh.simplex(rows[0])[0]);
    Kokkos::Array<Point<Dim>, Dim> p{};
    for (int n = 0; n < Dim; ++n) {
      for (int a = 0; a < Dim; ++a) p[n][a] = mesh.position(mesh.simplex(row)[n])[a] - apex[a];
    }
    if constexpr (Dim > 1) {
      sum += cone_size(p).value;
    } else if (directions.data != nullptr) {
      sum += p[0][0] * directions.at<double>(mesh.simplex(row)[0]);
    }
  }
  return sum / (Dim == 3 ? 6 : Dim);
}

/// `folded` is empty, or has a row for each vertex.
inline Validity validate_data(io::MeshData const& data, std::vector<Folded> const& folded) {
  PlainMesh const mesh(data);
  Validity found;
  std::vector<std::int64_t> const joined = join_images(mesh, folded);
  std::vector<std::int64_t> const rows = proper_simplices(mesh, found);
  std::int64_t const vertices = check_vertices(mesh, rows, joined, found);
  std::int64_t const edges = check_edges(mesh, rows, joined, folded, found);
  auto const simplices = static_cast<std::int64_t>(rows.size());
  found.euler_number = mesh.dim == 3   ? vertices - edges + simplices
                       : mesh.dim == 2 ? vertices - simplices
                                       : vertices;
  auto const volume_of = mesh.dim == 3   ? signed_volume<3>
                         : mesh.dim == 2 ? signed_volume<2>
                                         : signed_volume<1>;
  found.signed_volume = volume_of(mesh, rows, data.directions);
  return found;
}

}  // namespace isoblock::detail
