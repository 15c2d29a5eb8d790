// Whether a type of number can tell a mesh's vertices apart, which fails far from the origin.

#include "output_text.hpp"
#include "writers.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace isoblock::detail {
namespace {

/// A simplex that spans a cell needs this many positions along it.
constexpr double least_positions = 8;

/// The steps between the numbers of a type at a simplex, and the simplex's width, as means over a sample.
struct Resolution {
  double step = 0;
  double width = 0;
};

Resolution sample_resolution(io::MeshData const& mesh, int mantissa_digits) {
  constexpr std::int64_t most_samples = 4096;
  std::int64_t const samples = std::min(mesh.simplex_count, most_samples);
  Resolution mean;
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    std::int64_t const row = sample * mesh.simplex_count / samples;
    double farthest = 0;
    double width = 0;
    for (int axis = 0; axis < mesh.dimension; ++axis) {
      auto const coordinate = [&](int corner) {
        return mesh.vertices.at<double>(mesh.simplices.at<std::int64_t>(row, corner % mesh.dimension), axis);
      };
      for (int corner = 0; corner < mesh.dimension; ++corner) {
        if (!std::isfinite(coordinate(corner)) || !std::isfinite(coordinate(corner + 1))) continue;
        farthest = std::max(farthest, std::abs(coordinate(corner)));
        width = std::max(width, std::abs(coordinate(corner) - coordinate(corner + 1)));
      }
    }
    if (farthest > 0)
      mean.step += std::ldexp(1.0, std::ilogb(farthest) + 1 - mantissa_digits) / static_cast<double>(samples);
    mean.width += width / static_cast<double>(samples);
  }
  return mean;
}

/// The surface round a single sample may rightly be as small as a point. One with many vertices spans cells.
bool spans_cells(io::MeshData const& mesh) {
  std::int64_t const most_round_a_sample = std::int64_t{8} * mesh.dimension;
  std::vector<std::int64_t> parent(static_cast<std::size_t>(mesh.vertex_count));
  std::iota(parent.begin(), parent.end(), 0);
  std::vector<std::int64_t> size(parent.size(), 1);
  auto const root = [&](std::int64_t row, int corner) {
    auto vertex = mesh.simplices.at<std::int64_t>(row, corner);
    while (parent[vertex] != vertex) vertex = parent[vertex];
    return vertex;
  };
  for (std::int64_t row = 0; row < mesh.simplex_count; ++row) {
    std::int64_t const first = root(row, 0);
    for (int corner = 1; corner < mesh.dimension; ++corner) {
      std::int64_t const other = root(row, corner);
      if (other == first) continue;
      parent[other] = first;
      size[first] += size[other];
      if (size[first] > most_round_a_sample) return true;
    }
  }
  return false;
}

}  // namespace

std::string collapse_in(io::Number real, io::MeshData const& mesh) {
  if (mesh.dimension == 1) return "";
  bool const is_float = real == io::Number::float32;
  Resolution const mean = sample_resolution(
      mesh, is_float ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits);
  if (least_positions * mean.step <= mean.width || !spans_cells(mesh)) return "";
  return std::string(is_float ? "floats" : "doubles") +
         " cannot resolve the mesh this far from the origin, where they lie " +
         shortest_text(static_cast<float>(mean.step)) + " apart";
}

}  // namespace isoblock::detail
