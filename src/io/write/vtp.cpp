#include "output_text.hpp"
#include "writers.hpp"

#include <fstream>

namespace isoblock::detail {
namespace {

std::string file_start(std::string const& type, bool is_compressed = false) {
  return "<?xml version=\"1.0\"?>\n<VTKFile type=\"" + type +
         R"(" version="1.0" byte_order="LittleEndian" header_type="UInt64")" +
         (is_compressed ? " compressor=\"vtkZLibDataCompressor\">\n" : ">\n");
}

/// What comes before an array's bytes: their number, or else the number of its blocks, the plain size of each
/// and of a shorter last one, and their compressed sizes.
std::vector<std::uint64_t> header_of(Column const& column) {
  if (column.rows_a_block == 0) return {column.bytes()};
  std::uint64_t const block_bytes = column.rows_a_block * column.row_bytes();
  std::vector<std::uint64_t> header{column.blocks.size(), block_bytes, column.bytes() % block_bytes};
  for (std::string const& block : column.blocks) header.push_back(block.size());
  return header;
}

std::uint64_t stored_bytes(Column const& column) {
  std::uint64_t bytes = column.rows_a_block == 0 ? column.bytes() : 0;
  for (std::string const& block : column.blocks) bytes += block.size();
  return header_of(column).size() * sizeof bytes + bytes;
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

void write_vtp(OutputFile& file, PolyData const& poly) {
  std::vector<std::pair<Column const*, std::uint64_t>> appended;
  std::uint64_t offset = 0;
  std::string xml;
  auto const declare = [&](Column const& column, std::string const& name) {
    xml += "<DataArray" + array_attributes(column, name) + " format=\"appended\" offset=\"" +
           std::to_string(offset) + "\"/>\n";
    appended.emplace_back(&column, offset);
    offset += stored_bytes(column);
  };

  std::string const cells = poly.dimension == 3 ? "Polys" : poly.dimension == 2 ? "Lines" : "Verts";
  xml = file_start("PolyData", poly.points.rows_a_block > 0) + "<PolyData>\n<Piece NumberOfPoints=\"" +
        std::to_string(poly.points.rows) + '"';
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
  declare(poly.offsets, "offsets");
  xml += "</" + cells + ">\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_";
  file.write(xml);

  // Of a mesh that still grows, what needs no waiting is written first, and then the largest array.
  bool const grows = poly.points.await != nullptr;
  if (grows) std::reverse(appended.begin(), appended.end());
  for (auto const& [column, start] : appended) {
    if (grows) file.seek(xml.size() + start);
    std::vector<std::uint64_t> const header = header_of(*column);
    file.write(header.data(), header.size() * sizeof header[0]);
    if (column->rows_a_block == 0) column->write(file);
    for (std::string const& block : column->blocks) file.write(block);
  }
  if (grows) file.seek(xml.size() + offset);
  file.write("\n</AppendedData>\n</VTKFile>\n");
}

}  // namespace

PolyData vtp_data(io::MeshData const& mesh, io::Warnings& warnings) {
  return poly_data(mesh, index_type_for(mesh), {[](unsigned char c) { return c >= ' '; }, {}}, warnings);
}

FileContents vtp_file(std::string const& /*path*/, PolyData const& poly) {
  return [&poly](OutputFile& file) { write_vtp(file, poly); };
}

FileContents pvtp_file(std::string const& /*path*/, PolyData const& layout,
                       std::vector<StoredPiece> const& pieces) {
  std::string xml = file_start("PPolyData") + "<PPolyData GhostLevel=\"0\">\n<PPointData" +
                    normals_attribute(layout) + ">\n";
  auto const declare = [&xml](Column const& column, std::string const& name) {
    xml += "<PDataArray" + array_attributes(column, name) + "/>\n";
  };
  for (auto const& column : layout.point_data) declare(column, column.name);
  xml += "</PPointData>\n<PCellData>\n";
  for (auto const& column : layout.cell_data) declare(column, column.name);
  xml += "</PCellData>\n<PPoints>\n";
  declare(layout.points, "Points");
  xml += "</PPoints>\n";
  for (auto const& piece : pieces) xml += "<Piece Source=\"" + xml_escaped(piece.file) + "\"/>\n";
  return contents_of(xml + "</PPolyData>\n</VTKFile>\n");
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

FileContents vtm_file(std::vector<std::string> const& pieces) {
  std::string xml = file_start("vtkMultiBlockDataSet") + "<vtkMultiBlockDataSet>\n";
  for (std::size_t n = 0; n < pieces.size(); ++n)
    xml += "<DataSet index=\"" + std::to_string(n) + "\" file=\"" + pieces[n] + "\"/>\n";
  return contents_of(xml + "</vtkMultiBlockDataSet>\n</VTKFile>\n");
}

}  // namespace isoblock::detail
