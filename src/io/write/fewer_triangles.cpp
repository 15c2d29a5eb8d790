// meshoptimizer collapses edges with no regard to topology, on one thread, and with errors in float that
// count from the size of its mesh. So it gets patches, which are connected and of a bounded size, and whose
// rims it must keep. A patch whose topology comes back changed is cut in two, and tried again.

#ifdef ISOBLOCK_HAS_MESHOPT

#include "fewer_triangles.hpp"

#include <isoblock/detail/support/threads.hpp>

#include <meshoptimizer.h>

#include <cmath>
#include <numeric>
#include <optional>
#include <random>

namespace isoblock::detail {
namespace {

/// Floats resolve the square of an error that is this small a share of a patch.
constexpr double most_distances_across = 512;
constexpr std::size_t most_triangles = 1 << 17;
/// The smallest droplets keep a shape.
constexpr std::size_t least_triangles = 16;
/// Up to this many, keeping more of them is better than a cut.
constexpr std::size_t few_triangles = 512;

using Side = std::array<std::uint32_t, 2>;

/// Patches share no vertex. The triangles between them stay as they are.
struct Patch {
  std::vector<std::uint32_t> vertices;  ///< Their rows in the mesh. The others count in this list.
  std::vector<Triangle> triangles;
  std::vector<Side> taken;  ///< Those of other triangles, which must not come again.
};

/// What becomes of a patch: triangles that are final, on the mesh's rows, and smaller patches.
struct Yield {
  std::vector<Triangle> triangles;
  std::vector<Patch> patches;

  void keep(Patch const& patch, Triangle const& corners) {
    triangles.push_back({patch.vertices[corners[0]], patch.vertices[corners[1]], patch.vertices[corners[2]]});
  }
};

/// A patch for each group of vertices.
Yield split(Patch const& patch, std::vector<std::uint32_t> const& groups, std::uint32_t group_count) {
  Yield yield;
  yield.patches.resize(group_count);
  std::vector<std::uint32_t> places(groups.size());
  for (std::size_t v = 0; v < groups.size(); ++v) {
    std::vector<std::uint32_t>& vertices = yield.patches[groups[v]].vertices;
    places[v] = static_cast<std::uint32_t>(vertices.size());
    vertices.push_back(patch.vertices[v]);
  }
  auto const take = [&](std::uint32_t from, std::uint32_t to) {
    if (groups[from] == groups[to]) yield.patches[groups[from]].taken.push_back({places[from], places[to]});
  };
  for (Side const& side : patch.taken) take(side[0], side[1]);
  for (Triangle const& t : patch.triangles) {
    if (groups[t[0]] == groups[t[1]] && groups[t[0]] == groups[t[2]]) {
      yield.patches[groups[t[0]]].triangles.push_back({places[t[0]], places[t[1]], places[t[2]]});
      continue;
    }
    yield.keep(patch, t);
    for (int n = 0; n < 3; ++n) take(t[n], t[(n + 1) % 3]);
  }
  return yield;
}

/// Its connected parts, unless it is one. The vertices of no triangle make a part of their own.
std::optional<Yield> connected_parts(Patch const& patch) {
  std::vector<std::uint32_t> parents(patch.vertices.size());
  std::iota(parents.begin(), parents.end(), 0);
  auto const root = [&parents](std::uint32_t v) {
    while (parents[v] != v) v = parents[v] = parents[parents[v]];
    return v;
  };
  std::vector<std::uint32_t> groups(parents.size());
  for (Triangle const& t : patch.triangles) {
    Triangle const roots{root(t[0]), root(t[1]), root(t[2])};
    for (int n = 0; n < 3; ++n) {
      parents[roots[n]] = std::min({roots[0], roots[1], roots[2]});
      groups[t[n]] = 1;
    }
  }
  std::uint32_t count = 1;
  for (std::uint32_t v = 0; v < groups.size(); ++v) {
    if (groups[v] != 0) groups[v] = root(v) == v ? count++ : groups[root(v)];
  }
  if (count == 2) return std::nullopt;
  return split(patch, groups, count);
}

std::size_t used_vertices(std::vector<Triangle> const& triangles, std::size_t vertex_count) {
  std::vector<char> is_used(vertex_count);
  for (Triangle const& t : triangles) is_used[t[0]] = is_used[t[1]] = is_used[t[2]] = 1;
  return static_cast<std::size_t>(std::count(is_used.begin(), is_used.end(), 1));
}

/// A sound collapse takes away one vertex and two triangles, and leaves each side to one triangle.
bool has_same_topology(Patch const& patch, std::vector<Triangle> const& fewer) {
  std::size_t const count = patch.vertices.size();
  if (fewer.size() < 4 || patch.triangles.size() - fewer.size() !=
                              2 * (used_vertices(patch.triangles, count) - used_vertices(fewer, count)))
    return false;
  std::vector<std::uint64_t> sides;
  auto const add = [&sides](std::uint64_t from, std::uint64_t to) { sides.push_back(from << 32U | to); };
  for (Side const& side : patch.taken) add(side[0], side[1]);
  for (Triangle const& t : fewer) {
    for (int n = 0; n < 3; ++n) add(t[n], t[(n + 1) % 3]);
  }
  std::sort(sides.begin(), sides.end());
  return std::adjacent_find(sides.begin(), sides.end()) == sides.end();
}

class Simplifier {
 public:
  Simplifier(io::MeshData const& mesh, double distance) : mesh_(mesh), distance_(distance) {}

