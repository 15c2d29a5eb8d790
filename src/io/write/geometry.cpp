// STL and OBJ, the formats that hold no named arrays.

#include "output_text.hpp"
#include "writers.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace isoblock::detail {

void warn_of_arrays(std::string const& format, io::MeshData const& mesh, io::Warnings& warnings) {
  for (auto const* const arrays : {&mesh.vertex_arrays, &mesh.simplex_arrays}) {
    for (auto const& array : *arrays)
      warnings.push_back(format + " holds no arrays, so '" + array.name + "' is left out");
  }
  if (mesh.problem_count > 1) warnings.push_back(format + " does not tell the problems of a batch apart");
}

namespace {

using StlCorners = std::array<std::array<float, 3>, 3>;

template <class Real, class Int>
StlCorners stl_corners(Real const* vertices, Int const* triangle) {
  StlCorners corners{};
  for (int n = 0; n < 3; ++n) {
    for (int axis = 0; axis < 3; ++axis) {
      // Readers join triangles by their corners' bytes, and adding 0 makes one place of -0 and +0.
      corners[n][axis] =
          static_cast<float>(vertices[3 * static_cast<std::size_t>(triangle[n]) + axis]) + 0.0F;
    }
  }
  return corners;
}

/// As a call, it would pass the corners through memory, and take twice as long.
[[gnu::always_inline]] inline std::array<float, 3> facet_normal(StlCorners const& p) {
  auto const [x, y, z] = cross_of_sides(p);
  double const length = std::sqrt(x * x + y * y + z * z);
  if (!(length > 0)) return {};
  double const scale = 1 / length;
  return {static_cast<float>(x * scale), static_cast<float>(y * scale), static_cast<float>(z * scale)};
}

/// Writes each triangle that has three corners, and counts them. Leaving out the others opens no hole, since
/// STL knows a vertex only by its place.
template <class Real, class Int>
std::uint32_t write_facets(OutputFile& file, Real const* vertices, Int const* triangles, std::int64_t count) {
  constexpr std::size_t facet_bytes = 50;  // A normal, the corners, and two zeros.
  std::vector<char> facets(facet_bytes * static_cast<std::size_t>(std::min(count, rows_a_run)));
  std::uint32_t written = 0;
  for (std::int64_t first = 0; first < count; first += rows_a_run) {
    char* next = facets.data();
    for (std::int64_t row = first, end = std::min(count, first + rows_a_run); row < end; ++row) {
      StlCorners const p = stl_corners(vertices, triangles + 3 * row);
      auto const coincide = [&p](int a, int b) {
        return (int{p[a][0] == p[b][0]} & int{p[a][1] == p[b][1]} & int{p[a][2] == p[b][2]});
      };
      if ((coincide(0, 1) | coincide(1, 2) | coincide(2, 0)) != 0) continue;
      std::array<float, 3> const normal = facet_normal(p);
      for (int axis = 0; axis < 3; ++axis) {
        std::memcpy(next + axis * sizeof(float), &normal[axis], sizeof(float));
        for (int n = 0; n < 3; ++n)
          std::memcpy(next + (3 + 3 * n + axis) * sizeof(float), &p[n][axis], sizeof(float));
      }
      next += facet_bytes;
      ++written;
    }
    file.write(facets.data(), static_cast<std::size_t>(next - facets.data()));
  }
  return written;
}

void write_obj_rows(OutputFile& file, char const* tag, io::ArrayData const& array, std::int64_t rows) {
  std::string line;
  for (std::int64_t row = 0; row < rows; ++row) {
    line = tag;
    for (int axis = 0; axis < 3; ++axis) {
      line += ' ';
      line += axis >= array.components            ? "0"
              : array.type == io::Number::float32 ? shortest_text(array.at<float>(row, axis))
                                                  : shortest_text(array.at<double>(row, axis));
    }
    file.write(line += '\n');
  }
}

void write_obj_simplices(OutputFile& file, io::MeshData const& mesh, std::int64_t first, std::int64_t count) {
  bool const with_normals = mesh.dimension == 3 && mesh.normals.data != nullptr;  // only faces can name them
  std::string line;
  for (std::int64_t row = first; row < first + count; ++row) {
    line = "plf"[mesh.dimension - 1];
    for (int n = 0; n < mesh.dimension; ++n) {
      std::string const number = shortest_text(mesh.simplices.at<std::int64_t>(row, n) + 1);
      line.append(" ").append(number);
      if (with_normals) line.append("//").append(number);
    }
    file.write(line += '\n');
  }
}

}  // namespace

void write_obj(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings) {
  warn_of_arrays("OBJ", mesh, warnings);
  file.write("# isoblock\n");
  write_obj_rows(file, "v", mesh.vertices, mesh.vertex_count);
  if (mesh.normals.data != nullptr) write_obj_rows(file, "vn", mesh.normals, mesh.vertex_count);
  if (mesh.levels.size() <= 1) return write_obj_simplices(file, mesh, 0, mesh.simplex_count);
  std::int64_t first = 0;
  for (auto const& level : mesh.levels) {
    file.write("g level_" + shortest_text(level.level) + "\n");
    write_obj_simplices(file, mesh, first, level.simplex_count);
    first += level.simplex_count;
  }
}

void write_stl(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings) {
  auto const refuse = [&file](std::string const& cause) {
    refuse_to_write(file.path(), cause + "; use .vtp");
  };
  if (mesh.simplex_count > std::numeric_limits<std::uint32_t>::max()) refuse("too many triangles for STL");
  if (mesh.vertices.type == io::Number::float64) {
    auto const* const coordinates = static_cast<double const*>(mesh.vertices.data);
    auto const overflows = [](double x) { return std::abs(x) > std::numeric_limits<float>::max(); };
    if (std::any_of(coordinates, coordinates + 3 * mesh.vertex_count, overflows))
      refuse("a coordinate is too large for STL's floats");
    if (std::string const cause = collapse_in(io::Number::float32, mesh); !cause.empty())
      refuse("STL's " + cause);
  }
  warn_of_arrays("STL", mesh, warnings);
  if (mesh.levels.size() > 1) warnings.emplace_back("STL does not tell the levels apart");

  char const header[80] = "isoblock";
  std::uint32_t count = 0;
  file.write(header, sizeof header);
  file.write(&count, sizeof count);
  auto const write_with = [&](auto const* triangles) {
    return mesh.vertices.type == io::Number::float32
               ? write_facets(file, static_cast<float const*>(mesh.vertices.data), triangles,
                              mesh.simplex_count)
               : write_facets(file, static_cast<double const*>(mesh.vertices.data), triangles,
                              mesh.simplex_count);
  };
  count = io::visit_number(mesh.simplices.type, [&](auto zero) -> std::uint32_t {
    // A checked mesh has no negative index.
    if constexpr (std::is_integral_v<decltype(zero)>)
      return write_with(static_cast<std::make_unsigned_t<decltype(zero)> const*>(mesh.simplices.data));
    return 0;
  });
  file.seek(sizeof header);
  file.write(&count, sizeof count);
}

}  // namespace isoblock::detail
