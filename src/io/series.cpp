#include <isoblock/errors.hpp>
#include <isoblock/io/series.hpp>

#include "series_index.hpp"
#include "writers.hpp"

#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

namespace isoblock::io {
namespace {

namespace fs = std::filesystem;
using detail::Column;
using detail::OutputFile;
using detail::PolyData;
using detail::require;
using detail::SeriesIndex;
using detail::StoredPiece;

/// What differs between the two kinds of series.
struct Format {
  char const* extension;
  PolyData (*data)(MeshData const&, Warnings&);
  void (*write)(OutputFile&, PolyData const&);
  void (*gather)(OutputFile&, PolyData const&, std::vector<StoredPiece> const&);

  [[nodiscard]] std::string piece_name(int piece) const {
    return "piece-" + std::to_string(piece) + extension;
  }
};

Format format_of([[maybe_unused]] SeriesIndex const& index) {
#ifdef ISOBLOCK_HAS_HDF5
  if (index.is_hdf5())
    return {".vtkhdf", detail::vtkhdf_data, detail::write_vtkhdf, detail::write_vtkhdf_partitions};
#endif
  return {".vtp", detail::vtp_data, detail::write_vtp, detail::write_pvtp};
}

template <class Write>
void write_whole(fs::path const& path, Write write) {
  StagedFiles files;
  OutputFile file(files, path);
  write(file);
  file.close();
  files.commit();
}

/// The names and types of the arrays, which all pieces of a step share.
std::string layout_text(PolyData const& poly) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << poly.dimension << ' ' << static_cast<int>(poly.points.type) << ' ' << poly.has_normals;
  for (auto const* const columns : {&poly.point_data, &poly.cell_data}) {
    for (auto const& column : *columns) {
      text << ' ' << (columns == &poly.point_data) << ' ' << std::quoted(column.name) << ' '
           << static_cast<int>(column.type) << ' ' << column.components;
    }
  }
  return text.str();
}

/// An empty surface with the arrays that `layout_text` lists.
PolyData empty_with_layout(std::string const& layout) {
  std::istringstream text(layout);
  PolyData poly;
  int type = 0;
  text >> poly.dimension >> type >> poly.has_normals;
  poly.points = {"", static_cast<Number>(type), 3, 0, {}};
  poly.connectivity.type = Number::int64;
  Column column;
  for (bool of_points = false; text >> of_points >> std::quoted(column.name) >> type >> column.components;) {
    column.type = static_cast<Number>(type);
    (of_points ? poly.point_data : poly.cell_data).push_back(column);
  }
  return poly;
}

/// What the process that commits a step must know of a piece.
struct Receipt {
  std::int64_t step = 0;
  int piece = 0;
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::string layout;
  Warnings warnings;

  [[nodiscard]] std::string text() const {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out << step << ' ' << piece << ' ' << points << ' ' << cells << ' ' << std::quoted(layout);
    for (auto const& warning : warnings) out << ' ' << std::quoted(warning);
    return out.str();
  }

  static Receipt from(std::string const& text) {
    std::istringstream in(text);
    Receipt receipt;
    in >> receipt.step >> receipt.piece >> receipt.points >> receipt.cells >> std::quoted(receipt.layout);
    require(!in.fail(), "receipts must come from write_piece");
    for (std::string warning; in >> std::quoted(warning);) receipt.warnings.push_back(warning);
    return receipt;
  }
};

/// Writes the file that gathers the pieces of a step. Empty pieces are left out, since VTK misreads some.
Warnings gather(SeriesIndex const& index, std::int64_t step, std::vector<std::string> const& texts) {
  require(!texts.empty(), "receipts must not be empty");
  std::map<int, Receipt> receipts;
  for (auto const& text : texts) {
    Receipt const receipt = Receipt::from(text);
    require(receipt.step == step, "receipts must all be for this step");
    require(receipts.emplace(receipt.piece, receipt).second, "receipts must be for different pieces");
  }

  Format const format = format_of(index);
  fs::path const folder = index.step_folder(step);
  Receipt const* model = &receipts.begin()->second;
  std::vector<StoredPiece> pieces;
  for (auto const& [piece, receipt] : receipts) {
    if (receipt.points == 0) continue;
    if (pieces.empty()) model = &receipt;
    require(receipt.layout == model->layout,
            "the pieces of a step must have the same dimension, precision and arrays");
    pieces.push_back({format.piece_name(piece), receipt.points, receipt.cells});
    if (!fs::exists(folder / pieces.back().file)) {
      throw std::runtime_error("isoblock: cannot find '" + (folder / pieces.back().file).native() +
                               "': all processes must write to one file system");
    }
  }

  PolyData const layout = empty_with_layout(model->layout);
  if (pieces.empty()) {
    pieces.push_back({format.piece_name(model->piece), 0, 0});
    write_whole(folder / pieces[0].file, [&](OutputFile& file) { format.write(file, layout); });
  }
  write_whole(folder / index.step_file_name(),
              [&](OutputFile& file) { format.gather(file, layout, pieces); });
  return model->warnings;
}

void require_open(SeriesIndex const& index, std::int64_t step) {
  fs::path const folder = index.step_folder(step);
  require(!fs::exists(folder / index.step_file_name()), "step was committed already");
}

}  // namespace

