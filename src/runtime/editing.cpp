// Clean-up, contour lines, and what a surface encloses.

#include "typed_mesh.hpp"

#include <isoblock/components/clean.hpp>
#include <isoblock/components/polylines.hpp>
#include <isoblock/detail/domain/simplex.hpp>
#include <isoblock/detail/support/scramble.hpp>
#include <isoblock/runtime/analysis.hpp>

namespace isoblock::runtime {
namespace {

KOKKOS_INLINE_FUNCTION std::uint64_t rotated(std::uint64_t bits, int places) {
  return bits << places | bits >> (64 - places);
}

/// Adds the cone from a centre to each simplex, and a hash of its boundary. That hash changes sign with the
/// boundary's orientation, so it cancels between neighbours.
template <int Dim, class Real>
struct AddEnclosure {
  Real const* vertices;
  std::int32_t const* simplices;
  Kokkos::Array<double, Dim> centre;

  KOKKOS_FUNCTION void operator()(std::int64_t simplex, double& volume, double& unsigned_volume,
                                  std::uint64_t& rim) const {
    Kokkos::Array<isoblock::Point<Dim>, Dim> arm{};
    std::uint64_t hash[Dim];
    for (int corner = 0; corner < Dim; ++corner) {
      Real const* const position = vertices + Dim * std::int64_t{simplices[Dim * simplex + corner]};
      std::uint64_t bits = 0;
      for (int a = 0; a < Dim; ++a) {
        arm[corner][a] = position[a] - centre[a];
        bits = rotated(bits, 21) + Kokkos::bit_cast<std::uint64_t>(double{position[a]});
      }
      hash[corner] = detail::scramble(bits);
    }
    if constexpr (Dim == 2) {
      rim += hash[0] - hash[1];
    } else {
      for (int n = 0; n < 3; ++n)
        rim += hash[n] * (rotated(hash[(n + 1) % 3], 32) - rotated(hash[(n + 2) % 3], 32));
    }
    double const cone = detail::cone_size(arm).value / (Dim == 3 ? 6 : 2);
    volume += cone;
    unsigned_volume += Kokkos::fabs(cone);
  }
};

template <class Real, class ExecutionSpace, int Dim>
Enclosure enclosure_of(ExecutionSpace const& exec, Dimension<Dim> /*dimension*/, Mesh const& mesh,
                       Point const& centre) {
  Enclosure sum;
  Kokkos::parallel_reduce(
      "isoblock::runtime::enclosure",
      Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>(exec, 0, mesh.simplex_count()),
      AddEnclosure<Dim, Real>{data_of<Real>(mesh.vertices), data_of<std::int32_t>(mesh.simplices),
                              first_of<Dim>(centre)},
      sum.volume, sum.unsigned_volume, sum.rim);
  exec.fence("isoblock::runtime::enclosure");
  return sum;
}

/// Sums a cheap hash of the triangles' sides, which changes its sign with a side's direction. In a closed
/// mesh each side is taken both ways. A thread takes a run of triangles, in a loop that can be vectorised.
struct AddSides {
  std::int32_t const* corners;
  std::int64_t count;
  std::int64_t run_length;

  KOKKOS_FUNCTION static std::uint32_t side(std::uint32_t from, std::uint32_t to) {
    return (from & to >> 1) - (to & from >> 1);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t run, std::uint32_t& total) const {
    std::int64_t const end = Kokkos::min(count, (run + 1) * run_length);
    std::uint32_t sum = 0;
    for (std::int64_t n = run * run_length; n < end; ++n) {
      std::int32_t const* const corner = corners + 3 * n;
      sum += side(corner[0], corner[1]) + side(corner[1], corner[2]) + side(corner[2], corner[0]);
    }
    total += sum;
  }
};

template <class ExecutionSpace>
std::uint32_t sum_of_sides(ExecutionSpace const& exec, Mesh const& mesh) {
  AddSides const body{data_of<std::int32_t>(mesh.simplices), mesh.simplex_count(),
                      is_host<ExecutionSpace> ? 4096 : 1};
  std::uint32_t total = 0;
  Kokkos::parallel_reduce("isoblock::runtime::shows_rim",
                          Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>(
                              exec, 0, (body.count + body.run_length - 1) / body.run_length),
                          body, total);
  return total;
}

Mesh positions_as_doubles(Mesh mesh) {
  mesh.normals = {};
  return with_precision(mesh, io::Number::float64);
}

template <class ExecutionSpace>
std::vector<io::LineData> lines_of(ExecutionSpace const& exec, Mesh const& mesh) {
  auto const joined = isoblock::join_segments(exec, typed<double>(mesh, exec, Dimension<2>()));
  auto const rows = download(exec, joined.vertices.data(), mesh.vertex_count());
  auto const offsets = download(exec, joined.offsets.data(), joined.count() + 1);
  auto const closed = download(exec, reinterpret_cast<char const*>(joined.closed.data()), joined.count());
  auto const ids =
      download(exec, data_of<std::int64_t>(mesh.edge_ids), mesh.edge_ids.data ? mesh.vertex_count() : 0);
  std::vector<io::LineData> lines;
  for (std::size_t n = 0; n < closed.size(); ++n)
    lines.push_back({{rows.begin() + offsets[n], rows.begin() + offsets[n + 1]}, closed[n] != 0});
  if (!ids.empty()) {
    std::sort(lines.begin(), lines.end(), [&ids](io::LineData const& a, io::LineData const& b) {
      return ids[a.vertices.front()] < ids[b.vertices.front()];
    });
  }
  return lines;
}

}  // namespace

Mesh merge_coincident(Mesh const& mesh) {
  Mesh const wide = with_precision(mesh, io::Number::float64);
  Mesh const merged = with_space<2>(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    return erased(mesh.exec, isoblock::merge_coincident(space, typed<double>(wide, space, dim)));
  });
  return with_precision(merged, mesh.vertices.type);
}

std::vector<io::LineData> join_segments(Mesh const& mesh) {
  require(mesh.dimension == 2 && mesh.levels.size() == 1, "mesh must be one level of segments");
  if (mesh.vertex_count() == 0) return {};
  Mesh const wide = positions_as_doubles(mesh);
  return with_space(mesh.exec, [&](auto const& space) { return lines_of(space, wide); });
}

bool shows_rim(Mesh const& mesh) {
  // A closed line has as many vertices as segments, and an open one has one more.
  if (mesh.dimension < 3) return mesh.vertex_count() != mesh.simplex_count();
  return with_space(mesh.exec, [&](auto const& space) { return sum_of_sides(space, mesh); }) != 0;
}

Enclosure enclosure(Mesh const& mesh, Point const& centre) {
  return with_space<2>(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) {
    return mesh.vertices.type == io::Number::float32 ? enclosure_of<float>(space, dim, mesh, centre)
                                                     : enclosure_of<double>(space, dim, mesh, centre);
  });
}

}  // namespace isoblock::runtime
