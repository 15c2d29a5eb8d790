#include "output_text.hpp"
#include "writers.hpp"

#include <fstream>
#include <limits>

namespace isoblock::detail {
namespace {

std::string file_start(std::string const& type) {
  return "<?xml version=\"1.0\"?>\n<VTKFile type=\"" + type +
         "\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n";
}

std::string array_attributes(Column const& column, std::string const& name) {
  static char const* const types[] = {"Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                                      "UInt32", "Int64", "UInt64", "Float32", "Float64"};
  return std::string(" type=\"") + types[static_cast<int>(column.type)] + "\" Name=\"" + xml_escaped(name) +
         "\" NumberOfComponents=\"" + std::to_string(column.components) + '"';
}

std::string normals_attribute(PolyData const& poly) {
  return poly.has_normals ? " Normals=\"" + xml_escaped(poly.point_data.front().name) + '"' : "";
}

}  // namespace

PolyData vtp_data(io::MeshData const& mesh, io::Warnings& warnings) {
  bool const small = std::max(mesh.vertex_count, mesh.simplex_count * mesh.dimension) <=
                     std::numeric_limits<std::int32_t>::max();
  return poly_data(mesh, small ? io::Number::int32 : io::Number::int64,
                   {[](unsigned char c) { return c >= ' '; }, {}}, warnings);
}

void write_vtp(OutputFile& file, PolyData const& poly) {
  // The format lists where each cell ends, so the leading 0 is left out.
  Column const starts = multiples(poly.dimension, poly.cell_count() + 1, poly.connectivity.type);
  Column const ends{
      "", starts.type, 1, poly.cell_count(),
      [&starts](std::int64_t first, std::int64_t count, char* to) { starts.fill(first + 1, count, to); }};

  std::vector<std::pair<Column const*, std::uint64_t>> appended;
  std::uint64_t offset = 0;
  std::string xml;
  auto const declare = [&](Column const& column, std::string const& name) {
    xml += "<DataArray" + array_attributes(column, name) + " format=\"appended\" offset=\"" +
           std::to_string(offset) + "\"/>\n";
    appended.emplace_back(&column, offset);
    offset += sizeof offset + column.bytes();
  };

  std::string const cells = poly.dimension == 3 ? "Polys" : poly.dimension == 2 ? "Lines" : "Verts";
  xml = file_start("PolyData") + "<PolyData>\n<Piece NumberOfPoints=\"" + std::to_string(poly.points.rows) +
        '"';
  for (std::string const kind : {"Verts", "Lines", "Strips", "Polys"}) {
    xml += " NumberOf" + kind + "=\"" + std::to_string(kind == cells ? poly.cell_count() : 0) + '"';
  }
  xml += ">\n<PointData" + normals_attribute(poly) + ">\n";
  for (auto const& column : poly.point_data) declare(column, column.name);
  xml += "</PointData>\n<CellData>\n";
  for (auto const& column : poly.cell_data) declare(column, column.name);
  xml += "</CellData>\n<Points>\n";
  declare(poly.points, "Points");
  xml += "</Points>\n<" + cells + ">\n";
  declare(poly.connectivity, "connectivity");
  declare(ends, "offsets");
  xml += "</" + cells + ">\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_";
  file.write(xml);

  // Of a mesh that still grows, what needs no waiting is written first, and then the largest array.
  bool const grows = poly.points.await != nullptr;
  if (grows) std::reverse(appended.begin(), appended.end());
  for (auto const& [column, start] : appended) {
    if (grows) file.seek(xml.size() + start);
    std::uint64_t const size = column->bytes();
    file.write(&size, sizeof size);
    column->write(file);
  }
  if (grows) file.seek(xml.size() + offset);
  file.write("\n</AppendedData>\n</VTKFile>\n");
}

void write_pvtp(OutputFile& file, PolyData const& layout, std::vector<StoredPiece> const& pieces) {
  auto const declare = [&file](Column const& column, std::string const& name) {
    file.write("<PDataArray" + array_attributes(column, name) + "/>\n");
  };
  file.write(file_start("PPolyData") + "<PPolyData GhostLevel=\"0\">\n<PPointData" +
             normals_attribute(layout) + ">\n");
  for (auto const& column : layout.point_data) declare(column, column.name);
  file.write("</PPointData>\n<PCellData>\n");
  for (auto const& column : layout.cell_data) declare(column, column.name);
  file.write("</PCellData>\n<PPoints>\n");
  declare(layout.points, "Points");
  file.write("</PPoints>\n");
  for (auto const& piece : pieces) file.write("<Piece Source=\"" + xml_escaped(piece.file) + "\"/>\n");
  file.write("</PPolyData>\n</VTKFile>\n");
}

std::vector<std::string> pvtp_pieces(std::string const& path) {
  std::string const start = "<Piece Source=\"";
  std::vector<std::string> pieces;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.rfind(start, 0) == 0)
      pieces.push_back(line.substr(start.size(), line.rfind('"') - start.size()));
  }
  return pieces;
}

void write_vtm(OutputFile& file, std::vector<std::string> const& pieces) {
  file.write(file_start("vtkMultiBlockDataSet") + "<vtkMultiBlockDataSet>\n");
  for (std::size_t n = 0; n < pieces.size(); ++n)
    file.write("<DataSet index=\"" + std::to_string(n) + "\" file=\"" + pieces[n] + "\"/>\n");
  file.write("</vtkMultiBlockDataSet>\n</VTKFile>\n");
}

}  // namespace isoblock::detail
