#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_handle.hpp"
#include "writers.hpp"

namespace isoblock::detail {
namespace {

using hdf5::Handle;
using io::Number;

hid_t native_type(Number number) {
  hid_t const types[] = {H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                         H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                         H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(number)];
}

/// An HDF5 file that is put together in memory. HDF5 cannot always close a file on a disk that is full, and
/// then crashes when the program ends; this way it never meets a disk, nor its file locks.
class Image {
 public:
  explicit Image(std::string const& path) : failure_("cannot write '" + path + "'") {
    Handle const access(H5Pcreate(H5P_FILE_ACCESS), failure_);
    check(H5Pset_fapl_core(access, 1 << 20, false));
    // HDF5 first tries to open a file of this name, and none can be below /dev/null.
    file_ = Handle(H5Fcreate(("/dev/null/" + path).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), failure_);
  }

  void add_group(std::string const& name) {
    Handle const group(H5Gcreate2(file_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), failure_);
  }

  void add_version(std::string const& group, std::int64_t major, std::int64_t minor) {
    std::int64_t const version[] = {major, minor};
    add_attribute(group, "Version", H5T_NATIVE_INT64, shape(2, 1), version);
  }

  /// Of fixed length and with no NUL at its end, as VTK 9.3 needs it.
  void add_text(std::string const& group, char const* name, std::string const& text) {
    Handle const type(H5Tcopy(H5T_C_S1), failure_);
    check(H5Tset_size(type, text.size()));
    check(H5Tset_strpad(type, H5T_STR_NULLPAD));
    add_attribute(group, name, type, Handle(H5Screate(H5S_SCALAR), failure_), text.data());
  }

  void add_array(std::string const& name, Column const& column) {
    Handle const dataset = create(name, column, column.rows, creation());
    column.for_each_run([&](std::int64_t first, std::int64_t count, char const* bytes) {
      check(H5Dwrite(dataset, native_type(column.type), shape(count, column.components),
                     rows_of(column.rows, column.components, first, count), H5P_DEFAULT, bytes));
    });
  }

  /// A virtual array: the arrays of the same name in the files of `pieces`, one after another.
  void add_joined(std::string const& name, Column const& layout, std::vector<StoredPiece> const& pieces,
                  std::vector<std::int64_t> const& rows) {
    std::int64_t total = 0;
    for (std::int64_t const count : rows) total += count;
    Handle const properties = creation();
    std::int64_t first = 0;
    for (std::size_t n = 0; n < pieces.size(); first += rows[n++]) {
      if (rows[n] == 0) continue;
      std::string source;
      for (char const c : name) source += c == '%' ? "%%" : std::string(1, c);  // else a printf pattern
      check(H5Pset_virtual(properties, rows_of(total, layout.components, first, rows[n]),
                           pieces[n].file.c_str(), source.c_str(), shape(rows[n], layout.components)));
    }
    create(name, layout, total, properties);
  }

  void save(OutputFile& file) {
    check(H5Fflush(file_, H5F_SCOPE_LOCAL));
    std::vector<char> bytes(
        static_cast<std::size_t>(hdf5::check(H5Fget_file_image(file_, nullptr, 0), failure_)));
    hdf5::check(H5Fget_file_image(file_, bytes.data(), bytes.size()), failure_);
    file.write(bytes.data(), bytes.size());
  }

 private:
  void check(herr_t result) const { hdf5::check(result, failure_); }

  [[nodiscard]] Handle shape(std::int64_t rows, int components) const {
    hsize_t const extents[] = {static_cast<hsize_t>(rows), static_cast<hsize_t>(components)};
    return {H5Screate_simple(components == 1 ? 1 : 2, extents, nullptr), failure_};
  }

  [[nodiscard]] Handle rows_of(std::int64_t rows, int components, std::int64_t first,
                               std::int64_t count) const {
    Handle space = shape(rows, components);
    hsize_t const start[] = {static_cast<hsize_t>(first), 0};
    hsize_t const extents[] = {static_cast<hsize_t>(count), static_cast<hsize_t>(components)};
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, extents, nullptr));
    return space;
  }

