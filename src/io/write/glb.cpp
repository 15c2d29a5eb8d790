// Binary glTF, for the web and Blender.

#ifdef ISOBLOCK_HAS_GLTF

#include "writers.hpp"

#include <isoblock/picture/pixels.hpp>

#include <tiny_gltf.h>

#include <array>
#include <cfloat>
#include <cmath>
#include <sstream>

namespace isoblock::detail {
namespace {

using Triple = std::array<double, 3>;

Triple triple_of(io::ArrayData const& array, std::int64_t row) {
  Triple triple{};
  for (int a = 0; a < array.components; ++a) triple[a] = array.at<double>(row, a);
  return triple;
}

/// glTF's colours are in proportion to the light, and a picture's are sRGB.
double linear_share(std::uint8_t channel) {
  double const share = channel / 255.0;
  return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
}

/// Adds an accessor with a view of its own, and returns its number.
template <class T>
int add_accessor(tinygltf::Model& model, std::vector<T> const& numbers, int type, int component_type) {
  std::vector<unsigned char>& bytes = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = bytes.size();
  view.byteLength = numbers.size() * sizeof(T);
  view.target =
      type == TINYGLTF_TYPE_SCALAR ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
  auto const* const first = reinterpret_cast<unsigned char const*>(numbers.data());
  bytes.insert(bytes.end(), first, first + view.byteLength);

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.type = type;
  accessor.componentType = component_type;
  accessor.count = numbers.size() / tinygltf::GetNumComponentsInType(type);
  return static_cast<int>(model.accessors.size()) - 1;
}

/// glTF has only floats. They resolve the mesh if they count from its middle.
Triple origin_for(io::MeshData const& mesh) {
  Triple middle{};
  for (int a = 0; mesh.vertices.type == io::Number::float64 && a < mesh.dimension; ++a) {
    double lower = DBL_MAX;
    double upper = -DBL_MAX;
    for (std::int64_t n = 0; n < mesh.vertex_count; ++n) {
      lower = std::min(lower, mesh.vertices.at<double>(n, a));
      upper = std::max(upper, mesh.vertices.at<double>(n, a));
    }
    middle[a] = lower / 2 + upper / 2;
  }
  return middle;
}

int add_positions(tinygltf::Model& model, io::MeshData const& mesh, Triple const& origin,
                  std::string const& path) {
  std::vector<float> positions;
  std::vector<double> lower(3, DBL_MAX);
  std::vector<double> upper(3, -DBL_MAX);
  for (std::int64_t n = 0; n < mesh.vertex_count; ++n) {
    Triple const position = triple_of(mesh.vertices, n);
    for (int a = 0; a < 3; ++a) {
      if (!(std::abs(position[a] - origin[a]) <= FLT_MAX))
        refuse_to_write(path, "a coordinate is too large for glTF's floats; use .vtp");
      double const stored = positions.emplace_back(static_cast<float>(position[a] - origin[a]));
      lower[a] = std::min(lower[a], stored);
      upper[a] = std::max(upper[a], stored);
    }
  }
  int const number = add_accessor(model, positions, TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT);
  model.accessors.back().minValues = lower;
  model.accessors.back().maxValues = upper;
  return number;
}

/// The mesh's own, or else those of the triangles round each vertex. glTF wants each of unit length.
std::vector<float> unit_normals(io::MeshData const& mesh) {
  std::vector<Triple> sums(mesh.normals.data != nullptr ? 0 : mesh.vertex_count);
  for (std::int64_t row = 0; !sums.empty() && row < mesh.simplex_count; ++row) {
    auto const corner = [&](int n) { return mesh.simplices.at<std::int64_t>(row, n); };
    Triple const normal =
        cross_of_sides(std::array{triple_of(mesh.vertices, corner(0)), triple_of(mesh.vertices, corner(1)),
                                  triple_of(mesh.vertices, corner(2))});
    for (int n = 0; n < 9; ++n) sums[corner(n / 3)][n % 3] += normal[n % 3];
  }
  std::vector<float> normals;
  for (std::int64_t n = 0; n < mesh.vertex_count; ++n) {
    Triple const normal = sums.empty() ? triple_of(mesh.normals, n) : sums[n];
    double const length = std::hypot(normal[0], normal[1], normal[2]);
    for (int a = 0; a < 3; ++a)
      normals.push_back(static_cast<float>(std::isnormal(length) ? normal[a] / length : a == 2 ? 1 : 0));
  }
  return normals;
}

int add_colours(tinygltf::Model& model, std::vector<std::uint8_t> const& rgb) {
  std::array<std::uint16_t, 256> linear{};
  for (std::size_t n = 0; n < linear.size(); ++n)
    linear[n] = static_cast<std::uint16_t>(std::lround(UINT16_MAX * linear_share(n)));
  std::vector<std::uint16_t> rgba;  // A row must be a multiple of 4 bytes.
  for (std::size_t n = 0; n < rgb.size(); n += 3)
    rgba.insert(rgba.end(), {linear[rgb[n]], linear[rgb[n + 1]], linear[rgb[n + 2]], UINT16_MAX});
  int const number = add_accessor(model, rgba, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
  model.accessors.back().normalized = true;
  return number;
}

/// The matrix that turns `up_axis` to glTF's y, which is up. Blender turns z back on import.
std::vector<double> upright(int up_axis, Triple const& origin) {
  using Axes = std::array<Triple, 3>;
  Axes const axes = up_axis == 2   ? Axes{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}
                    : up_axis == 0 ? Axes{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}}
                                   : Axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::vector<double> columns(16);
  for (int n = 0; n < 9; ++n) {
    columns[4 * (n / 3) + n % 3] = axes[n / 3][n % 3];
    columns[12 + n % 3] += origin[n / 3] * axes[n / 3][n % 3];
  }
  columns.back() = 1;
  return columns;
}

void add_surface(tinygltf::Model& model, io::MeshData const& mesh, io::WriteOptions const& options,
                 std::string const& path) {
  model.buffers.emplace_back();
  Triple const origin = origin_for(mesh);
  tinygltf::Primitive& surface = model.meshes.emplace_back().primitives.emplace_back();
  surface.mode =
      std::array{TINYGLTF_MODE_POINTS, TINYGLTF_MODE_LINE, TINYGLTF_MODE_TRIANGLES}[mesh.dimension - 1];
  surface.attributes["POSITION"] = add_positions(model, mesh, origin, path);
  if (mesh.dimension == 3)
    surface.attributes["NORMAL"] =
        add_accessor(model, unit_normals(mesh), TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT);
  if (!options.colours.empty()) surface.attributes["COLOR_0"] = add_colours(model, options.colours);
  std::vector<std::uint32_t> indices(mesh.simplex_count * mesh.dimension);
  io::ArrayData const corners{"", mesh.simplices.type, 1, mesh.simplices.data};
  for (std::size_t n = 0; n < indices.size(); ++n)
    indices[n] = corners.at<std::uint32_t>(static_cast<std::int64_t>(n));
  surface.indices = add_accessor(model, indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);

  surface.material = 0;
  tinygltf::Material& material = model.materials.emplace_back();
  material.doubleSided = true;
  material.pbrMetallicRoughness.metallicFactor = 0;
  material.pbrMetallicRoughness.roughnessFactor = 0.5;
  for (int c = 0; options.colours.empty() && c < 3; ++c)
    material.pbrMetallicRoughness.baseColorFactor[c] =
        linear_share(drawing::plain_colour >> (16 - 8 * c) & 0xFF);
  model.nodes.front().mesh = 0;
  model.nodes.front().matrix = upright(mesh.dimension == 3 ? options.up_axis : 1, origin);
}

}  // namespace

void write_glb(OutputFile& file, io::MeshData const& mesh, io::WriteOptions const& options,
               io::Warnings& warnings) {
  require(options.up_axis >= 0 && options.up_axis <= 2, "up_axis must be 0, 1 or 2");
  require(
      options.colours.empty() || options.colours.size() == 3 * static_cast<std::size_t>(mesh.vertex_count),
      "colours must be three bytes for each vertex, or none");
  constexpr std::int64_t most_bytes = UINT32_MAX - (1 << 16);
  if (32 * mesh.vertex_count + 12 * mesh.simplex_count > most_bytes)
    refuse_to_write(file.path(), "a GLB holds at most 4 GiB; use option simplify, or .vtp");
  warn_of_arrays("GLB", mesh, warnings);

  tinygltf::Model model;
  model.asset.version = "2.0";
  model.asset.generator = "isoblock";
  model.nodes.emplace_back().name = "surface";
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;
  // An accessor may not be empty.
  if (mesh.simplex_count > 0) add_surface(model, mesh, options, file.path());
  std::ostringstream bytes;
  bytes.exceptions(std::ios::badbit);
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, bytes, /*prettyPrint=*/false, /*writeBinary=*/true);
  model = {};
  file.write(bytes.str());
}

}  // namespace isoblock::detail

#endif
