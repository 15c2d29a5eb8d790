// Whether a mesh is fit for any format.

#include "writers.hpp"

#include <limits>

namespace isoblock::detail {
namespace {

using io::MeshData;

bool is_real(io::ArrayData const& array) { return array.type >= io::Number::float32; }

void check_arrays(MeshData const& mesh) {
  require(mesh.dimension >= 1 && mesh.dimension <= 3, "mesh.dimension must be 1, 2 or 3");
  auto const has_rows = [](io::ArrayData const& array, std::int64_t rows) {
    return rows == 0 || (rows > 0 && array.data != nullptr);
  };
  auto const fits = [&mesh](io::ArrayData const& array, std::int64_t rows, bool real) {
    return rows == 0 || (array.components == mesh.dimension && is_real(array) == real);
  };
  require(has_rows(mesh.vertices, mesh.vertex_count) && fits(mesh.vertices, mesh.vertex_count, true),
          "mesh.vertices must have a row of `dimension` floats or doubles for each vertex");
  require(has_rows(mesh.simplices, mesh.simplex_count) && fits(mesh.simplices, mesh.simplex_count, false),
          "mesh.simplices must have a row of `dimension` integers for each simplex");
  require(mesh.normals.data == nullptr || fits(mesh.normals, mesh.vertex_count, true),
          "mesh.normals must have rows of `dimension` floats or doubles");
  for (auto const& array : mesh.vertex_arrays) {
    require(array.components > 0 && has_rows(array, mesh.vertex_count),
            "mesh.vertex_arrays has an array without numbers");
  }
  for (auto const& array : mesh.simplex_arrays) {
    require(array.components > 0 && has_rows(array, mesh.simplex_count),
            "mesh.simplex_arrays has an array without numbers");
  }
}

void check_levels(MeshData const& mesh) {
  std::int64_t vertices = 0;
  std::int64_t simplices = 0;
  for (auto const& level : mesh.levels) {
    require(level.vertex_count >= 0 && level.simplex_count >= 0, "mesh.levels has a negative count");
    vertices += level.vertex_count;
    simplices += level.simplex_count;
  }
  require(mesh.levels.empty() || (vertices == mesh.vertex_count && simplices == mesh.simplex_count),
          "mesh.levels must add up to the mesh");
}

bool has_known_vertices(MeshData const& mesh) {
  return io::visit_number(mesh.simplices.type, [&](auto zero) {
    using Index = decltype(zero);
    if constexpr (std::is_integral_v<Index>) {
      // Without its sign, a negative index is too large. One comparison and no branch let this be vectorised.
      using Unsigned = std::make_unsigned_t<Index>;
      auto const* const indices = static_cast<Unsigned const*>(mesh.simplices.data);
      auto const last = static_cast<Unsigned>(
          std::min<std::uint64_t>(mesh.vertex_count - 1, std::numeric_limits<Index>::max()));
      std::int64_t const count = mesh.simplex_count * mesh.dimension;
      Unsigned is_beyond = mesh.vertex_count == 0 ? 1 : 0;
      for (std::int64_t n = 0; n < count; ++n) is_beyond |= indices[n] > last ? 1 : 0;
      return is_beyond == 0;
    } else {
      return false;
    }
  });
}

}  // namespace

io::Warnings check_description(MeshData const& mesh) {
  check_arrays(mesh);
  check_levels(mesh);
  io::Warnings warnings;
  for (auto const& name : mesh.opaque_attributes) {
    warnings.push_back("the attribute '" + name +
                       "' is left out: it is neither a number nor a Kokkos::Array of numbers");
  }
  return warnings;
}

void check_indices(MeshData const& mesh) {
  require(mesh.simplex_count == 0 || has_known_vertices(mesh),
          "mesh.simplices has an index that is no vertex");
}

void check_rows(MeshData const& mesh) {
  check_indices(mesh);
  if (std::string const cause = collapse_in(mesh.vertices.type, mesh); !cause.empty()) {
    throw std::invalid_argument(
        "isoblock: " + cause + "; use " +
        (mesh.vertices.type == io::Number::float32 ? "option precision = double, or " : "") +
        "an origin nearer to 0");
  }
}

}  // namespace isoblock::detail
