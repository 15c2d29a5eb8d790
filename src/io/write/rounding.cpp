// Which of a mesh's arrays of doubles a file may hold as floats.

#include <isoblock/io/write_data.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace isoblock::detail {
namespace {

constexpr std::size_t mask_bits = 64;

/// Float would lose a value altogether, or mix up whole numbers, which may be labels.
bool is_beyond_float(io::ArrayData const& array, std::int64_t rows) {
  auto const* const values = static_cast<double const*>(array.data);
  bool is_out_of_range = false;
  bool has_large = false;
  for (std::int64_t n = 0; n < rows * array.components; ++n) {
    double const size = std::abs(values[n]);
    is_out_of_range |= (size > FLT_MAX && size <= DBL_MAX) || (size > 0 && size < FLT_MIN);
    has_large |= size > 0x1p24 && size < 0x1p53;
  }
  return is_out_of_range ||
         (has_large && std::none_of(values, values + rows * array.components,
                                    [](double value) { return std::floor(value) < value; }));
}

}  // namespace

std::uint64_t arrays_beyond_float(io::MeshData const& mesh) {
  std::uint64_t mask = 0;
  for (std::size_t n = 0; n < mesh.vertex_arrays.size(); ++n) {
    io::ArrayData const& array = mesh.vertex_arrays[n];
    if (mesh.vertices.type == io::Number::float32 && array.type == io::Number::float64 &&
        array.data != nullptr && is_beyond_float(array, mesh.vertex_count))
      mask |= std::uint64_t{1} << n % mask_bits;
  }
  return mask;
}

void round_arrays(io::MeshData& mesh, std::uint64_t except) {
  for (std::size_t n = 0; n < mesh.vertex_arrays.size(); ++n) {
    mesh.vertex_arrays[n].is_rounded = mesh.vertices.type == io::Number::float32 &&
                                       mesh.vertex_arrays[n].type == io::Number::float64 &&
                                       (except >> n % mask_bits & 1) == 0;
  }
}

}  // namespace isoblock::detail
