#include "writers.hpp"

#include <cstring>
#include <limits>

namespace isoblock::detail {
namespace {

bool is_printable(unsigned char c) { return c > ' ' && c < 127; }

using io::Number;

/// PLY has no 64-bit integers. They become doubles, or if those would round one, their low and high 32 bits.
Column without_long_integers(Column column, io::Warnings& warnings) {
  if (column.type != Number::int64 && column.type != Number::uint64) return column;
  auto const as_doubles = [column](std::int64_t first, std::int64_t count, char* to) {
    std::vector<std::uint64_t> numbers(static_cast<std::size_t>(count * column.components));
    column.fill(first, count, reinterpret_cast<char*>(numbers.data()));
    column_of({"", column.type, column.components, numbers.data()}, count, Number::float64, column.components)
        .fill(0, count, to);
  };
  Column converted{column.name, Number::float64, column.components, column.rows, as_doubles};
  bool rounded = false;
  converted.for_each_run([&](std::int64_t, std::int64_t count, char const* bytes) {
    for (std::int64_t n = 0; n < count * column.components; ++n) {
      double number = 0;
      std::memcpy(&number, bytes + n * sizeof number, sizeof number);
      rounded = rounded || number >= 0x1p53 || number <= -0x1p53;
    }
  });
  if (!rounded) return converted;
  warnings.push_back("PLY has no 64-bit integers, so '" + column.name +
                     "' is stored in two parts, with the low 32 bits first");
  column.type = Number::uint32;
  column.components *= 2;
  return column;
}

/// The vertices, faces or edges of a file: some columns, whose rows are interleaved.
class Element {
 public:
  Element(std::string const& name, std::int64_t rows)
      : header_("element " + name + " " + std::to_string(rows) + "\n"), rows_(rows) {}

  void add(Column const& column, std::vector<std::string> const& names) {
    static char const* const types[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "",      "",      "float",  "double"};
    for (auto const& name : names) {
      header_ += std::string("property ") + types[static_cast<int>(column.type)] + " " + name + "\n";
      rules_.reserved.insert(name);
    }
    columns_.push_back(column);
  }

  void add_triangles(Column const& corners) {
    header_ += "property list uchar int vertex_indices\n";
    rules_.reserved.insert("vertex_indices");
    columns_.push_back({"", Number::uint8, 1, rows_,
                        [](std::int64_t, std::int64_t count, char* to) { std::fill_n(to, count, 3); }});
    columns_.push_back(corners);
  }

  /// An array with several components is stored as name_0, name_1 and so on.
  void add_array(Column const& given, io::Warnings& warnings) {
    Column const column = without_long_integers(given, warnings);
    std::vector<std::string> names;
    for (int n = 0; n < column.components; ++n) {
      names.push_back(
          claim_name(rules_, column.name + (column.components > 1 ? "_" + std::to_string(n) : ""), warnings));
    }
    add(column, names);
  }

  [[nodiscard]] std::string const& header() const { return header_; }

  void write(OutputFile& file) const {
    std::size_t stride = 0;
    for (auto const& column : columns_) stride += column.row_bytes();
    std::vector<char> records;
    std::vector<char> values;
    for (std::int64_t first = 0; first < rows_; first += rows_a_run) {
      std::int64_t const count = std::min(rows_ - first, rows_a_run);
      records.resize(count * stride);
      char* field = records.data();
      for (auto const& column : columns_) {
        std::size_t const size = column.row_bytes();
        values.resize(count * size);
        column.fill(first, count, values.data());
        for (std::int64_t row = 0; row < count; ++row)
          std::memcpy(field + row * stride, &values[row * size], size);
        field += size;
      }
      file.write(records.data(), records.size());
    }
  }

 private:
  std::string header_;
  std::int64_t rows_;
  std::vector<Column> columns_;
  NameRules rules_{is_printable, {"nx", "ny", "nz"}};
};

}  // namespace

void write_ply(OutputFile& file, io::MeshData const& mesh, io::Warnings& warnings) {
  if (mesh.vertex_count > std::numeric_limits<std::int32_t>::max()) {
    refuse_to_write(file.path(), "too many vertices for PLY; use .vtp");
  }
  PolyData const poly = poly_data(mesh, Number::int32, {[](unsigned char) { return true; }, {}}, warnings);

  Element vertices("vertex", mesh.vertex_count);
  vertices.add(poly.points, {"x", "y", "z"});
  if (poly.has_normals) vertices.add(poly.point_data.front(), {"nx", "ny", "nz"});
  for (std::size_t n = poly.has_normals ? 1 : 0; n < poly.point_data.size(); ++n)
    vertices.add_array(poly.point_data[n], warnings);

  // Readers expect faces, even if there are none.
  Column const corners = column_of(mesh.simplices, mesh.simplex_count, Number::int32, mesh.dimension);
  Element faces("face", mesh.dimension == 3 ? mesh.simplex_count : 0);
  faces.add_triangles(corners);
  Element edges("edge", mesh.dimension == 2 ? mesh.simplex_count : 0);
  edges.add(corners, {"vertex1", "vertex2"});
  for (auto const& column : poly.cell_data) {
    if (mesh.dimension == 1) {
      warnings.push_back("PLY holds roots as bare vertices, so '" + column.name + "' is left out");
    } else {
      (mesh.dimension == 3 ? faces : edges).add_array(column, warnings);
    }
  }

  file.write("ply\nformat binary_little_endian 1.0\ncomment isoblock\n" + vertices.header() + faces.header() +
             (mesh.dimension == 2 ? edges.header() : "") + "end_header\n");
  vertices.write(file);
  faces.write(file);
  edges.write(file);
}

}  // namespace isoblock::detail
