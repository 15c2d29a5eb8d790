#ifdef ISOBLOCK_HAS_HDF5

#include "vtkhdf.hpp"

#include "writers.hpp"

namespace isoblock::detail {
namespace {

using hdf5::Image;

/// PolyData with one partition a piece. A single piece with no file stands for the rows of `poly`.
FileContents partitions(std::string const& path, PolyData const& poly,
                        std::vector<StoredPiece> const& pieces) {
  Image image(path);
  auto const each = [&pieces](std::int64_t for_a_point, std::int64_t for_a_cell, std::int64_t more) {
    std::vector<std::int64_t> counts;
    for (auto const& piece : pieces)
      counts.push_back(piece.points * for_a_point + piece.cells * for_a_cell + more);
    return counts;
  };
  auto const add_rows = [&](std::string const& name, Column const& column,
                            std::vector<std::int64_t> const& rows) {
    if (pieces.front().file.empty()) return image.lend_array(name, column);
    std::vector<hdf5::Part> parts;
    for (std::size_t n = 0; n < pieces.size(); ++n) parts.push_back({pieces[n].file, name, rows[n]});
    image.add_joined(name, column, parts);
  };

  std::string const root = "/VTKHDF";
  start_vtkhdf(image, "PolyData", poly);
  image.add_integers(root + "/NumberOfPoints", each(1, 0, 0));
  add_rows(root + "/Points", poly.points, each(1, 0, 0));

  for (int kind = 1; kind <= 4; ++kind) {  // VTK needs all four, even empty
    std::string const group = cells_group(kind);
    bool const used = kind == poly.dimension;
    image.add_group(group);
    image.add_integers(group + "/NumberOfCells", each(0, used ? 1 : 0, 0));
    image.add_integers(group + "/NumberOfConnectivityIds", each(0, used ? poly.dimension : 0, 0));
    if (used) {
      add_rows(group + "/Offsets", poly.offsets, each(0, 1, 1));
      add_rows(group + "/Connectivity", poly.connectivity, each(0, poly.dimension, 0));
    } else {
      image.add_integers(group + "/Offsets", each(0, 0, 0));
      image.add_integers(group + "/Connectivity", {});
    }
  }

  for (auto const& column : poly.point_data)
    add_rows(root + "/PointData/" + column.name, column, each(1, 0, 0));
  for (auto const& column : poly.cell_data)
    add_rows(root + "/CellData/" + column.name, column, each(0, 1, 0));
  return image.contents();
}

}  // namespace

PolyData vtkhdf_data(io::MeshData const& mesh, io::Warnings& warnings) {
  PolyData poly = poly_data(mesh, index_type_for(mesh),
                            {[](unsigned char c) { return c >= ' ' && c != '/'; }, {"."}}, warnings);
  poly.offsets = multiples(0, poly.dimension, poly.cell_count() + 1, poly.offsets.type);
  return poly;
}

FileContents vtkhdf_file(std::string const& path, PolyData const& poly) {
  if (poly.points.rows > 0) return partitions(path, poly, {{"", poly.points.rows, poly.cell_count()}});
  PolyData empty = poly;
  empty.offsets = multiples(0, 0, 1, poly.offsets.type);
  return partitions(path, empty, {{}});
}

FileContents vtkhdf_partitions(std::string const& path, PolyData const& layout,
                               std::vector<StoredPiece> const& pieces) {
  return partitions(path, layout, pieces);
}

}  // namespace isoblock::detail

#endif