  /// The vertices on the mesh's rim, and those that are not finite, are in no patch that has triangles.
  [[nodiscard]] Yield whole() const {
    Patch all{std::vector<std::uint32_t>(mesh_.vertex_count), std::vector<Triangle>(mesh_.simplex_count), {}};
    std::iota(all.vertices.begin(), all.vertices.end(), 0);
    // Round an inner vertex, each neighbour follows it in one triangle and comes before it in another.
    std::vector<std::uint64_t> balances(mesh_.vertex_count);
    auto const cube = [](std::uint64_t row) { return row * row * row; };
    for (std::int64_t row = 0; row < mesh_.simplex_count; ++row) {
      Triangle& t = all.triangles[row];
      for (int n = 0; n < 3; ++n) t[n] = mesh_.simplices.at<std::uint32_t>(row, n);
      for (int n = 0; n < 3; ++n) balances[t[n]] += cube(t[(n + 1) % 3]) - cube(t[(n + 2) % 3]);
    }
    std::vector<std::uint32_t> groups(mesh_.vertex_count);
    for (std::uint32_t v = 0; v < groups.size(); ++v) {
      bool const is_finite = std::isfinite(coordinate(v, 0) + coordinate(v, 1) + coordinate(v, 2));
      groups[v] = balances[v] == 0 && is_finite ? 0 : 1;
    }
    Yield yield = split(all, groups, 2);
    for (Triangle const& t : yield.patches[1].triangles) yield.keep(yield.patches[1], t);
    yield.patches.pop_back();
    return yield;
  }

  [[nodiscard]] Yield work_on(Patch const& patch) const {
    if (patch.triangles.size() <= least_triangles) return finished(patch, patch.triangles);
    if (std::optional<Yield> parts = connected_parts(patch)) return std::move(*parts);

    std::array<double, 3> middle{};
    std::array<double, 3> radii{};
    for (int a = 0; a < 3; ++a) {
      double lower = HUGE_VAL;
      double upper = -HUGE_VAL;
      for (std::uint32_t const v : patch.vertices) {
        lower = std::min(lower, coordinate(v, a));
        upper = std::max(upper, coordinate(v, a));
      }
      middle[a] = lower / 2 + upper / 2;
      radii[a] = upper / 2 - lower / 2;
    }
    auto const longest = static_cast<int>(std::max_element(radii.begin(), radii.end()) - radii.begin());
    if (radii[longest] == 0) return finished(patch, patch.triangles);
    if (2 * radii[longest] <= most_distances_across * distance_ && patch.triangles.size() <= most_triangles) {
      if (auto const fewer = collapse(patch, middle, radii[longest])) return finished(patch, *fewer);
    }
    std::vector<std::uint32_t> halves;
    for (std::uint32_t const v : patch.vertices)
      halves.push_back(coordinate(v, longest) > middle[longest] ? 1 : 0);
    // The middle of two neighbouring doubles is one of them.
    if (std::count(halves.begin(), halves.end(), 1) == 0) return finished(patch, patch.triangles);
    return split(patch, halves, 2);
  }

 private:
  [[nodiscard]] double coordinate(std::uint32_t vertex, int axis) const {
    return mesh_.vertices.at<double>(vertex, axis);
  }

  static Yield finished(Patch const& patch, std::vector<Triangle> const& triangles) {
    Yield yield;
    for (Triangle const& t : triangles) yield.keep(patch, t);
    return yield;
  }

  [[nodiscard]] std::optional<std::vector<Triangle>> collapse(Patch const& patch,
                                                              std::array<double, 3> const& middle,
                                                              double radius) const {
    double const error = std::min(distance_ / radius, 1.0);
    // meshoptimizer would never move vertices that lie at one place, as those at ties do.
    std::minstd_rand jitter;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same in every run
    double const jitter_step = error / 256 / std::minstd_rand::max();
    std::vector<float> positions;
    positions.reserve(3 * patch.vertices.size());
    for (std::uint32_t const v : patch.vertices) {
      for (int a = 0; a < 3; ++a)
        positions.push_back(static_cast<float>((coordinate(v, a) - middle[a]) / radius +
                                               jitter_step * static_cast<double>(jitter())));
    }
    constexpr std::size_t stride = 3 * sizeof(float);
    float const extent = meshopt_simplifyScale(positions.data(), patch.vertices.size(), stride);
    for (std::size_t wanted = least_triangles; wanted < patch.triangles.size(); wanted *= 2) {
      std::vector<Triangle> fewer(patch.triangles.size());
      fewer.resize(meshopt_simplify(fewer.front().data(), patch.triangles.front().data(), 3 * fewer.size(),
                                    positions.data(), patch.vertices.size(), stride, 3 * wanted,
                                    static_cast<float>(error) / extent, meshopt_SimplifyLockBorder, nullptr) /
                   3);
      if (has_same_topology(patch, fewer)) return fewer;
      if (patch.triangles.size() > few_triangles) break;
      wanted = std::max(wanted, fewer.size());
    }
    return std::nullopt;
  }

  io::MeshData const& mesh_;
  double distance_;
};

}  // namespace

std::vector<Triangle> fewer_triangles(io::MeshData const& mesh, double distance) {
  Simplifier const simplifier(mesh, distance);
  Yield all = simplifier.whole();
  while (!all.patches.empty()) {
    std::vector<Yield> yields(all.patches.size());
    for_each_on_threads(yields.size(), [&](std::size_t n) {
      yields[n] = simplifier.work_on(all.patches[n]);
      all.patches[n] = {};
    });
    all.patches.clear();
    for (Yield& yield : yields) {
      all.triangles.insert(all.triangles.end(), yield.triangles.begin(), yield.triangles.end());
      std::move(yield.patches.begin(), yield.patches.end(), std::back_inserter(all.patches));
    }
  }
  return std::move(all.triangles);
}

}  // namespace isoblock::detail

#endif