  /// With no time stamp, the same mesh gives the same bytes.
  [[nodiscard]] Handle creation() const {
    Handle properties(H5Pcreate(H5P_DATASET_CREATE), failure_);
    check(H5Pset_obj_track_times(properties, false));
    return properties;
  }

  Handle create(std::string const& name, Column const& layout, std::int64_t rows, hid_t properties) {
    return {H5Dcreate2(file_, name.c_str(), native_type(layout.type), shape(rows, layout.components),
                       H5P_DEFAULT, properties, H5P_DEFAULT),
            failure_};
  }

  void add_attribute(std::string const& group, char const* name, hid_t type, hid_t space, void const* value) {
    Handle const owner(H5Gopen2(file_, group.c_str(), H5P_DEFAULT), failure_);
    Handle const attribute(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT), failure_);
    check(H5Awrite(attribute, type, value));
  }

  hdf5::QuietErrors quiet_;
  std::string failure_;
  Handle file_;
};

/// Writes PolyData with one partition a piece. A single piece with no file stands for the rows of `poly`.
void write_partitions(OutputFile& file, PolyData const& poly, std::vector<StoredPiece> const& pieces) {
  Image image(file.path());
  auto const each = [&pieces](std::int64_t for_a_point, std::int64_t for_a_cell, std::int64_t more) {
    std::vector<std::int64_t> counts;
    for (auto const& piece : pieces)
      counts.push_back(piece.points * for_a_point + piece.cells * for_a_cell + more);
    return counts;
  };
  auto const add_counts = [&image](std::string const& name, std::vector<std::int64_t> const& counts) {
    image.add_array(name, column_of({"", Number::int64, 1, counts.data()},
                                    static_cast<std::int64_t>(counts.size()), Number::int64, 1));
  };
  auto const add_rows = [&](std::string const& name, Column const& column,
                            std::vector<std::int64_t> const& rows) {
    pieces.front().file.empty() ? image.add_array(name, column)
                                : image.add_joined(name, column, pieces, rows);
  };

  std::string const root = "/VTKHDF";
  image.add_group(root);
  image.add_version(root, 2, 0);
  image.add_text(root, "Type", "PolyData");
  add_counts(root + "/NumberOfPoints", each(1, 0, 0));
  add_rows(root + "/Points", poly.points, each(1, 0, 0));

  char const* const kinds[] = {"/Vertices", "/Lines", "/Polygons", "/Strips"};  // VTK needs all four
  for (int kind = 0; kind < 4; ++kind) {
    std::string const group = root + kinds[kind];
    bool const used = kind + 1 == poly.dimension;
    image.add_group(group);
    add_counts(group + "/NumberOfCells", each(0, used ? 1 : 0, 0));
    add_counts(group + "/NumberOfConnectivityIds", each(0, used ? poly.dimension : 0, 0));
    if (used) {
      add_rows(group + "/Offsets", multiples(poly.dimension, poly.cell_count() + 1, Number::int64),
               each(0, 1, 1));
      add_rows(group + "/Connectivity", poly.connectivity, each(0, poly.dimension, 0));
    } else {
      add_counts(group + "/Offsets", each(0, 0, 0));
      add_counts(group + "/Connectivity", {});
    }
  }

  image.add_group(root + "/PointData");
  if (poly.has_normals) image.add_text(root + "/PointData", "Normals", poly.point_data.front().name);
  for (auto const& column : poly.point_data)
    add_rows(root + "/PointData/" + column.name, column, each(1, 0, 0));
  image.add_group(root + "/CellData");
  for (auto const& column : poly.cell_data)
    add_rows(root + "/CellData/" + column.name, column, each(0, 1, 0));
  image.save(file);
}

}  // namespace

PolyData vtkhdf_data(io::MeshData const& mesh, io::Warnings& warnings) {
  return poly_data(mesh, Number::int64, {[](unsigned char c) { return c >= ' ' && c != '/'; }, {"."}},
                   warnings);
}

void write_vtkhdf(OutputFile& file, PolyData const& poly) {
  write_partitions(file, poly, {{"", poly.points.rows, poly.cell_count()}});
}

void write_vtkhdf_partitions(OutputFile& file, PolyData const& layout,
                             std::vector<StoredPiece> const& pieces) {
  write_partitions(file, layout, pieces);
}

}  // namespace isoblock::detail

#endif