Series::Series(std::string const& path) : index_path_(SeriesIndex(path).path()) {}

std::vector<double> Series::times() const {
  std::vector<double> times;
  for (auto const& step : SeriesIndex(index_path_).read()) times.push_back(step.time);
  return times;
}

std::int64_t Series::begin() const {
  SeriesIndex const index(index_path_);
  std::int64_t next = 0;
  for (auto const& step : index.read()) next = std::max(next, step.number + 1);

  // Folders that the index does not list may hold steps of a former run, so no number is used twice.
  std::error_code error;
  fs::create_directories(index.steps_folder(), error);
  if (error) detail::throw_cannot_write(index.steps_folder(), error.value());
  for (auto const& entry : fs::directory_iterator(index.steps_folder())) {
    std::string const name = entry.path().filename();
    std::int32_t number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    next = std::max(next, std::int64_t{number} + 1);
  }
  while (!fs::create_directory(index.step_folder(next), error)) {
    if (error) detail::throw_cannot_write(index.step_folder(next), error.value());
    ++next;
  }
  return next;
}

std::string Series::write_piece(std::int64_t step, int piece, MeshData const& mesh) const {
  require(piece >= 0, "piece must be zero or more");
  SeriesIndex const index(index_path_);
  require_open(index, step);
  Format const format = format_of(index);
  Warnings warnings = detail::check_mesh(mesh);
  PolyData const poly = format.data(mesh, warnings);
  if (mesh.vertex_count > 0) {
    write_whole(index.step_folder(step) / format.piece_name(piece),
                [&](OutputFile& file) { format.write(file, poly); });
  }
  return Receipt{step, piece, mesh.vertex_count, mesh.simplex_count, layout_text(poly), warnings}.text();
}

Warnings Series::commit(std::int64_t step, double time, std::vector<std::string> const& receipts) const {
  require(std::isfinite(time), "time must be finite");
  SeriesIndex const index(index_path_);
  require_open(index, step);
  auto steps = index.read();
  Warnings warnings = gather(index, step, receipts);

  auto const later =
      std::find_if(steps.begin(), steps.end(), [time](auto const& stored) { return stored.time >= time; });
  if (later != steps.end()) {
    write_whole(index.former_path(step), [&](OutputFile& file) { file.write(index.text(steps)); });
    warnings.push_back("the series goes back in time, so its last " + std::to_string(steps.end() - later) +
                       " step(s) are now listed only in '" + index.former_path(step).native() + "'");
    steps.erase(later, steps.end());
  }
  steps.push_back({time, step});
  write_whole(index.path(), [&](OutputFile& file) { file.write(index.text(steps)); });
  for (auto& warning : warnings) warning.insert(0, "'" + index_path_ + "': ");
  return warnings;
}

Warnings Series::append(double time, MeshData const& mesh) const {
  std::int64_t const step = begin();
  try {
    return commit(step, time, {write_piece(step, 0, mesh)});
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(SeriesIndex(index_path_).step_folder(step), ignored);
    throw;
  }
}

}  // namespace isoblock::io
